"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError


@contextmanager
def replacing(path: str | os.PathLike) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only if the block ends without an error."""
    given = Path(path).expanduser()
    try:
        if given.exists() and not given.is_file():  # a pipe or a device must be written to, not replaced
            with given.open("wb") as file:
                yield file
        else:
            with _draft_of(given.resolve()) as file:
                yield file
    except OSError as error:
        raise _cannot_write(path, error) from None


def check_writable(path: Path) -> None:
    """Refuse, before any work is done for it, a path that is read-only or whose folder takes no new file."""
    given = path.expanduser()
    try:
        if not given.parent.is_dir():
            raise InputError(f"Cannot write “{path}”: there is no folder “{path.parent}”.")
        with suppress(FileNotFoundError):
            given.stat()  # raises for a name that is too long, which `exists` hides from Python 3.14 on
        if given.exists() and not os.access(given, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if given.is_file() or not given.exists():
            tempfile.TemporaryFile(dir=given.resolve().parent).close()
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: str | os.PathLike, error: OSError) -> InputError:
    return InputError(f"Cannot write “{path}”: {(error.strerror or str(error)).lower()}.")


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".glasswood-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
