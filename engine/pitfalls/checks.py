"""Run every check on a table, and act on what they find unless the user has chosen otherwise."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..encoding import as_frame, learn_frame
from ..errors import InputError
from ..models import Finding
from ..preparation import Recipe, Split, prepare
from ..preparation.dataset import checked_features
from ..preparation.recipe import is_measurement
from ..reading import Table
from ..splitters import AT_RANDOM, SplitKind, splitter_for
from ..targets.y_checks import as_column
from ..wording import named, number_text, quoted
from .columns import find_leaks, find_mainstays
from .missing_codes import codes_of, find_missing_codes, true_uses, with_codes_missing
from .sample import MOST_ROWS, Sample, sample_of
from .splits import find_groups, find_parted, find_time, find_twins, parts_kin
from .trials import ForestTrial

FEWEST_ROWS_TO_CHECK = 100
# The kind of split that each finding calls for.
SPLITS: dict[str, SplitKind] = {
    "groups": "group",
    "time": "time",
    "twins": "twins",
}


@dataclass(frozen=True)
class Overruled:
    """What the user has chosen, and no check may change."""

    columns: tuple[str, ...] = ()  # to learn from, even if they leak
    codes: tuple[str, ...] = ()  # columns whose numbers are all true values
    split: bool = False  # whether a random split is their own choice. Any other always is

    def undoing(self, finding: Finding) -> Self:
        """Return the choices under which the change that a finding made is not made."""
        if finding.kind == "leak":
            return replace(self, columns=(*self.columns, str(finding.column)))
        if finding.kind == "missing_code":
            return replace(self, codes=(*self.codes, str(finding.column)))
        return replace(self, split=self.split or finding.kind in SPLITS)


@dataclass(frozen=True, eq=False)
class Checked:
    table: Table  # read again, if a number turned out to mean missing
    recipe: Recipe
    findings: tuple[Finding, ...]

    def undone(self) -> tuple[Table, Recipe]:
        """Return the user's own table and recipe: these, without the changes that the findings made."""
        recipe, applied = self.recipe, [each for each in self.findings if each.is_applied]
        if leaks := {each.column for each in applied if each.kind == "leak"} - {recipe.target}:
            used = {*recipe.features, *leaks}
            recipe = replace(recipe, features=tuple(name for name in self.table.frame if name in used))
        if any(each.kind in SPLITS for each in applied):
            recipe = replace(recipe, split=Split())
        return with_codes_missing(self.table, (), in_place_of=codes_of(applied)), recipe


def check_table(X: Any, y: Any, groups: Any = None, time: Any = None) -> pd.DataFrame:
    """Return a row for each thing that would make a score on this table mislead: kind, column, figure and text.

    Nothing is changed. Pass the `groups` or `time` that you mean to split by, to hear only of what that split parts.
    A y with fractions, or with over 30 different numbers, is checked as a number, unless it is categorical.
    docs/checks.md gives each kind's rule. A table of under 100 rows is not checked.
    """
    frame, schema = learn_frame(as_frame(X), leaves_out=False)  # an identifier may mark groups
    column, features, findings = pd.Series(as_column(y, len(frame), "target")), schema.names, []
    is_number = is_measurement(column) or (column.dtype.kind == "f" and (column % 1 > 0).any())
    splitter = splitter_for(len(frame), groups, time)
    whole = sample_of(frame.set_axis(features, axis=1), y, "number" if is_number else "classes", splitter)
    if len(frame) >= FEWEST_ROWS_TO_CHECK:
        findings = find_missing_codes(_some_rows(whole.frame)) + _trial_findings(whole, features, Overruled())
    columns = ["kind", "column", "figure", "text"]
    return pd.DataFrame(list(map(asdict, findings)), columns=columns).astype({"figure": float})


def run_checks(table: Table, recipe: Recipe, overruled: Overruled | None = None) -> Checked:
    """Return the table and the recipe as the checks leave them. Each finding's text says what was done about it.

    Pass the user's own table and recipe, which `Checked.undone` recovers from an earlier run. A column that the reader
    left out, and that the recipe has all the same, counts as chosen.
    """
    overruled = overruled or Overruled()
    kept = overruled.columns
    overruled = replace(overruled, columns=(*kept, *table.left_out))
    features = list(checked_features(table, recipe))
    is_small, findings = table.frame[recipe.target].count() < FEWEST_ROWS_TO_CHECK, list[Finding]()
    if not is_small:  # among classes, a code is only one more class
        measured = [*features, recipe.target] if recipe.bands or recipe.regression else features
        table, findings = _read_codes_as_missing(table, measured, overruled.codes)
    y = recipe.target_values(table)
    if len(y) < FEWEST_ROWS_TO_CHECK:
        return Checked(table, recipe, tuple(findings))
    rows, frame = table.frame.index.get_indexer(y.index), table.frame.drop(columns=recipe.target)
    splitter = recipe.split.splitter(table.frame, tuple(features)).take(rows)
    frame = frame if len(y) == len(frame) else frame.iloc[rows]
    whole = sample_of(frame, y, recipe.kind, splitter, table.units.get(recipe.target))
    for finding in _trial_findings(whole, features, overruled):
        if finding.kind == "rests_on":
            findings += [finding] * (finding.column not in kept)
        elif finding.kind == "leak" and finding.column in overruled.columns:
            findings.append(_with_outcome(finding, "It is used all the same, as you chose."))
        elif finding.kind == "leak":
            recipe = replace(recipe, features=tuple(name for name in recipe.features if name != finding.column))
            findings.append(_with_outcome(finding, "It is left out.", is_applied=True))
        elif recipe.split != Split():
            findings.append(_with_outcome(finding, "The split that you chose parts them, so the score may flatter."))
        elif overruled.split:
            findings.append(_with_outcome(finding, "Rows are split at random all the same, as you chose."))
        elif not _can_be_prepared(table, resplit := replace(recipe, split=Split(SPLITS[finding.kind], finding.column))):
            findings.append(_with_outcome(finding, "The rows cannot be split that way, so the score may flatter."))
        else:
            recipe = replace(resplit, learns_groups=finding.column in kept)
            findings.append(_with_outcome(finding, f"Rows are split {recipe.split.phrase}.", is_applied=True))
    return Checked(table, recipe, tuple(findings))


