"""Trees that several tests look at."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine import load_sample, read_table
from engine.explaining import Explainer
from engine.models import TreeOptions, fit_tree

AWKWARD = Path(__file__).parents[2] / "data" / "awkward_text.csv"


def split_off_target(frame):
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def sample(name):
    return split_off_target(load_sample(name).frame)


def awkward():
    return split_off_target(read_table(AWKWARD).frame)


def chain(n_rows):
    """Alternating classes along one number grow a tree about as deep as the table is long."""
    return pd.DataFrame({"x": np.arange(n_rows)}), np.arange(n_rows) % 2


def identifiers(n_rows):
    return pd.DataFrame({"id": [f"r{row:05}" for row in range(n_rows)]}, dtype="category"), np.arange(n_rows) % 2


def explained(X, y, **options):
    return Explainer(fit_tree(X, y, TreeOptions(**options)).tree, X, y)
