"""Trees and results as a notebook or a terminal shows them."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..explaining.contributions import Contributions, greatest_first
from ..metrics import ConfusionMatrix, baseline_of
from ..reading import Table
from ..trees import Cutoff, Tree
from ..wording import counted, listed, quoted
from .caveats import baseline_sentence
from .folding import fold
from .reasons import cell_label, cell_text
from .svg import SMALL, to_svg

# Jupyter would otherwise typeset any text between two dollar signs.
NO_MATHS = "tex2jax_ignore mathjax_ignore"
MOST_CONTRIBUTIONS = 12
FOUR_PLACES = "{:.4f}".format

Shown: TypeAlias = str | pd.DataFrame


def tree_html(tree: Tree, description: str, cutoff: Cutoff | None = None) -> str:
    """Return the tree's picture, folded if it is large. It is an image, which a notebook shows even when untrusted."""
    picture = b64encode(to_svg(tree, replace(SMALL, cutoff=cutoff)).encode()).decode()
    n_drawn = len(fold(tree, SMALL).children)
    if n_drawn < len(tree):
        description += f" The {n_drawn} nodes with the most rows are drawn; to_dot() has them all."
    return parts_html(description) + f'<img alt="The decision tree" src="data:image/svg+xml;base64,{picture}">'


def table_parts(table: Table) -> list[Shown]:
    """Return a table's size, what the reader decided, and its first rows."""
    n_rows, n_columns = table.frame.shape
    parts = [f"{table.name}: {counted(n_rows, 'row')} by {counted(n_columns, 'column')}, in .frame."]
    parts += [note for note in table.notes if note.kind != "left_out"]  # in Python, nothing is left out unasked
    if table.left_out:
        parts.append(f"Best dropped before fitting: {listed(map(quoted, table.left_out))}. See .left_out.")
    return [*parts, table.frame.head().astype(object).map(cell_text)]


def contribution_parts(why: Contributions) -> list[Shown]:
    """Return one row's contributions from the base rate to its shares; or for many rows, each column's mean size."""
    n_rows = len(why.values)
    if n_rows == 1:
        labels = list(map(cell_label, why.feature_names, why.data.astype(object).iloc[0]))
        sentence, table = "Contributions to each class's share", pd.DataFrame(why.values[0], labels, why.classes)
    else:
        sentence = f"The mean contribution, up or down, to each class's share over {counted(n_rows, 'row')}"
        table = pd.DataFrame(np.abs(why.values).sum(axis=0) / max(n_rows, 1), why.feature_names, why.classes)
    table = table.iloc[greatest_first(table.abs().sum(axis=1).to_numpy())]
    shown, others = table.iloc[:MOST_CONTRIBUTIONS], table.iloc[MOST_CONTRIBUTIONS:]
    if len(others):
        shown = pd.concat([shown, others.sum().to_frame(counted(len(others), "other column")).T])
    if n_rows == 1:
        ends = pd.DataFrame(
            [why.base_values, why.base_values + why.values[0].sum(axis=0)], ["Base rate", "Share"], why.classes
        )
        shown = pd.concat([ends[:1], shown, ends[1:].abs()])
    return [f"{sentence}. In .values they are rows by columns by classes.", shown]


def matrix_parts(matrix: ConfusionMatrix) -> list[Shown]:
    if np.isnan(matrix.accuracy):
        return [matrix.counts]
    baseline = baseline_sentence(matrix.accuracy, baseline_of(matrix), just_given=True)
    return [matrix.counts, f"Accuracy: {matrix.accuracy:.1%}. {baseline}", matrix.per_class()]


def parts_text(*parts: Shown) -> str:
    """Return sentences and tables, one under another."""
    with pd.option_context("display.float_format", FOUR_PLACES):
        return "\n".join(map(str, parts))


def parts_html(*parts: Shown) -> str:
    """Return `parts_text` as HTML."""
    html = [
        f"<p>{escape(part)}</p>"
        if isinstance(part, str)
        else part.to_html(float_format=FOUR_PLACES, na_rep="undefined", max_rows=60, max_cols=30, border=0)
        for part in parts
    ]
    return f'<div class="{NO_MATHS}">{"".join(html)}</div>'