def undo_label(finding: Finding) -> str:
    """Return the words for the way back from a finding's change; or nothing, if it changed nothing."""
    if not finding.is_applied:
        return ""
    if finding.kind == "missing_code":
        return f"Read {number_text(finding.figure)} as a number"
    if finding.kind == "leak":
        return f"Use {quoted(finding.column)} anyway"
    return "Let twins be parted" if finding.kind == "twins" else "Split at random"


def _can_be_prepared(table: Table, recipe: Recipe) -> bool:
    try:
        prepare(table, recipe)
    except InputError:
        return False
    return True


def _with_outcome(finding: Finding, outcome: str, is_applied: bool = False) -> Finding:
    return replace(finding, text=f"{finding.text} {outcome}", is_applied=is_applied)


def _some_rows(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[np.random.default_rng(0).choice(len(frame), min(len(frame), MOST_ROWS), replace=False)]


def _read_codes_as_missing(table: Table, features: list[str], kept: Collection[str]) -> tuple[Table, list[Finding]]:
    found, findings = find_missing_codes(_some_rows(table.frame)[features]), []
    for finding in found:
        if any(other.column in kept for other in found if other.figure == finding.figure):
            findings.append(_with_outcome(finding, "It is read as a number all the same, as you chose."))
        elif uses := true_uses(finding.figure, table):
            outcome = f"If that means missing, empty those cells: it stays a number, since it is one in {named(uses)}."
            findings.append(_with_outcome(finding, outcome))
        else:
            outcome = f"{number_text(finding.figure)} is read as missing."
            findings.append(_with_outcome(finding, outcome, is_applied=True))
    return with_codes_missing(table, codes_of(findings)), findings


def _trial_findings(whole: Sample, features: list[str], overruled: Overruled) -> list[Finding]:
    """Return the leaks, at most one reason to split another way, and any column on which the rest of the score rests.

    Each check sees the table as the ones before it would leave it.
    """
    sample, findings, base = whole.drawn(features), list[Finding](), None
    if not np.ptp(sample.labels):
        return []
    unsuspected = features
    while True:
        leaks, without = find_leaks(sample, unsuspected)
        if not leaks:
            break
        findings, base = findings + leaks, without
        unsuspected = [name for name in unsuspected if name not in {leak.column for leak in leaks}]
    leaking = {str(leak.column) for leak in findings}
    used = [name for name in features if name in unsuspected or name in overruled.columns]
    if base is None or used != unsuspected:
        base = ForestTrial.of(sample, used)
    twins = groups = None
    if is_random := whole.splitter is AT_RANDOM:
        # Twins come first, so that their effect is not put down to a group or a period that they share.
        twins, base = find_twins(base, used) or (None, base)
        groups, base = find_groups(whole, base, used) or (None, base)
    learned, trial = used, base
    if groups and groups.column in used and len(used) > 1:  # a split by it takes it out of use
        learned = [name for name in used if name != groups.column]
        trial = ForestTrial.of(base.sample, learned)
    questions = find_mainstays(trial, learned) if used == unsuspected else []
    # A date that may have been written afterwards is no ground for giving up a split that is known to be needed.
    # That may be why a date is not in use.
    doubted = {str(each.column) for each in questions} | (set(sample.dates) - set(used))
    suspects = leaking | doubted if twins else leaking
    if not is_random:
        reason = find_parted(whole, sample, used)
    elif groups:  # they may only stand for days, and then a split by time keeps them together too
        reason = find_time(base, used, suspects | _dates_that_part(whole, str(groups.column))) or groups
    else:
        reason = find_time(base, used, suspects) or twins
    return [*findings, *filter(None, [reason]), *questions]


def _dates_that_part(whole: Sample, groups: str) -> set[str]:
    by_date = {name: whole.split_by(splitter_for(len(whole), time=whole.frame[name])) for name in whole.dates}
    return {name for name, sample in by_date.items() if parts_kin(sample, groups)}
