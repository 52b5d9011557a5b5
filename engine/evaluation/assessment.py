"""Everything that a report measures of some models. `rendering` puts it into words."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..encoding.profiles import FEWEST_ROWS_SHOWN
from ..explaining import Driver, Importance, find_drivers, importance, sample_rows
from ..models import Predictor, TreeOptions, fit_tree
from ..preparation import Role, Rows
from ..trees.leaf_limit import limit_leaves
from .comparison import VotingComparison, compare_rules
from .routed_rows import RoutedRows
from .scores import Score, fair_score, offered_cutoff, training_voters
from .voting_results import voting_results

SUMMARY_LEAVES = 12  # unless the root alone has more branches
N_DRIVERS = 3
MANY_CATEGORIES = 20
SMALL_TABLE = 40  # a table of fewer rows is a lesson, and its report shows every node


@dataclass(frozen=True, eq=False)
class Assessment:
    """A tree, a forest or both, measured on the last of `parts` or, if they learned from those, by `fair_score`.

    The first model leads.
    """

    predictors: Sequence[Predictor]
    parts: Sequence[Rows]
    scores: list[Score]  # one a model
    cutoff: float | None  # on offer, if the leading model only ranks well
    importance: Importance | None  # None if no row was held out from the leading model
    drivers: list[Driver]  # of the leading model's class of interest
    forest: Predictor | None
    voting: VotingComparison | None
    outlined: Predictor  # the single tree if there is one, or else the forest, whose first tree stands for it
    summary: RoutedRows  # a tree that fits a page, with the scored rows sent down it
    is_summary_regrown: bool  # whether that is a new tree, rather than the outlined one or its top
    fewest_rows: int  # in any group that the report may show


def assess(predictors: Sequence[Predictor], parts: Sequence[Rows]) -> Assessment:
    lead, rows = predictors[0], parts[-1]
    forest = next((each for each in predictors if each.model.is_forest), None)
    outlined = next((each for each in predictors if each is not forest), lead)
    tree, training = outlined.model.tree, parts[0]
    is_held_out, scores = rows.name is not Role.TRAINING, [fair_score(each, parts) for each in predictors]
    voters = None if is_held_out else training_voters(lead.model, rows)
    ranked = importance(lead, rows.X, rows.y, voters=voters) if is_held_out or voters else None
    summary = limit_leaves(tree, max(SUMMARY_LEAVES, len(tree.children(0))))
    fewest_rows = FEWEST_ROWS_SHOWN if max(tree.n_rows[0], sum(len(each.y) for each in parts)) >= SMALL_TABLE else 0
    # Cutting back is second best: a split with many branches does not fit, so the largest group may be left whole.
    is_regrown = summary is not tree and training.name is Role.TRAINING
    if is_regrown:
        options = TreeOptions(
            categorical_split="binary", max_leaf_nodes=SUMMARY_LEAVES, min_samples_leaf=fewest_rows or 1
        )
        summary = fit_tree(training.X[_fit_to_summarise(lead, ranked)], training.y, options).tree
    explained = sample_rows(lead.model, rows.X)
    return Assessment(
        predictors=predictors,
        parts=parts,
        scores=scores,
        cutoff=offered_cutoff(scores[0], lead, parts),
        importance=ranked,
        drivers=find_drivers(lead, explained, lead.model.positive, ranked, N_DRIVERS) if ranked else [],
        forest=forest,
        voting=compare_rules(voting_results(forest, rows.X, rows.y)) if forest and is_held_out else None,
        outlined=outlined,
        summary=RoutedRows(summary, rows.X, rows.y),
        is_summary_regrown=is_regrown,
        fewest_rows=fewest_rows,
    )


def _fit_to_summarise(predictor: Predictor, ranked: Importance | None) -> list[str]:
    """Return the columns for a summary tree. It would carve noise out of many categories that are not shown to help."""
    columns, helps = predictor.schema.columns, ranked.helps if ranked else None
    fit = [
        each.name for each in columns if helps is None or helps[each.name] or len(each.categories) <= MANY_CATEGORIES
    ]
    return fit or predictor.schema.names
