"""The file that `train` and `check` read, and what the checks make of it. `glasswood check` prints just that."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from dashboard.cli.arguments import column_names, reading_keywords
from engine import InputError, read_table
from engine.models import Finding
from engine.pitfalls import FEWEST_ROWS_TO_CHECK, Checked, Overruled, run_checks
from engine.preparation import Recipe, Split, suggest_recipe
from engine.reading import with_kinds

from .terminal import document, note, progress_line, result, shell_word


def checked_file(
    file: Path,
    target: str,
    leave_out: tuple[str, ...],
    keep: tuple[str, ...],
    categorical: tuple[str, ...],
    bands: int | None,
    regression: bool,
    group: str | None,
    time: str | None,
    split: str | None,
    **reading: Any,
) -> Checked:
    if [group, time, split].count(None) < 2:
        raise InputError("Give only one of --group, --time and --split.")
    if regression and bands is not None:
        raise InputError("Give --regression or --bands, not both.")
    with progress_line("Reading"):
        table = read_table(file, **reading_keywords(reading))
    names = list(table.frame)
    if categorical:
        table = with_kinds(table, dict.fromkeys(column_names(names, categorical), "categorical"))
    recipe, kept = suggest_recipe(table, *column_names(names, [target])), tuple(column_names(names, keep))
    used = {*recipe.features, *kept} - {*column_names(names, leave_out)}
    features = tuple(name for name in names if name in used)
    recipe = replace(recipe, features=features, bands=bands, regression=regression or recipe.regression)
    recipe = _split_as_chosen(recipe, names, group, time)
    recipe = replace(recipe, learns_groups=recipe.split.column in kept)
    with progress_line("Checking"):
        return run_checks(table, recipe, Overruled(columns=kept, codes=kept, split=split is not None))


def _split_as_chosen(recipe: Recipe, names: list[str], group: str | None, time: str | None) -> Recipe:
    if group is not None:
        return replace(recipe, split=Split("group", *column_names(names, [group])))
    return recipe if time is None else replace(recipe, split=Split("time", *column_names(names, [time])))


def finding_line(finding: Finding) -> str:
    """A finding, with the option that undoes its change or answers its question."""
    column = shell_word(finding.column or "")
    if finding.kind == "rests_on":
        return f"{finding.text} If not, give --leave-out {column}."
    if not finding.is_applied:
        return finding.text
    option = f"--keep {column}" if finding.kind in ("leak", "missing_code") else "--split random"
    return f"{finding.text} To undo that, give {option}."


def check(as_json: bool, **options: Any) -> None:
    checked = checked_file(**options)
    is_small = checked.table.frame[checked.recipe.target].count() < FEWEST_ROWS_TO_CHECK
    too_small = f"A table of under {FEWEST_ROWS_TO_CHECK} rows is not checked."
    if as_json:
        note([too_small] if is_small else [])
        document(json.dumps(list(map(asdict, checked.findings)), ensure_ascii=False, indent=2))
    else:
        lines = [too_small] if is_small else list(map(finding_line, checked.findings))
        result(*lines or ["The checks found nothing."])
