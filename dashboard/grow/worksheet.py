"""The tree as an exercise to print."""

from collections.abc import Callable

import streamlit as st

from engine import InputError
from engine.rendering import Worksheet, check_size, make_worksheet, to_html, to_latex
from engine.trees import Tree

from .. import text
from ..state import Workspace
from ..trees.analysis import explainer_of


def worksheet_downloads(workspace: Workspace, tree: Tree) -> None:
    try:
        check_size(tree)
    except InputError as error:
        st.caption(text.markdown(error))
        return
    explainer, title = explainer_of(workspace, tree), workspace.data.table.name
    target, rows = workspace.dataset.target, workspace.dataset.training
    st.caption("The data and a blank gain table for each split of this tree, then the worked answers on a new page.")
    with st.container(horizontal=True):
        for label, write, name, mime in (
            ("Worksheet to print (HTML)", to_html, "worksheet.html", "text/html"),
            ("LaTeX source", to_latex, "worksheet.tex", "application/x-tex"),
        ):

            def content(write: Callable[[Worksheet], str] = write) -> str:
                return write(make_worksheet(explainer, rows.X, title, target, rows.numbers))

            st.download_button(label, content, name, mime, icon=":material/download:", on_click="ignore")
