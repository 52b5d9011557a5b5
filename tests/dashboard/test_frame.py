import threading

import pytest
from streamlit.testing.v1 import AppTest

from dashboard.navigation import PAGES
from dashboard.state import ForestSettings
from dashboard.state.visit import Visit
from engine import InputError


def page_with(app, script):
    """A page of the test's own, inside the real frame."""
    lines = [
        "import streamlit as st",
        "from dashboard import background, frame",
        "from dashboard.state import Scope, current",
    ]
    at = AppTest.from_string("\n".join([*lines, "with frame.frame('Test'):", f"    {script}"]), default_timeout=60)
    at.session_state["visit"] = app.at.session_state["visit"]
    return at


@pytest.fixture
def held_work(monkeypatch):
    """Work that reports one step of two, then waits until its `gate` is opened."""
    monkeypatch.setattr("dashboard.background.PATIENCE_SECONDS", 0.1)

    def work(progress):
        progress(1, 2)
        work.gate.wait(60)
        progress(2, 2)
        work.finished += 1
        return "the result"

    work.gate, work.finished = threading.Event(), 0
    yield work
    work.gate.set()


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_play_football(app, page):
    # The voting page starts on the paper's ten trees, which need no table.
    assert ("Imagined trees" if page == "forest" else "Data: **Play Football**") in app.open(page).main.caption[0].value


def test_an_expired_workspace_is_said_so_once(app):
    app.at.session_state["visit"] = Visit("no longer kept")
    at = page_with(app, "pass").run()
    assert "has expired" in at.info[0].value
    assert not at.run().info


@pytest.mark.parametrize(
    ("error", "sentence"),
    [(InputError("No *such* column."), r"No \*such\* column."), (KeyError("secret"), "a fault of its own (KeyError)")],
)
def test_a_failure_is_one_sentence(app, error, sentence):
    at = page_with(app, "raise st.session_state['error']")
    at.session_state["error"] = error
    assert sentence in at.run().error[0].value
    assert not at.exception


def test_background_work_shows_progress_survives_reruns_and_is_done_once(app, held_work):
    at = page_with(app, "st.text(background.in_background(current(), 'Working', st.session_state['work'], Scope.DATA))")
    at.session_state["work"] = held_work
    assert at.run().run().progress[0].text == "Working: 1 of 2 trees"
    held_work.gate.set()
    app.workspace.jobs["Working"].wait(60)
    assert at.run().run().text[0].value == "the result"
    assert held_work.finished == 1


def test_cancelling_a_forest_stops_the_work_and_brings_back_the_one_before(app, held_work, monkeypatch):
    app.workspace.forest_settings = ForestSettings(n_estimators=3)
    app.workspace.keep_forest(app.workspace.forest_work()(lambda *_: None))
    app.workspace.forest_settings = ForestSettings(n_estimators=500)
    monkeypatch.setattr(app.workspace, "forest_work", lambda: held_work)
    at = page_with(app, "st.text(len(background.require_forest(current()).trees))").run()
    job = app.workspace.jobs["Growing the forest"]
    assert not at.text

    at.button[0].click().run()
    held_work.gate.set()
    assert job.wait(60)
    assert (at.text[0].value, held_work.finished) == ("3", 0)
