"""The file that `predict` and `evaluate` read, and matching its columns to the model's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from dashboard.cli.arguments import column_names, reading_keywords
from engine import InputError
from engine.models import FittedModel, matching_for, read_for
from engine.reading import AbsentColumns, Table

from .terminal import progress_line, shell_word

MOST_PROPOSED = 40


def read_new_file(model: FittedModel, file: Path, pairs: Sequence[str], options: Mapping[str, Any]) -> Table:
    """The file, read as the model's training table was, with the columns that --match pairs off."""
    names = [*model.schema.names, *filter(None, [model.target.name])]
    match = dict(_pair(typed, names) for typed in pairs)
    with progress_line("Reading"):
        table = read_for(model, file, match=match, **reading_keywords(options))
    return replace(table, match=dict(zip(match, column_names(list(table.frame), match.values()), strict=True)))


@contextmanager
def matching_advised(model: FittedModel, table: Table) -> Iterator[None]:
    """To a refusal for want of columns, add the --match options that seem to fit."""
    try:
        yield
    except AbsentColumns as error:
        matching = matching_for(model, table)
        if not matching.is_possible:
            raise
        advice = f"{error.lack}: if only the names differ, match them with --match COLUMN=NAME."
        pairs = [f"{name}={column}" for name, column in matching.proposed.items() if column is not None]
        if 0 < len(pairs) <= MOST_PROPOSED:
            advice += f" These seem to fit: {' '.join(f'--match {shell_word(pair)}' for pair in pairs)}"
        raise InputError(advice) from None


def _pair(typed: str, names: list[str]) -> tuple[str, str]:
    """The model's column and the file's in COLUMN=NAME. Either may itself hold an equals sign."""
    if "=" not in typed:
        raise InputError(f"--match takes the model's column and the file's, as in --match Age=years, not “{typed}”.")
    name = max((name for name in names if typed.startswith(f"{name}=")), key=len, default=typed.partition("=")[0])
    return column_names(names, [name])[0], typed[len(name) + 1 :]
