"""Signs that a random split flatters a model: repeated subjects, identical rows, and change over time."""

import re

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import margin_of_mean
from ..models import Finding
from ..reading.roles import is_named_like_identifier
from ..splitters import AT_RANDOM, TEST, GroupSplitter, splitter_for
from ..wording import quoted
from .sample import Sample
from .trials import (
    LEAST_RISE,
    MOST_TRIED,
    N_TREES,
    OUT_OF_BAG_SHARE,
    ForestTrial,
    Trial,
    outputs_for,
    small_forest,
)

FEWEST_REPEATS = 30
MOST_COMPARED = 200  # columns, and pairs of rows, in looking for a column that fixes others
FEWEST_PAIRS = 20
VARIED, FIXED = 0.7, 0.98  # two rows agree on a column: at most this often by chance, and at least this in a group
# Rows of one kind, such as a model of car, help each other a little, and new rows will be of known kinds too.
LARGE_RISE, LARGE_RELATIVE_RISE = 0.1, 0.25
LATEST_SHARE = 0.2
MOST_PARTED = 0.1  # the share of held-out rows that may have kin among the rest, and do little harm
PERIOD = re.compile(r"(?i)(day|week|month|year)[\W_]*(no|nr|number)\W*$")  # numbered like a subject, but not one


def find_groups(whole: Sample, base: ForestTrial, features: list[str]) -> tuple[Finding, ForestTrial] | None:
    """Return a column whose rows must stay together, and the trial in which they did. `whole` has every row."""
    for name in _group_candidates(base.sample, features)[:MOST_TRIED]:
        sample = base.sample if _repeats_enough(base.sample.codes[name]) else whole.drawn([name])
        if not _repeats_enough(sample.codes[name]):
            continue
        at_random = base if sample is base.sample else ForestTrial.of(sample, features)
        groups = _groups_of(sample.frame[name])
        together = ForestTrial.of(sample.split_by(groups), features)
        rise = together.error - at_random.error
        is_large = rise >= min(LARGE_RISE, LARGE_RELATIVE_RISE * at_random.error)
        if is_large and together.is_clearly_worse_than(at_random, groups.groups):
            sentence = (
                f"Several rows share each {quoted(name)}: a model gets {at_random.figure} where it has met that "
                f"{quoted(name)}, and {together.second_figure} where it has not."
            )
            return Finding("groups", name, rise, sentence), together
    return None


def _groups_of(values: pd.Series | pd.DataFrame) -> GroupSplitter:
    splitter = splitter_for(len(values), groups=values)
    assert isinstance(splitter, GroupSplitter)
    return splitter


def _repeats_enough(codes: Array) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    return bool(np.count_nonzero(sizes > 1) >= FEWEST_REPEATS and 2 * sizes[sizes > 1].sum() >= len(codes))


def _group_candidates(sample: Sample, features: list[str]) -> list[str]:
    """Return the columns that may name a subject: those named like an identifier first, and then the finest."""
    codes, periods = sample.codes, {*sample.dates, *filter(PERIOD.search, sample.frame)}
    many = [name for name in codes if codes[name].max() + 1 >= FEWEST_REPEATS and name not in periods]
    many.sort(key=lambda name: -codes[name].max())
    named = [name for name in many if is_named_like_identifier(name) and _pairs(codes[name]).size]
    varied = [name for name in features if _agreement(codes[name]) <= VARIED][:MOST_COMPARED]
    if len(varied) < 2:
        return named
    # Identical rows agree on everything, and would make any fine column seem to fix the others.
    distinct = np.flatnonzero(~pd.DataFrame({name: codes[name] for name in varied}).duplicated())
    others = np.column_stack([codes[name][distinct] for name in varied])

    def fixes_two(name: str) -> bool:
        first, second = _pairs(codes[name][distinct])
        if len(first) < FEWEST_PAIRS:
            return False
        is_fixed = (others[first] == others[second]).mean(axis=0) >= FIXED
        return int(np.count_nonzero(is_fixed)) - (name in varied) >= 2

    return named + [name for name in many[:MOST_COMPARED] if name not in named and fixes_two(name)]


def _agreement(codes: Array) -> float:
    return float(((np.bincount(codes + 1) / len(codes)) ** 2).sum())


