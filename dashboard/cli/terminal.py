"""What the commands share. Results go to standard output; notes and progress go to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from engine import ForestClassifier, InputError, load_model
from engine.reading import Table, find_columns
from engine.scoring import Model, voting_by
from engine.wording import require_name


def note(notes: Iterable[str]) -> None:
    for sentence in notes:
        click.echo(f"Note: {sentence}", err=True)


def result(text: str) -> None:
    """In UTF-8 whatever the locale, since results are mostly sent on to files."""
    click.echo(text.encode())


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int, int], None]]:
    """Shown only on a terminal, and wiped at the end."""

    def rewrite(text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{text}", nl=False, err=True)

    rewrite(label)
    try:
        yield lambda done, total: rewrite(f"{label}: {done:,} of {total:,}")
    finally:
        rewrite("")


def reading_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The reading options that were given, as `read_table` takes them."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    return given | {"separator": "\t"} if given.get("separator") == r"\t" else given


def open_model(path: Path, voting: str | None) -> Model:
    model = load_model(path)
    if voting is None:
        return model
    if not isinstance(model, ForestClassifier):
        raise InputError("--voting is for forests, and this model is a single tree.")
    return voting_by(model, voting)


def check_destination(out: Path | None, *inputs: Path) -> None:
    """Before any work is done."""
    if out is None:
        return
    if not out.parent.is_dir():
        raise InputError(f"Cannot write “{out}”: there is no folder “{out.parent}”.")
    if out.is_file() and any(each.exists() and out.samefile(each) for each in inputs):
        raise InputError(f"Writing “{out}” would replace a file that this command reads: choose another name.")


def column_names(table: Table, typed: Iterable[str]) -> list[str]:
    """The columns that these names mean, whatever their case or padding. A mistyped one gets a suggestion."""
    names = list(table.frame)

    def find(name: str) -> str:
        try:
            return find_columns([name], names, table.name)[name]
        except InputError:
            require_name(name, names)
            raise

    return [find(name) for name in typed]
