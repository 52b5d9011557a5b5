"""One server and one Chromium for the whole run; a fresh browser context for each visitor."""

import os
from contextlib import ExitStack

import pytest

from tests.browser.driver import Visitor, chromium, chromium_path, running_server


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


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors who share nothing: `new_visitor(theme="dark", width=390)`."""
    with ExitStack() as visitors:
        yield lambda **options: visitors.enter_context(Visitor(browser, server, **options))


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
