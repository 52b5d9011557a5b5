"""What the commands share. Results go to standard output; notes and progress go to standard error."""

import io
import re
import shlex
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import click
import pandas as pd

from engine import InputError
from engine.evaluation import saved_cutoff, saved_policy
from engine.models import Predictor
from engine.reading import present_columns
from engine.rendering import cutoff_text
from engine.storage import check_writable, read_model, replacing
from engine.targets import Quantity
from engine.wording import Note, named, printable, require_name, time_left

SECONDS_TO_PACE = 2  # less work than this says little of the time left


def note(notes: Iterable[str]) -> None:
    for sentence in notes:
        click.echo(f"Note: {printable(sentence)}", err=True)


def result(*lines: str) -> None:
    """Print lines for a person to read. They are in UTF-8 whatever the locale, since they are often sent to files."""
    document("\n".join(map(printable, lines)))


def document(text: str) -> None:
    """Print SQL, DOT or JSON, which a file or a pipe gets exactly."""
    standard_output().write(f"{text}\n".encode())


def shell_word(text: str) -> str:
    """Text as one argument of a command that we suggest. Command Prompt knows only double quotes."""
    if re.fullmatch(r"[\w.=-]+", text):
        return text
    if sys.platform != "win32" and re.search(r'["$`\\!]', text):  # double quotes do not shield these from sh
        return shlex.quote(text)
    text = re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text)  # on Windows a backslash is an escape only before a quote
    return '"' + text.replace('"', '""') + '"'


def table_lines(table: pd.DataFrame | pd.Series, **options: Any) -> list[str]:
    """A table laid out as by `to_string`, with its text made printable first so that its columns line up."""

    def shown(cell: Any) -> Any:
        return printable(cell) if isinstance(cell, str) else cell

    table = table.rename(index=shown)
    if isinstance(table, pd.DataFrame):
        table = table.rename(columns=shown).apply(lambda column: column.map(shown))
    return table.to_string(**options).split("\n")


class _Terminal(io.BytesIO):
    """Standard output where a person reads it. It holds nothing back, and each write must be of whole characters."""

    def write(self, content: Any) -> int:
        sys.stdout.buffer.write(printable(bytes(content).decode(), spared="\n\t").encode())
        sys.stdout.flush()
        return len(content)

    def isatty(self) -> bool:
        return True


def standard_output() -> IO[bytes]:
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    return _Terminal() if sys.stdout.isatty() else sys.stdout.buffer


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
    start, shown = time.monotonic(), ""

    def rewrite(text: str) -> None:
        nonlocal shown
        if sys.stderr and sys.stderr.isatty():
            # Spaces wipe it, because Windows' classic console prints an escape code as text.
            click.echo(f"\r{' ' * len(shown)}\r{text}", nl=False, err=True)
        shown = text

    def report(done: int, total: int) -> None:
        elapsed = time.monotonic() - start
        left = (
            f", {time_left(elapsed * (total - done) / done)}" if 0 < done < total and elapsed > SECONDS_TO_PACE else ""
        )
        rewrite(f"{label}: {done:,} of {total:,}{left}")

    rewrite(label)
    try:
        yield report
    finally:
        rewrite("")


def reading_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The reading options that were given, as `read_table` takes them."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    return given | {"separator": "\t"} if given.get("separator") == r"\t" else given


def warn(warnings: Iterable[str]) -> None:
    colour = False if sys.platform == "win32" else None  # its classic console would print the escape codes
    for sentence in warnings:
        click.secho(f"Warning: {printable(sentence)}", err=True, fg="yellow", bold=True, color=colour)


def remark(notes: Sequence[str]) -> None:
    """Print the notes on a new table, and last of all the warnings among them."""
    warnings = [each for each in notes if isinstance(each, Note) and each.kind == "drift"]
    note(each for each in notes if each not in warnings)
    warn(warnings)


def open_model(
    path: Path,
    voting: str | None = None,
    positive: str | None = None,
    cutoff: float | None = None,
    coverage: float | None = None,
) -> Predictor:
    """A saved model, under whichever of its rule, class of interest, cut-off and coverage the options overrule."""
    model = read_model(path)
    if voting is not None and not model.is_forest:
        raise InputError("--voting is for forests, and this model is a single tree.")
    saved = model.target
    if isinstance(saved, Quantity):
        if positive is not None or cutoff is not None:
            raise InputError("--positive and --cutoff are not for a model that predicts a number.")
        model = model if coverage is None else model.with_target(saved.with_coverage(coverage))
    elif coverage is not None:
        raise InputError("--coverage is not for a model that predicts classes.")
    elif positive is not None or cutoff is not None:
        index = (
            saved.positive if positive is None and saved.positive is not None else class_index(saved.names, positive)
        )
        if cutoff is None and saved.cutoff is not None and index != saved.positive:
            raise InputError(f"The model answers {cutoff_text(saved)}, so another --positive needs a --cutoff.")
        model = model.with_target(saved.with_interest(index, saved.cutoff if cutoff is None else cutoff))
    predictor = Predictor.of(model if cutoff is None else model.with_provenance(policy=None), voting)
    policy = saved_policy(predictor.model)
    return predictor.with_cutoff(saved_cutoff(predictor, policy)) if policy else predictor


def class_index(names: list[str], typed: str | None) -> int:
    """The class that --positive names, in any case if that leaves no doubt."""
    if typed is None:
        raise InputError(f"--cutoff needs --positive, the class that it is for: choose from {named(names)}.")
    alike = [name for name in names if name.casefold() == typed.strip().casefold()]
    typed = alike[0] if len(alike) == 1 else typed
    require_name(typed, names, "class")
    return names.index(typed)


def check_destination(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if out is None:
        return
    check_writable(out)
    if out.is_file() and any(each.exists() and out.samefile(each) for each in inputs):
        raise InputError(f"Writing “{out}” would replace a file that this command reads: choose another name.")


def column_names(names: list[str], typed: Iterable[str]) -> list[str]:
    """The columns that these names mean, whatever their case or padding. A mistyped one gets a suggestion."""
    found = []
    for name in typed:
        column = present_columns([name], names).get(name, name)
        require_name(column, names)
        found.append(column)
    return found