def _pairs(codes: Array) -> Array:
    """Return two arrays of rows: some pairs, from all over the column, that share a value."""
    order = np.argsort(codes, kind="stable")
    firsts = np.flatnonzero((np.diff(codes[order]) == 0) & (codes[order[1:]] >= 0))
    firsts = firsts[:: len(firsts) // MOST_COMPARED + 1]
    return np.array([order[firsts], order[firsts + 1]])


def find_twins(base: ForestTrial, features: list[str]) -> tuple[Finding, ForestTrial] | None:
    """Return the evidence that rows with an identical twin score better, and the trial that kept twins together."""
    sample = base.sample
    twins = _groups_of(sample.frame[features])
    has_twin = _has_twin(twins)
    twinned, single = base.errors[has_twin], base.errors[~has_twin]
    if len(twinned) < FEWEST_REPEATS:
        return None
    if len(single) < FEWEST_REPEATS:
        # With no other rows to compare, tell copies from a table of so few kinds of row that new ones are twins too.
        random = np.random.default_rng(0)
        shuffled = pd.DataFrame({name: random.permutation(sample.codes[name]) for name in features})
        if _has_twin(_groups_of(shuffled)).mean() > 0.5:
            return None
    elif single.mean() - twinned.mean() <= np.hypot(margin_of_mean(twinned), margin_of_mean(single)):
        return None
    # Common kinds of row may simply be easy. Their twins are to blame only if the score falls without them.
    together, rows = ForestTrial.of(sample.split_by(twins), features), np.flatnonzero(has_twin)
    if together.error - base.error < LEAST_RISE or not together.on(rows).is_clearly_worse_than(
        base.on(rows), twins.take(rows).groups
    ):
        return None
    sentence = (
        f"{has_twin.mean():.0%} of the rows have an identical twin: a model gets {base.figure} when twins may be "
        f"parted, and {together.second_figure} when they are not."
    )
    return Finding("twins", None, together.error - base.error, sentence), together


def _has_twin(twins: GroupSplitter) -> Array:
    return np.asarray(np.bincount(twins.groups)[twins.groups] > 1)


def find_parted(whole: Sample, sample: Sample, features: list[str]) -> Finding | None:
    """Return the groups or the twins that flatter a random split, if the split that was chosen parts them too."""
    base = ForestTrial.of(sample.split_by(AT_RANDOM), features)
    twins, base = find_twins(base, features) or (None, base)
    groups, _ = find_groups(whole.split_by(AT_RANDOM), base, features) or (None, base)
    for finding in filter(None, [groups, twins]):
        if parts_kin(whole, finding.column or features):
            return finding
    return None


def parts_kin(whole: Sample, keys: str | list[str]) -> bool:
    """Whether the sample's split holds out many rows that are equal, in the `keys`, to rows that it keeps."""
    kin = _groups_of(whole.frame[keys]).groups
    is_held_out = whole.splitter.hold_out(whole.strata, 0, LATEST_SHARE, 0) == TEST
    return bool(np.isin(kin[is_held_out], kin[~is_held_out]).sum() > MOST_PARTED * is_held_out.sum())


def find_time(base: ForestTrial, features: list[str], suspects: set[str]) -> Finding | None:
    """Return a column of dates whose latest rows are clearly harder to answer from the earlier ones alone."""
    sample = base.sample
    # A date that many rows lack, such as the day of leaving, does not say when a row came about.
    dates = [name for name in sample.dates if name not in suspects and np.mean(sample.codes[name] < 0) < 0.05]
    for name in [name for name in dates if sample.codes[name].max() > 0][:MOST_TRIED]:
        is_latest = (
            splitter_for(len(sample), time=sample.frame[name]).hold_out(sample.strata, 0, LATEST_SHARE, 0) == TEST
        )
        latest, earlier = np.flatnonzero(is_latest), sample.take(np.flatnonzero(~is_latest))
        if len(latest) < FEWEST_PAIRS or len(latest) > len(earlier) or not np.ptp(earlier.labels):
            continue
        ahead, at_random = _trial_ahead(base, earlier, latest, features), base.on(latest)
        if not ahead.is_clearly_worse_than(at_random) or ahead.figure == at_random.figure:
            continue
        # Splits on a date that means nothing also hurt the latest rows, which all go the same way at each.
        undated = [feature for feature in features if feature not in sample.dates]
        if not undated or _trial_ahead(base, earlier, latest, undated).is_clearly_worse_than(at_random):
            sentence = (
                f"Things change with {quoted(name)}: the latest rows get {at_random.figure} if their period was "
                f"seen, and {ahead.second_figure} if not."
            )
            return Finding("time", name, ahead.error - at_random.error, sentence)
    return None


def _trial_ahead(base: ForestTrial, earlier: Sample, latest: Array, features: list[str]) -> Trial:
    """It has as many trees as answer a row of `base`, and draws as many columns, so that only its rows differ."""
    sample, n_drawn = base.sample, base.predictor.model.tree.growth.n_drawn
    forest = small_forest(earlier, features, round(N_TREES * OUT_OF_BAG_SHARE), max_features=n_drawn)
    return Trial(sample, latest, outputs_for(sample, forest, latest))
