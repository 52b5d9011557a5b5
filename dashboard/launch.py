"""Starting the dashboard's server, from any folder."""

import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser

from engine import InputError
from engine.errors import MAX_UPLOAD_BYTES

from .failures import show_failure
from .frame import compiling
from .state import Data, Upload
from .state.store import STORE

PACKAGE = Path(__file__).parent


def serve(file: str | Path | None = None, port: int | None = None, open_browser: bool = True) -> None:
    """Serve on 127.0.0.1 until interrupted, on `port` or the first free one from 8501. Visitors start on `file`."""
    compiling()
    if file is not None:
        STORE.opening = Data.from_upload(_upload(Path(file)))
    # Starlette would otherwise pass any upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_UPLOAD_BYTES

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        url = f"http://127.0.0.1:{st.get_option('server.port')}"
        print(f"Glasswood is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield

    options = dict(_flattened(_config())) | {"server.headless": True, "logger.level": "warning"}
    if port is not None:
        options["server.port"] = port
    st.App(PACKAGE / "app.py", lifespan=announce, on_script_error=show_failure).run(config=options)


def _upload(file: Path) -> Upload:
    try:
        return Upload(file.name, file.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}.") from error


def _config() -> dict[str, Any]:
    in_wheel, in_checkout = (folder / ".streamlit" / "config.toml" for folder in (PACKAGE, PACKAGE.parent))
    return tomllib.loads((in_wheel if in_wheel.exists() else in_checkout).read_text(encoding="utf-8"))


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
