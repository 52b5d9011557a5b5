"""The tree as an exercise to print."""

import streamlit as st

from engine import InputError
from engine.rendering import Worksheet, check_size, make_worksheet, to_html, to_latex
from engine.trees import Tree

from .. import text
from ..components.widgets import download
from ..state import Workspace
from ..trees.explainers import explainer_of


def worksheet_downloads(workspace: Workspace, tree: Tree) -> None:
    try:
        check_size(tree)
    except InputError as error:
        st.caption(text.markdown(error))
        return
    explainer, title = explainer_of(workspace, tree), workspace.data.table.name
    target, rows = workspace.dataset.target, workspace.dataset.training
    st.caption("The data and a blank gain table for each split of this tree, then the worked answers on a new page.")

    def sheet() -> Worksheet:
        return make_worksheet(explainer, rows.X, title, target, rows.numbers)

    with st.container(horizontal=True):
        download("Worksheet to print (HTML)", lambda: to_html(sheet()), "worksheet.html", "text/html")
        download("LaTeX source", lambda: to_latex(sheet()), "worksheet.tex", "application/x-tex")
