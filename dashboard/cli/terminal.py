"""What the commands share. Results go to standard output; notes and progress go to standard error."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import click

from engine import ForestClassifier, InputError, load_model
from engine.reading import Table, find_columns
from engine.scoring import Model, voting_by
from engine.storage import check_writable, replacing
from engine.wording import require_name


def note(notes: Iterable[str]) -> None:
    for sentence in notes:
        click.echo(f"Note: {sentence}", err=True)


def result(text: str) -> None:
    """Print in UTF-8 whatever the locale, since results are mostly sent on to files."""
    standard_output().write(f"{text}\n".encode())


def standard_output() -> IO[bytes]:
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    return sys.stdout.buffer


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """A file that is written whole or not at all. A signal to stop ends the command only once the draft is gone."""

    def stop(number: int, _: object) -> NoReturn:
        sys.exit(128 + number)

    stopping = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in stopping if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, stop)
    try:
        with replacing(path) as file:
            yield file
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function that shows progress on a terminal, on a line that is wiped at the end."""

    def rewrite(text: str) -> None:
        if sys.stderr and sys.stderr.isatty():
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
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if out is None:
        return
    check_writable(out)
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
