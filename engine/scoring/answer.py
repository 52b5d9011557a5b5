"""A model's answer to one row, with what stands behind it."""

from dataclasses import dataclass, replace

import pandas as pd

from ..arrays import Array
from ..forests import Model
from ..trees import ID3Classifier, class_names, cutoff_of, winners
from .task import trees_of


@dataclass(frozen=True, eq=False)
class Answer:
    """The class at `place` among `names`, and each class's share. A single tree adds its node, and the rows there."""

    names: list[str]
    shares: Array
    place: int
    is_tied: bool  # whether it won only by coming first among the classes
    node: int | None = None
    n_rows: int | None = None
    is_weighted: bool = False  # whether the shares are of those rows' class weights

    @property
    def name(self) -> str:
        return self.names[self.place]


def answer_to(model: Model, row: pd.DataFrame) -> Answer:
    shares, cutoff, tree = model.predict_proba(row), cutoff_of(model), trees_of(model)[0]
    place = int(winners(shares, cutoff)[0])
    # A winner that owes nothing to its place also wins with the classes in the opposite order.
    last = len(model.classes_) - 1
    mirrored = cutoff and replace(cutoff, place=last - cutoff.place)
    is_tied = place != last - int(winners(shares[:, ::-1], mirrored)[0])
    if not isinstance(model, ID3Classifier):
        return Answer(class_names(tree), shares[0], place, is_tied)
    node = int(model.apply(row)[0])
    return Answer(class_names(tree), shares[0], place, is_tied, node, int(tree.n_rows[node]), tree.is_weighted)


def supports(model: Model, X: pd.DataFrame) -> Array | None:
    """For a single tree, the training rows behind each row's shares. A forest's shares rest on many nodes."""
    return model.tree_.n_rows[model.apply(X)] if isinstance(model, ID3Classifier) else None
