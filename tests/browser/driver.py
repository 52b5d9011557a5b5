"""Driving the dashboard in Chromium, for tests, screenshots and benchmarks.

with running_server() as url, chromium() as browser, Visitor(browser, url) as visitor:
    visitor.open("matrix", sample="iris")
    visitor.page.screenshot(path="matrix.png")
"""

import copy
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from dashboard.navigation import FIRST_PAGE, PAGES

CHECKOUT = Path(__file__).parents[2]
PATIENCE_MS = 30_000  # for a click or an expectation
TIMEOUT_MS = 120_000  # for a page, which may wait for the compiler
# A control may wait before it asks for a run. Once a run has ended, only its drawing and what that sets off can follow.
QUIET_MS, QUIET_AFTER_RUN_MS = 300, 80
# Emulating a graphics card is slower than doing without. No other host can be reached, whatever a page asks for.
CHROMIUM_FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# Idle means that no script, upload or background job has been seen for a moment: one often sets off another.
IDLE = """([quiet, jobs]) => {
  const app = document.querySelector('[data-testid="stApp"]')
  const unstarted = '.st-key-stepper:not(:has(output:not(:empty)))'  // a component's script loads after its run ends
  const working = jobs ? ', [class*="st-key-working-"]' : ''
  const busy = `[data-testid="stSkeleton"], [data-stale="true"], ${unstarted}${working}`
  if (app?.dataset.testScriptState !== "notRunning" || document.querySelector(busy)) window.busyAt = performance.now()
  window.busyAt ??= performance.now()
  return performance.now() - window.busyAt > quiet
}"""


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def server_process(file=None, prelude="", **options):
    """A dashboard on a free port of 127.0.0.1, started from outside the checkout, and killed without warning.

    `prelude` is code to run first, and `options` go to `serve`.
    """
    file = str(Path(file).resolve()) if file else None
    code = f"{prelude}\nfrom dashboard.launch import serve\nserve({file!r}, port=0, open_browser=False, **{options!r})"
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=environment, stdout=subprocess.PIPE) as process,
    ):
        try:
            announced = re.search(r"http://\S+", process.stdout.readline().decode())
            assert announced, "the server did not start"
            yield Server(announced.group(), process.pid)
        finally:
            process.kill()


@contextmanager
def running_server(file=None, **options):
    """The address of such a server."""
    with server_process(file, **options) as server:
        yield server.url


class Visitor:
    """One person: a browser context of their own, with one tab, `page`."""

    def __init__(self, browser, url, theme="light", width=1366, height=768):
        self.url = url
        self.outside_requests = []
        self.n_from_cache = 0  # elements that the server has expected the browser to have kept
        self.context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=theme)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("request", self._note)
        self.page = self.context.new_page()
        self.page.on("websocket", self._listen)
        self._run = "finished"
        self._has_run = False  # since the page was last idle

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        self._check_requests()

    def leave(self):
        """Leave the dashboard, with one blank tab open and no history."""
        for page in self.context.pages:
            if page is not self.page:
                page.close()
        self.page.evaluate("window.onpagehide = null")  # or it could set its cookie after that has been cleared
        self.page.goto("about:blank")
        tools = self.context.new_cdp_session(self.page)
        tools.send("Page.resetNavigationHistory")
        tools.send("Storage.clearDataForOrigin", {"origin": self.url, "storageTypes": "local_storage"})
        tools.detach()
        self._check_requests()

    def as_new(self, theme="light", width=1366, height=768):
        """After `leave`, become someone whom the dashboard has never seen."""
        self.context.clear_cookies()
        self.context.clear_permissions()
        self.page.emulate_media(color_scheme=theme)
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.mouse.move(0, 0)
        self._run = "finished"
        return self

    def _check_requests(self):
        assert not self.outside_requests, f"requests tried to leave this machine: {self.outside_requests}"

    def _note(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.outside_requests.append(request.url)

    def _listen(self, socket):
        """Follow each script run, because on a busy machine the page looks idle for a while after asking for one."""

        def sent(payload):
            message = BackMsg.FromString(payload)
            if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
                self._run = "asked for"

        def received(payload):
            message = ForwardMsg.FromString(payload)
            self.n_from_cache += message.HasField("ref_hash")
            if message.HasField("new_session") and self._run == "asked for":
                self._run, self._has_run = "running", True
            elif message.HasField("script_finished") and self._run != "asked for":
                self._run = "running" if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN else "finished"

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def another_tab(self):
        """The same person in a second tab."""
        other = copy.copy(self)
        other.page = self.context.new_page()
        other.page.on("websocket", other._listen)
        return other

    def open(self, page=FIRST_PAGE, **query):
        """Load a page by its address, as in `open("grow", sample="iris", step=3)`."""
        path = "" if page == FIRST_PAGE else page
        return self.follow(f"{self.url}/{path}?{urlencode(query)}")

    def follow(self, address):
        self.page.goto(address)
        return self._loaded()

    def refresh(self):
        self.page.reload()
        return self._loaded()

    def back(self):
        self.page.go_back()
        return self._loaded()

    def _loaded(self):
        self.page.get_by_test_id("stCaptionContainer").first.wait_for(timeout=TIMEOUT_MS)
        return self.idle()

    def idle(self, jobs=True, quiet_ms=None):
        """Wait until the page has stopped changing; with `jobs`, until background work has ended too."""
        deadline = time.monotonic() + TIMEOUT_MS / 1000
        while time.monotonic() < deadline:
            was_finished = self._run == "finished"
            quiet = (QUIET_AFTER_RUN_MS if self._has_run else QUIET_MS) if quiet_ms is None else quiet_ms
            self.page.evaluate("window.busyAt = null")
            self.page.wait_for_function(IDLE, arg=[quiet if was_finished else 0, jobs], polling=20, timeout=TIMEOUT_MS)
            if was_finished and self._run == "finished":
                self._has_run = False
                return self
        raise TimeoutError(f"the script run is still {self._run}")

    def go_to(self, page, jobs=True):
        """Click a page in the navigation."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=PAGES[page][0], visible=True).first.click()
        return self.idle(jobs)

    def click(self, name, role="button", jobs=True):
        """Click the control with this label, with or without an icon. Segmented controls have the role "radio"."""
        label = re.compile(rf"(^|icon ){re.escape(name).replace('/', '.')}$")
        self.page.get_by_role(role, name=label).filter(visible=True).first.click()
        return self.idle(jobs)

    def select(self, label, option):
        """Pick an option in a select box."""
        box = self.page.get_by_role("combobox", name=label).filter(visible=True).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.idle()

    def upload(self, file, nth=0):
        """Give a file to the page's `nth` uploader."""
        self._run = "asked for"
        self.page.locator("input[type=file]").nth(nth).set_input_files(file)
        return self.idle()

    def load(self, file):
        """Upload a table on the Data page."""
        return self.open("data").upload(file)

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def errors(self):
        """The failures that the page shows."""
        return self.page.locator('[data-testid="stAlertContentError"], [data-testid="stException"]').all_inner_texts()

    @property
    def query(self):
        return urlsplit(self.page.url).query
