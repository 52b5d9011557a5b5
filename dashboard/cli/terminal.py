"""What the commands write. Results go to standard output; notes and progress go to standard error."""

import io
import re
import shlex
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import click
import pandas as pd

from engine import InputError
from engine.storage import replacing
from engine.wording import Note, printable, time_left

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


def warn(warnings: Iterable[str]) -> None:
    colour = False if sys.platform == "win32" else None  # its classic console would print the escape codes
    for sentence in warnings:
        click.secho(f"Warning: {printable(sentence)}", err=True, fg="yellow", bold=True, color=colour)


def remark(notes: Sequence[str]) -> None:
    """Print the notes on a new table, and last of all the warnings among them."""
    warnings = [each for each in notes if isinstance(each, Note) and each.kind == "drift"]
    note(each for each in notes if each not in warnings)
    warn(warnings)
