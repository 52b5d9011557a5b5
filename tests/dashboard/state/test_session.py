"""What a browser finds when the server has been started again."""

from types import SimpleNamespace

import pytest

from dashboard.state import Data, Upload, Workspace, session
from dashboard.state.keep_folder import KeepFolder
from dashboard.state.store import Store


def table(name):
    return Data.from_upload(Upload(name, b"size,pet\n1,cat\n2,dog\n3,dog\n"))


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Start a server, on a file if one is named, and return the workspace of a new tab in the same browser."""
    cookies = {}

    def start(file="", stop_first=True):
        if cookies:
            cookies.update([session.cookie().partition(";")[0].split("=")])
            session.STORE.save()
            if stop_first:
                session.STORE.folder.close()
        store = Store()
        store.folder = KeepFolder(tmp_path)
        if file:
            store.opening, store.opening_digest = Workspace(table(file)), file.encode().hex()
        tab = SimpleNamespace(session_state={}, context=SimpleNamespace(cookies=cookies))
        tab.query_params = SimpleNamespace(to_dict=dict)
        monkeypatch.setattr(session, "STORE", store)
        monkeypatch.setattr(session, "st", tab)
        cookies["another"] = "program's"
        return session.current()

    return start


def test_the_latest_work_comes_back_and_not_an_older_upload(start):
    start().use(table("old.csv"))
    session.start_afresh()
    session.current().use(Data.from_sample("iris"))
    session.current().address = {"sample": "iris"}
    assert start().data.source == "iris"
    assert [each.title for each in session.other_work().values()] == ["old.csv"]


def test_a_server_started_on_a_file_shows_that_file_with_any_work_just_done_on_it(start):
    start("a.csv").grow.step.set(2)
    assert start("a.csv").grow.step.value == 2
    assert start("b.csv").data.table.name == "b.csv"
    assert [each.title for each in session.other_work().values()] == ["a.csv"]
    assert start().grow.step.value == 2
    assert not session.visit().notices, "nothing was done on b.csv, so nothing has expired"


def test_a_second_server_opens_a_copy_and_says_so(start):
    start().use(table("mine.csv"))
    first, first_id = session.STORE, session.visit().workspace_id
    assert start(stop_first=False).project == first.find(first_id, session.visit().browser_id).project
    assert session.visit().workspace_id != first_id and session.visit().notices == [session.COPIED]
