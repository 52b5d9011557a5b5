"""One server and one Chromium for the whole run; a browser context for each visitor."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, Visitor, chromium, chromium_path, running_server

expect.set_options(timeout=PATIENCE_MS)

# Without a graphics card, drawing the frames of spinners and fades takes a third of all the processor's time.
NO_ANIMATION = """
const sheet = new CSSStyleSheet()
sheet.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }")
document.adoptedStyleSheets.push(sheet)
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n`, one worker takes all of these tests, and so there is still one server and one Chromium."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        report = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        report("Chromium is not installed, so the dashboard cannot be tried in a browser.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with running_server() as url:
        yield url


@pytest.fixture(scope="session")
def earlier_visitors():
    """Those of finished tests. Chromium takes three times as long to load the dashboard in a new tab as in theirs."""
    return []


@pytest.fixture
def new_visitor(browser, server, earlier_visitors):
    """Makes visitors who share nothing: `new_visitor(theme="dark", width=390)`."""

    def leave(visitor):
        visitor.leave()
        earlier_visitors.append(visitor)

    def make(**looks):
        if earlier_visitors:
            visitor = earlier_visitors.pop()
        else:
            visitor = Visitor(browser, server)
            visitor.context.add_init_script(NO_ANIMATION)
        leaving.callback(leave, visitor)
        return visitor.as_new(**looks)

    with ExitStack() as leaving:
        yield make


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
