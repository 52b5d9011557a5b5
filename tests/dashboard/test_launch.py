import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser

from dashboard.launch import serve
from dashboard.state.store import STORE
from engine import InputError
from engine.errors import MAX_UPLOAD_BYTES


def test_the_server_is_local_quiet_and_keeps_uploads_in_memory(monkeypatch, tmp_path):
    options = {}
    monkeypatch.setattr(st.App, "run", lambda _, config: options.update(config))
    monkeypatch.setattr(STORE, "opening", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("a,class\nx,p\ny,q\n")
    serve("mine.csv", open_browser=False)
    assert (options["server.address"], options["browser.gatherUsageStats"]) == ("127.0.0.1", False)
    assert options["server.maxUploadSize"] * 1024**2 == MAX_UPLOAD_BYTES < MultiPartParser.spool_max_size
    assert STORE.fresh().data.table.name == "mine.csv"


def test_a_missing_file_is_refused_before_the_server_starts(tmp_path):
    with pytest.raises(InputError, match=r"Cannot open .*absent\.csv"):
        serve(tmp_path / "absent.csv")
