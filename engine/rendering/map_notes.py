"""What a decision map leaves out, in words. It is plain text, and holds users' own."""

import numpy as np

from ..explaining import DecisionMap
from ..trees import category_text
from ..wording import counted, listed


def map_note(plane: DecisionMap) -> str:
    """Return how the other columns are held and which rows are plotted, or nothing if the map shows everything."""
    sentences = []
    if plane.held:
        values = listed(f"{name} = {category_text(value)}" for name, value in plane.held.items())
        sentences.append(f"Other columns are held at a median or commonest value ({values}), so a row may differ.")
    n_plotted = np.count_nonzero(~np.isnan(plane.across.points + plane.up.points))
    if n_plotted < plane.n_rows:
        sentences.append(f"{n_plotted:,} of {counted(plane.n_rows, 'row')} are plotted.")
    return " ".join(sentences)
