"""The rule for every control. A widget from an earlier run stands for a browser that still holds that widget."""

from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.session_state import WStates
from streamlit.testing.v1 import AppTest

from dashboard.state.choice import editor_key


def page():
    import streamlit as st

    from dashboard.state import Choice

    project = st.session_state["project"]

    def set_(depth):
        project.written.append(depth)
        project.depth = min(depth, 9)

    if project.shows_depth:
        st.number_input("Depth", **Choice("depth", lambda: project.depth, set_).bind())
    st.multiselect("Columns", "abc", **Choice("columns", lambda: ("a",), project.written.append).bind())
    node = Choice("node", lambda: 1, project.written.append)
    st.selectbox("Node", [0, 1], format_func=project.names.get, **node.bind(project.names.get))


@pytest.fixture
def project():
    return SimpleNamespace(depth=5, shows_depth=True, names={0: "Root", 1: "Sunny"}, written=[])


@pytest.fixture
def at(project):
    at = AppTest.from_function(page, default_timeout=60)
    at.session_state["project"] = project
    return at.run()


def test_a_change_is_written_once_and_the_widget_stays_so_that_it_keeps_the_focus(at, project):
    ids = at.number_input[0].id, at.multiselect[0].id
    at.number_input[0].set_value(1).run().run()
    assert project.written == [1]
    assert (at.number_input[0].id, at.multiselect[0].id) == ids


def test_a_value_that_the_browser_still_holds_is_not_written_back_but_can_be_chosen_again(at, project):
    at.number_input[0].set_value(1).run()
    in_closed_popover = at.number_input[0].set_value(1)
    project.depth = 4
    assert at.run().number_input[0].value == 4
    for _ in range(2):
        assert in_closed_popover.run().number_input[0].value == 4
    assert project.written == [1]
    at.number_input[0].set_value(1).run()
    assert project.depth == 1


def test_a_change_made_before_the_servers_answer_arrives_is_kept(at, project):
    on_screen = at.number_input[0]
    project.depth = 4
    at.run()
    assert on_screen.set_value(7).run().number_input[0].value == project.depth == 7


def test_a_box_that_the_browser_has_is_sent_no_value_since_that_would_wipe_what_is_being_typed(at):
    assert at.number_input[0].proto.set_value
    assert not at.run().number_input[0].proto.set_value and at.number_input[0].value == 5


def test_a_box_that_was_changed_as_it_left_the_page_comes_back_with_its_change(at, project):
    box = at.run().number_input[0].set_value(1)
    project.shows_depth = False
    box.run()
    project.shows_depth = True
    assert at.run().number_input[0].value == at.number_input[0].proto.value == 1


def test_a_value_that_the_project_did_not_take_is_not_shown_or_sent_again(at, project):
    typed = at.number_input[0].set_value(20)
    assert typed.run().number_input[0].value == 9
    typed.run()
    assert project.written == [20]


def test_an_option_whose_label_has_changed_is_not_written_back(at, project):
    in_closed_popover = at.selectbox[0].set_value(1)
    project.names = {0: "Root", 1: "Windy"}
    assert at.run().selectbox[0].id != in_closed_popover.id
    assert in_closed_popover.run().selectbox[0].value == 1 and not project.written


def test_an_editor_is_replaced_only_when_it_holds_an_edit_that_its_table_lacks(monkeypatch):
    monkeypatch.setattr("streamlit.session_state", state := {})
    ticked, unticked = (pd.DataFrame({"used": [True, used]}) for used in (True, False))
    key = editor_key("columns", ticked)
    state[key] = {"edited_rows": {1: {"used": False}}}
    assert editor_key("columns", unticked) == key
    assert editor_key("columns", ticked) == editor_key("columns", unticked) != key


def test_a_change_is_written_though_a_later_click_has_overtaken_its_run(app, monkeypatch):
    at = app.open("explore")
    call = WStates.call_callback

    def overtaken(states, widget_id):
        get_script_run_ctx().script_requests.request_stop()
        call(states, widget_id)

    monkeypatch.setattr(WStates, "call_callback", overtaken)
    at.number_input(key="tree_settings.max_depth").set_value(1).run()
    assert app.workspace.tree_settings.max_depth == 1
