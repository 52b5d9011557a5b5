"""The one place where a forest's votes are added up, under any number of rules in one walk of the trees."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..trees import SHARES, VOTES, Block, Cutoff, EncodedTable, Ensemble, NodeValues, cutoff_of, smoothed, winners
from ..trees.estimator import scored_labels
from ..voting import VOTING_RULES, VotingRule, voting_rule

if TYPE_CHECKING:
    from .classifier import ForestClassifier

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


def node_values(rule: VotingRule, smoothing: Callable[[], float]) -> NodeValues:
    """The table that a rule adds up. The smoothing is asked for only if it is needed, as choosing it takes time."""
    match rule.values:
        case "votes":
            return VOTES
        case "shares":
            return SHARES
        case "smoothed shares":
            return smoothed(smoothing())


@dataclass(frozen=True, eq=False)
class Aggregator:
    """Counts trees' votes in several ways at once. A way is one of `values` with its row of `weights`."""

    ensemble: Ensemble
    values: Sequence[NodeValues]
    weights: Array  # ways by trees; 0 where a tree takes no part
    n_jobs: int | None = None
    cutoff: Cutoff | None = None
    as_trained: Callable[[Any], Any] | None = None  # puts new rows under the forest's reading settings

    @classmethod
    def of(cls, forest: "ForestClassifier", rules: Iterable[str | None] = VOTING_RULES) -> Self:
        """A way for each of the named rules; by default, all of them. None names the forest's own."""
        check_is_fitted(forest)
        chosen = [voting_rule(forest.voting if name is None else name) for name in rules]
        values = [node_values(rule, lambda: forest.smoothing_) for rule in chosen]
        weights = np.array([forest.tree_weights(rule.name) for rule in chosen])
        return cls(forest.ensemble_, values, weights, forest.n_jobs, cutoff_of(forest), forest._rows)

    @property
    def classes(self) -> Array:
        return self.ensemble.classes

    def read(self, X: Any) -> EncodedTable:
        return self.ensemble.read(self.as_trained(X) if self.as_trained else X, "the forest")

    def read_labelled(self, X: Any, y: Any) -> tuple[EncodedTable, Array]:
        """Rows to be scored, and the place of each one's actual class."""
        table = self.read(X)
        return table, scored_labels(y, self.classes, table.n_rows)

    def map_blocks(
        self,
        table: EncodedTable,
        function: Callable[[slice, Block], Result],
        progress: Progress | None = None,
        keeps_ballots: bool = False,
    ) -> list[Result]:
        """Call `function(rows, block)` on blocks of rows that take bounded memory. Progress is in rows."""
        done = []

        def run(rows: slice, block: Block) -> Result:
            result = function(rows, block)
            done.append(len(block))
            if progress:
                progress(sum(done), table.n_rows)
            return result

        width = len(self.values) * len(self.classes)
        if keeps_ballots:
            width += len(self.ensemble) // 2  # a ballot is much smaller than a total
        return table.map_blocks(run, self.n_jobs, width)

    def totals(self, block: Block, **options: Any) -> Array:
        """Ways by rows by classes. The options are those of `Ensemble.totals`."""
        return self.ensemble.totals(block, self.values, self.weights, **options)

    def winners(self, totals: Array) -> Array:
        """Ways by rows: the place of the class that these totals give, under the cut-off if there is one."""
        return np.array([winners(way, self.cutoff) for way in totals])

    def count_right(self, totals: Array, actual: Array) -> Array:
        """How many rows each way gets right."""
        return np.asarray(np.count_nonzero(self.winners(totals) == actual, axis=1))


def majority_vote(ensemble: Ensemble, n_jobs: int | None = None) -> Aggregator:
    """The aggregator with one way: a whole vote for each tree."""
    return Aggregator(ensemble, [VOTES], np.ones((1, len(ensemble))), n_jobs)


def ballot_type(n_classes: int) -> Any:
    return np.int8 if n_classes <= np.iinfo(np.int8).max else np.int16


def collect_ballots(ensemble: Ensemble, table: EncodedTable, n_jobs: int | None) -> Array:
    """Trees by rows: the place of the class that each tree gives each row."""
    aggregator = majority_vote(ensemble, n_jobs)
    ballots = np.empty((len(ensemble), table.n_rows), ballot_type(len(ensemble.classes)))

    def collect(rows: slice, block: Block) -> None:
        cast = np.empty((len(ensemble), len(block)), np.int16)
        aggregator.totals(block, ballots=cast)
        ballots[:, rows] = cast

    aggregator.map_blocks(table, collect, keeps_ballots=True)
    return ballots


def as_shares(totals: Array) -> Array:
    """Totals divided by their sum over the classes; NaN for a row on which no tree voted."""
    with np.errstate(invalid="ignore"):
        return np.asarray(totals / totals.sum(axis=-1, keepdims=True))
