"""Trees and tables as a notebook shows them."""

from base64 import b64encode
from dataclasses import replace
from html import escape

import pandas as pd

from ..trees import Cutoff, Tree
from .folding import fold
from .svg import SMALL, to_svg

# Jupyter would otherwise typeset any text between two dollar signs.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def tree_html(tree: Tree, description: str, cutoff: Cutoff | None = None) -> str:
    """Return the tree's picture, folded if it is large. It is an image, which a notebook shows even when untrusted."""
    picture = b64encode(to_svg(tree, replace(SMALL, cutoff=cutoff)).encode()).decode()
    n_drawn = len(fold(tree, SMALL).children)
    if n_drawn < len(tree):
        description += f" The {n_drawn} nodes with the most rows are drawn; to_dot() has them all."
    return parts_html(description) + f'<img alt="The decision tree" src="data:image/svg+xml;base64,{picture}">'


def parts_html(*parts: str | pd.DataFrame) -> str:
    """Return sentences and tables, one under another."""
    html = [
        f"<p>{escape(part)}</p>"
        if isinstance(part, str)
        else part.to_html(float_format="{:.4f}".format, na_rep="undefined", max_rows=60, max_cols=30, border=0)
        for part in parts
    ]
    return f'<div class="{NO_MATHS}">{"".join(html)}</div>'
