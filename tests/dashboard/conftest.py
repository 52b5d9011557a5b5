"""`AppTest` on the real entry point."""

import secrets
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from streamlit.components.v2 import manifest_scanner
from streamlit.runtime.state.common import user_key_from_element_id
from streamlit.testing.v1 import AppTest, element_tree

from dashboard.startup import start_threads
from dashboard.state import Data, Upload, Workspace, saving
from dashboard.state.store import STORE
from dashboard.state.visit import Visit
from engine.warmup import warm_up

ENTRY_POINT = Path(__file__).parents[2] / "dashboard" / "app.py"
TIMEOUT_SECONDS = 120

# Each `AppTest` would read every installed package's metadata again, which takes longer than drawing a page.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)
# A bound widget's replacement has a key such as "node #2". Tests find it by its name: `at.selectbox(key="node")`.
element_tree.user_key_from_element_id = lambda widget_id: (
    key.partition(" #")[0] if (key := user_key_from_element_id(widget_id)) else None
)


class App:
    """A visit to the dashboard. `at` is the `AppTest`; `workspace` can be arranged before a page is opened."""

    def __init__(self):
        self.at = AppTest.from_file(str(ENTRY_POINT), default_timeout=TIMEOUT_SECONDS)
        self.workspace = Workspace(Data.from_sample("play_football"))
        self.at.session_state["visit"] = Visit(
            STORE.add(self.workspace, browser_id := secrets.token_hex(32)), browser_id
        )

    def use_sample(self, name):
        self.workspace.use(Data.from_sample(name))
        return self

    def use_file(self, name, content):
        self.workspace.use(Data.from_upload(Upload(name, content)))
        return self

    def open(self, page):
        """Show a page, with its background work done and nothing failed, and return the `AppTest`."""
        self.at.switch_page(f"views/{page}.py").run()
        return self.settle()

    def settle(self):
        while self.at.get("progress") and any("cancel " in (button.key or "") for button in self.at.button):
            assert all(job.wait(TIMEOUT_SECONDS) for job in list(self.workspace.jobs.values()))
            self.at.run()
        assert not self.at.exception
        assert not [error.value for error in self.at.error]
        return self.at


@pytest.fixture(autouse=True)
def _main_module_restored(monkeypatch):
    """Streamlit makes its script `__main__`, which any process spawned by a later test would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def app():
    """Whatever a test has chosen must also come back from a project file."""
    warm_up()
    start_threads().join()
    app = App()
    yield app
    assert saving.load(BytesIO(saving.saved_bytes(app.workspace)), app.workspace.data).project == app.workspace.project
