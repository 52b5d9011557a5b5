"""From the command to the first drawn split: `python -m tests.benchmarks.first_start [REPEATS]`.

It starts with an empty kernel cache, and then again with the cache that this has filled.
Chromium is already running, as a person's browser would be, and opens the address as soon as it is printed.
"""

import os
import re
import subprocess
import sys
import tempfile
import time

import pandas as pd

from tests.browser.driver import CHECKOUT, TIMEOUT_MS, Visitor, chromium

COMMAND = [sys.executable, "-c", "from dashboard.cli import main; main()", "serve", "--port", "0", "--no-browser"]
SECONDS_TO_FINISH_COMPILING = 30


def start(browser, cache, linger=0):
    """The seconds until the page first says something, and until it has drawn the root's split."""
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "NUMBA_CACHE_DIR": cache, "GLASSWOOD_KEEP": cache}
    environment.pop("NUMBA_BOUNDSCHECK", None)
    with Visitor(browser, None) as visitor:
        began, page = time.perf_counter(), visitor.page
        with subprocess.Popen(COMMAND, cwd=cache, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(re.search(r"http://\S+", server.stdout.readline()).group())
                page.get_by_text(re.compile("Compiling|Data:")).first.wait_for(timeout=TIMEOUT_MS)
                first_words = time.perf_counter() - began
                page.locator(".picture .node", has_text="Outlook").first.wait_for(timeout=TIMEOUT_MS)
                seconds = {"first words": first_words, "first split": time.perf_counter() - began}
                time.sleep(linger)
                return seconds
            finally:
                server.kill()


def main(repeats=3):
    timings = []
    with chromium() as browser:
        for _ in range(int(repeats)):
            with tempfile.TemporaryDirectory() as cache:
                timings.append({"cache": "empty", **start(browser, cache, linger=SECONDS_TO_FINISH_COMPILING)})
                timings.append({"cache": "filled", **start(browser, cache)})
    print(f"Median seconds\n{pd.DataFrame(timings).groupby('cache').median().round(2)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
