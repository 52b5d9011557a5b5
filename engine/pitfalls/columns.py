"""Columns that give the answer away, and the column on which a score rests."""

import numpy as np

from ..explaining import importance
from ..metrics import margin_of_mean
from ..models import Finding, Predictor, fit_tree
from ..splitters import AT_RANDOM, TEST
from ..wording import quoted
from .sample import Sample
from .trials import MOST_TRIED, ForestTrial, Trial, outputs_for

SCREENING_SKILL = 0.6  # a column with less by the quick estimate gets no tree
MOST_LEAKING = 0.25  # of the columns. Where more can tell the target, the task is simply easy
NEARLY_DOUBLE, LEAST_DOUBLING = 1.7, 0.05  # the second, since next to no error is easily doubled
LEAST_SKILL = 0.1  # below this there is no score to rest on anything
N_RANKING_ROWS = 1_000
QUESTION = "Is it known in advance?"


def find_leaks(sample: Sample, features: list[str]) -> tuple[list[Finding], ForestTrial | None]:
    """Return the columns that alone tell the target far better than all the others, and the trial without them."""
    alone: dict[str, Trial] = {}
    for name in features:
        if _neighbour_skill(sample, name) >= SCREENING_SKILL and (trial := _tree_on(sample, name)):
            if 1 - trial.error >= sample.leak_skill:
                alone[name] = trial
            if len(alone) > MOST_LEAKING * len(features):
                return [], None
    if not alone:
        return [], None
    others = ForestTrial.of(sample, [name for name in features if name not in alone])
    if others.error < 3 * min(trial.error for trial in alone.values()) + 0.02:
        return [], None
    return [
        Finding(
            "leak",
            name,
            1 - trial.error,
            f"{quoted(name)} gives the answer away: alone it gets {trial.figure}, "
            f"and the others {others.second_figure}.",
        )
        for name, trial in alone.items()
    ], others


def _neighbour_skill(sample: Sample, name: str) -> float:
    """Estimate a column's skill without a model."""
    return 1 - sample.neighbour_loss(np.argsort(sample.codes[name], kind="stable")) / sample.baseline_loss


def _tree_on(sample: Sample, name: str) -> Trial | None:
    """Try a small tree on one column. Each half of the rows is answered by a tree that learned from the other."""
    is_second = AT_RANDOM.hold_out(sample.strata, 0, 0.5, 0) == TEST
    outputs = np.zeros((len(sample), len(sample.target)))
    for is_held_out in (is_second, ~is_second):
        if not np.ptp(labels := sample.labels[~is_held_out]):
            return None
        tree = fit_tree(sample.frame[[name]][~is_held_out], labels, sample.tree_options)
        outputs[is_held_out] = outputs_for(sample, Predictor.of(tree), np.flatnonzero(is_held_out))
    return Trial(sample, np.arange(len(sample)), outputs)


def find_mainstays(base: ForestTrial, features: list[str]) -> list[Finding]:
    """Return the strongest column if the forest is far worse without it, and any date without which it is worse.

    A date is asked about sooner, since one that was written afterwards leaks only together with other columns.
    """
    sample, rows = base.sample, slice(N_RANKING_ROWS)
    if len(features) < 2 or 1 - base.error < LEAST_SKILL:
        return []
    X, y = sample.frame[features].iloc[rows], sample.labels[rows]
    ranked = importance(base.predictor, X, y, voters=base.voters[rows], n_shuffles=1)
    dates = [name for name in ranked.table.index[ranked.helps] if name in sample.dates][:MOST_TRIED]
    findings = []
    for name in dict.fromkeys([ranked.table.index[0], *dates]):
        without = ForestTrial.of(sample, [other for other in features if other != name])
        rises = without.errors - base.errors
        loses_half = rises.mean() - margin_of_mean(rises) > (1 - base.error) / 2
        nearly_doubles = without.error >= max(NEARLY_DOUBLE * base.error, base.error + LEAST_DOUBLING)
        if without.is_clearly_worse_than(base) and (loses_half or nearly_doubles or name in dates):
            sentence = f"The score rests on {quoted(name)}: {base.figure} with it, and {without.second_figure} without."
            findings.append(Finding("rests_on", name, without.error - base.error, f"{sentence} {QUESTION}"))
    return findings
