"""What is said differently of a tree of classes and of a regression tree. All of it is plain text."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..arrays import TIE, Array
from ..evaluation import RoutedRows
from ..explaining import Candidate, NodeGains
from ..explaining.segments import class_rates
from ..targets import Target
from ..trees import Tree
from ..trees.sizing import Sizing
from ..wording import counted, listed, quoted
from .formats import leaf_share, share_text, small_leaf_note
from .phrases import answer_text, class_counts


@dataclass(frozen=True)
class TreeWords(ABC):
    tree: Tree

    @abstractmethod
    def contents(self, node: int) -> str:
        """Return `No (5), Yes (9)` or `14 rows`."""

    @abstractmethod
    def part(self, node: int, target: Target | None) -> str:
        """Return what a node's answer is of its rows: `64%`, whatever the classes weigh, or their `mean`."""

    @abstractmethod
    def why(self, node: int) -> str:
        """Return why a leaf gives its answer."""

    def leaf_notes(self, node: int) -> list[str]:
        """Return any caution about a leaf's answer."""
        return []

    def gain_remark(self, gains: NodeGains, split: Candidate) -> str:
        """Return what follows a split's gain."""
        return ""

    @abstractmethod
    def baseline(self, routed: RoutedRows) -> str:
        """Return such as `answering “No” scores 73.5%`."""

    @abstractmethod
    def baseline_note(self, routed: RoutedRows) -> str:
        """Return what always giving one answer would score, with a warning if the tree does no better."""

    @abstractmethod
    def scores_of(self, sizing: Sizing) -> Array:
        """Return the score that is quoted for each leaf limit."""

    @property
    @abstractmethod
    def least_visible(self) -> float:
        """A smaller difference between two scores would not show in their figures."""


class _OfClasses(TreeWords):
    least_visible = 0.0005

    def contents(self, node: int) -> str:
        names = self.tree.classes.names
        return ", ".join(class_counts(self.tree.class_weights(node), names, len(names)).values())

    def part(self, node: int, target: Target | None) -> str:
        return share_text(class_rates(self.tree, node)[self.tree.answer(node, target)])

    def why(self, node: int) -> str:
        weights, names = self.tree.class_weights(node), self.tree.classes.names
        tied = np.flatnonzero(weights >= weights.max() - TIE * weights.sum())
        if len(tied) > 1:
            return f"which ties with {listed(names[index] for index in tied[1:])} and comes first"
        return "the commonest class" if self.tree.growth.class_weights is None else "the class with the most weight"

    def leaf_notes(self, node: int) -> list[str]:
        tree = self.tree
        share, n_rows = float(class_rates(tree, node)[tree.answer(node)]), int(tree.n_rows[node])
        caveat = small_leaf_note(share, n_rows)
        return [f"{answer_text(tree, node)} is {leaf_share(share, n_rows)}. {caveat}"] if caveat else []

    def baseline(self, routed: RoutedRows) -> str:
        return f"answering {quoted(routed.commonest.commonest)} scores {self.tree.target.score_text(routed.baseline)}"

    def baseline_note(self, routed: RoutedRows) -> str:
        return routed.commonest.sentence(routed.score)

    def scores_of(self, sizing: Sizing) -> Array:
        return sizing.accuracies


class _OfNumber(TreeWords):
    @property
    def least_visible(self) -> float:
        return 0.5 * 10.0**-self.tree.quantity.decimals

    def contents(self, node: int) -> str:
        return counted(self.tree.n_rows[node], "row")

    def part(self, node: int, target: Target | None) -> str:
        return "mean"

    def why(self, node: int) -> str:
        return "the mean of its rows"

    def gain_remark(self, gains: NodeGains, split: Candidate) -> str:
        """Squared units say little alone."""
        return f" ({share_text(split.net_gain / gains.impurity)})" if split.net_gain > gains.tie else ""

    def baseline(self, routed: RoutedRows) -> str:
        return f"answering the mean has an RMSE of {self.tree.target.score_text(routed.baseline)}"

    def baseline_note(self, routed: RoutedRows) -> str:
        return f"Always {self.baseline(routed)}{'' if routed.beats_baseline else ', and the tree does no better'}."

    def scores_of(self, sizing: Sizing) -> Array:
        return sizing.rmses


_BY_KIND: dict[str, type[TreeWords]] = {"classes": _OfClasses, "number": _OfNumber}


def tree_words(tree: Tree) -> TreeWords:
    return _BY_KIND[tree.target.kind](tree)
