"""Starting the dashboard's server, from any folder."""

import hashlib
import logging
import re
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from engine import InputError
from engine.errors import MAX_UPLOAD_BYTES
from engine.storage import PROJECT_ENDING, is_project

from .failures import show_failure
from .host_check import LOCAL_HOSTS, HostCheck, host_name
from .startup import start_threads
from .state import Data, Upload, Workspace, saving
from .state.keep_folder import KeepFolder, usual_folder
from .state.store import STORE

PACKAGE = Path(__file__).parent


def serve(
    file: str | Path | None = None,
    port: int | None = None,
    open_browser: bool = True,
    keep: str | Path | bool = False,
    hosts: Iterable[str] = (),
) -> None:
    """Serve on 127.0.0.1 until interrupted, on `port` or the first free one from 8501.

    Visitors start on `file`, a table or a project. Their projects are saved in the folder `keep`, or if that is
    True in the usual one. `hosts` are the names under which a proxy offers the server.
    """
    public_hosts = [_public_host(host) for host in hosts]
    start_threads()
    if file is not None:
        STORE.opening, STORE.opening_digest = _opening(Path(file))
    STORE.folder = _keep_folder(keep)
    if STORE.folder:
        STORE.folder.prune()
    # Starlette would otherwise pass any upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_UPLOAD_BYTES

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        url = f"http://127.0.0.1:{st.get_option('server.port')}"
        print(f"Glasswood is at {url} (Ctrl+C stops it)", flush=True)
        if STORE.folder:
            print(f"Work is kept in {STORE.folder.path}", file=sys.stderr)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield
        STORE.save()

    options = dict(_flattened(_config())) | {"server.headless": True, "logger.level": "warning"}
    options |= {"server.allowedHosts": [*LOCAL_HOSTS, *public_hosts], "server.corsAllowedOrigins": public_hosts}
    if port is not None:
        options["server.port"] = port
    host_check = Middleware(HostCheck, public_hosts)
    st.App(PACKAGE / "app.py", lifespan=lifespan, middleware=[host_check], on_script_error=show_failure).run(
        config=options
    )


def _public_host(given: str) -> str:
    if not re.fullmatch(r"[\w.:-]+", name := host_name(given)):
        raise InputError(f"“{given}” is not a host name: give one such as trees.example.org.")
    return name


def _keep_folder(keep: str | Path | bool) -> KeepFolder | None:
    if not isinstance(keep, bool):
        return KeepFolder(Path(keep))
    try:
        return KeepFolder(usual_folder()) if keep else None
    except InputError as error:  # nobody asked for this folder, so it must not stop the server
        logging.getLogger("glasswood").warning("%s Work will not be kept: choose a folder with --keep.", error)
        return None


def _opening(file: Path) -> tuple[Workspace, str]:
    """What visitors start on, and a digest by which a browser knows the same file after a restart."""
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}.") from error
    digest = hashlib.sha256(content).hexdigest()[:16]
    if is_project(content) or file.suffix == PROJECT_ENDING:
        return saving.load(BytesIO(content)), digest
    data = Data.from_upload(Upload(file.name, content))
    return Workspace(data.checked() if data.needs_checks else data), digest


def _config() -> dict[str, Any]:
    in_wheel, in_checkout = (folder / ".streamlit" / "config.toml" for folder in (PACKAGE, PACKAGE.parent))
    return tomllib.loads((in_wheel if in_wheel.exists() else in_checkout).read_text(encoding="utf-8"))


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
