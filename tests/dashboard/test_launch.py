import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import platformdirs
import pytest
import streamlit as st
from click.testing import CliRunner
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from dashboard.cli import main
from dashboard.launch import serve
from dashboard.state import Data, Workspace
from dashboard.state.keep_folder import usual_folder
from dashboard.state.saving import saved_bytes
from dashboard.state.store import STORE
from engine import InputError
from engine.errors import MAX_UPLOAD_BYTES


@pytest.fixture
def options(monkeypatch, tmp_path):
    """What `serve` would start Streamlit with."""
    options = {}
    monkeypatch.setattr(st.App, "run", lambda _, config: options.update(config))
    for name in ("opening", "opening_digest", "folder"):
        monkeypatch.setattr(STORE, name, getattr(STORE, name))
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.chdir(tmp_path)
    return options


def test_the_server_is_local_and_quiet_and_starts_visitors_on_a_table(options, tmp_path):
    (tmp_path / "mine.csv").write_text("a,class\nx,p\ny,q\n")
    serve("mine.csv", open_browser=False)
    assert (options["server.address"], options["browser.gatherUsageStats"]) == ("127.0.0.1", False)
    assert STORE.fresh().data.table.name == "mine.csv"


def test_the_browser_is_told_the_same_upload_limit_that_is_checked(options):
    serve(open_browser=False)
    assert options["server.maxUploadSize"] * 1024**2 == MAX_UPLOAD_BYTES


def test_visitors_start_on_their_own_copies_of_a_project(options, tmp_path):
    saved = Workspace(Data.from_sample("iris"))
    saved.grow.step.set(3)
    (tmp_path / "renamed.zip").write_bytes(saved_bytes(saved))
    serve("renamed.zip", open_browser=False)
    STORE.fresh().grow.step.set(4)
    assert STORE.fresh().project == saved.project


def test_a_large_upload_never_touches_the_disk(options, monkeypatch):
    async def upload():
        yield b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        yield bytes(5 * 1024**2) + b"\r\n--edge--\r\n"

    serve(open_browser=False)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda *_, **__: pytest.fail("it made a temporary file"))
    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=edge"}), upload())
    with ThreadPoolExecutor(1) as thread:  # once a browser test has run, this thread has Playwright's event loop
        form = thread.submit(asyncio.run, parser.parse()).result()
    with form["file"].file as file:
        assert len(file.read()) == 5 * 1024**2


def test_work_is_kept_in_the_users_data_folder_but_never_under_test(options, monkeypatch):
    data_folder = platformdirs.user_data_path("glasswood", appauthor=False)
    serve(open_browser=False, keep=True)
    assert STORE.folder.path == usual_folder().resolve() and not STORE.folder.path.is_relative_to(data_folder)
    monkeypatch.delenv("GLASSWOOD_KEEP")
    assert usual_folder() == data_folder / "projects"


def test_only_a_folder_that_was_asked_for_can_stop_the_server(options, monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GLASSWOOD_KEEP", "file")
    serve(open_browser=False, keep=True)
    assert STORE.folder is None and "Work will not be kept" in caplog.text
    with pytest.raises(InputError, match="Cannot keep projects"):
        serve(open_browser=False, keep="file")


def test_a_missing_file_is_refused_before_the_server_starts(tmp_path):
    with pytest.raises(InputError, match=r"Cannot open .*absent\.csv"):
        serve(tmp_path / "absent.csv")


def test_stopping_the_server_is_not_called_an_error(monkeypatch):
    monkeypatch.setattr("dashboard.launch.serve", Mock(side_effect=KeyboardInterrupt))
    result = CliRunner().invoke(main, ["serve"])
    assert (result.exit_code, result.output) == (130, "")
