"""Everything that a report measures of some models. `rendering` puts it into words."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..explaining import Driver, find_drivers, sample_rows
from ..metrics import ConfusionMatrix
from ..models import Predictor, TreeOptions, fit_tree
from ..preparation import Role, Rows
from ..trees.leaf_limit import limit_leaves
from .comparison import VotingComparison, compare_rules
from .held_out import matrix_of
from .routed_rows import RoutedRows
from .voting_results import voting_results

SUMMARY_LEAVES = 12  # unless the root alone has more branches
N_DRIVERS = 3


@dataclass(frozen=True, eq=False)
class Assessment:
    """A tree, a forest or both, measured on the last of `parts`. The first model leads."""

    predictors: Sequence[Predictor]
    parts: Sequence[Rows]
    matrices: list[ConfusionMatrix]  # one a model
    drivers: list[Driver]  # of the leading model's class of interest
    forest: Predictor | None
    voting: VotingComparison | None
    outlined: Predictor  # the single tree if there is one, or else the forest, whose first tree stands for it
    summary: RoutedRows  # a tree that fits a page, with the scored rows sent down it
    is_summary_regrown: bool  # whether that is a new tree, rather than the outlined one or its top


def assess(predictors: Sequence[Predictor], parts: Sequence[Rows]) -> Assessment:
    lead, rows = predictors[0], parts[-1]
    forest = next((each for each in predictors if each.model.is_forest), None)
    outlined = next((each for each in predictors if each is not forest), lead)
    tree, training = outlined.model.tree, parts[0]
    summary = limit_leaves(tree, max(SUMMARY_LEAVES, len(tree.children(0))))
    # Cutting back is second best: a split with many branches does not fit, so the largest group may be left whole.
    is_regrown = summary is not tree and training.name is Role.TRAINING
    if is_regrown:
        options = TreeOptions(categorical_split="binary", max_leaf_nodes=SUMMARY_LEAVES)
        summary = fit_tree(training.X, training.y, options).tree
    return Assessment(
        predictors=predictors,
        parts=parts,
        matrices=[matrix_of(each, rows) for each in predictors],
        drivers=find_drivers(lead, sample_rows(lead.model, rows.X), lead.model.positive, N_DRIVERS),
        forest=forest,
        voting=compare_rules(voting_results(forest, rows.X, rows.y)) if forest else None,
        outlined=outlined,
        summary=RoutedRows(summary, rows.X, rows.y),
        is_summary_regrown=is_regrown,
    )
