"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError

SHARING_VIOLATION = 32  # Windows' number for a file that another program holds open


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
    """Refuse, before any work is done for it, a file that cannot be replaced or whose folder takes no new one."""
    given = path.expanduser()
    try:
        if not given.parent.is_dir():
            raise InputError(f"Cannot write “{path}”: there is no folder “{path.parent}”.")
        with suppress(FileNotFoundError):
            given.stat()  # raises for a name that is too long, which `exists` hides from Python 3.14 on
        _check_replaceable(given)
        if given.is_file() or not given.exists():
            _try_a_draft(given.resolve())
    except OSError as error:
        raise _cannot_write(path, error) from None


def _try_a_draft(path: Path) -> None:
    """Not with `tempfile`, which on Windows takes a refusal for a name in use and tries others without end."""
    draft = _draft_beside(path)
    draft.open("xb").close()
    try:
        if sys.platform == "win32" and not path.exists():  # it refuses some names only when a file is given one
            draft = draft.rename(path)
    finally:
        draft.unlink()


def _check_replaceable(path: Path) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if path.is_file():
        path.rename(path)  # this changes nothing, but Windows refuses it while the file is open, and says why


def _cannot_write(path: str | os.PathLike, error: OSError) -> InputError:
    if getattr(error, "winerror", None) == SHARING_VIOLATION:
        return InputError(
            f"Cannot write “{path}”: it is open in another program, such as Excel. Close it, or choose another name."
        )
    return InputError(f"Cannot write “{path}”: {(error.strerror or str(error)).lower()}.")


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".glasswood-{secrets.token_hex(8)}")


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    _check_replaceable(path)
    draft = _draft_beside(path)
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _check_replaceable(path)  # it may have been opened meanwhile
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
