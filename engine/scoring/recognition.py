"""Tell which of some rows a forest learned from, so that they are answered by the trees that left them out."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..models import Predictor, Voters
from ..models.provenance import NEW, row_hashes
from ..reading import Table
from ..wording import category_text

# If this share of the training rows differ in their cells, equal cells mean the same row, even under a new number.
TELLING_SHARE = 0.99


def voters_of_file(predictor: Predictor, table: Table, X: pd.DataFrame) -> Voters | None:
    """Recognise rows by their cells and any identifier, or by their group. X is some of the table's rows."""
    learned = predictor.model.learned
    if learned is None or not predictor.model.is_forest:
        return None
    known, given = row_hashes(predictor.read(learned.X)), row_hashes(predictor.read(X))
    positions = _first_positions(pd.Index(known), pd.Index(given))
    if learned.identifiers is not None and table.identifier == learned.identifiers.name:
        assert table.identifiers is not None
        pairs = [known, learned.identifiers.to_numpy()], [given, table.identifiers.loc[X.index].to_numpy()]
        named = _first_positions(*map(pd.MultiIndex.from_arrays, pairs))
        are_cells_telling = len(pd.unique(known)) >= TELLING_SHARE * len(known)
        positions = np.where((named == NEW) & are_cells_telling, positions, named)
    if learned.groups is not None and (found := table.present([str(learned.groups.name)])):
        # A bag holds a group whole, so any of its rows stands for a new one.
        groups = table.frame[found.popitem()[1]].loc[X.index]
        by_group = _first_positions(_as_texts(learned.groups), _as_texts(groups))
        positions = np.where((by_group == NEW) | groups.isna(), positions, by_group)
    return _voters(predictor, positions)


def voters_of_own_rows(predictor: Predictor, X: pd.DataFrame) -> Voters | None:
    """Recognise rows of the training table by their index. Their cells tell them from a separate test file's."""
    learned = predictor.model.learned
    if learned is None or not predictor.model.is_forest:
        return None
    positions = learned.X.index.get_indexer(X.index)
    if len(rows := np.flatnonzero(positions != NEW)):
        known, given = (row_hashes(predictor.read(each)) for each in (learned.X.iloc[positions[rows]], X.iloc[rows]))
        positions[rows[known != given]] = NEW
    return _voters(predictor, positions)


def _voters(predictor: Predictor, positions: Array) -> Voters | None:
    bags = predictor.model.forest.out_of_bag.bags
    return None if bags is None or (positions == NEW).all() else Voters(bags, positions)


def _first_positions(known: pd.Index, given: pd.Index) -> Array:
    firsts = np.flatnonzero(~known.duplicated())
    return np.append(firsts, NEW)[known[firsts].get_indexer(given)]


def _as_texts(column: pd.Series) -> pd.Index:
    """One file may read a group's code as a number, and another as a category."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return pd.Index([category_text(value) for value in distinct.tolist()])[codes]
