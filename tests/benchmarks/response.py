"""How long the dashboard takes to answer a click in Chromium, on 1,000,000 rows and on 1,000."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from tests.benchmarks.tables import generated
from tests.browser import driver
from tests.browser.driver import Visitor, chromium, running_server

SIZES = (1_000, 1_000_000)
N_CLICKS = 9
STOPWATCH = Path(__file__).with_name("stopwatch.js")


def step(page, turn):
    return page.get_by_role("button", name="Next")


def disputed_row(page, turn):
    return page.get_by_role("button", name="Next")


def cell(page, turn):
    return page.locator(".st-key-heatmap .textpoint").nth(turn)


def response(visitor, target):
    box = target.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.page.mouse.move(*centre)
    visitor.idle().page.evaluate("() => { window.pending = nextResponse() }")
    visitor.page.mouse.click(*centre)
    milliseconds = visitor.page.evaluate("pending")
    assert not visitor.errors
    return milliseconds


def arrive(stack, browser, folder, n_rows):
    X, y = generated("mixed", n_rows)
    X.assign(target=y).to_parquet(file := Path(folder, f"{n_rows}.parquet"))
    visitor = stack.enter_context(Visitor(browser, stack.enter_context(running_server(file))))
    visitor.context.add_init_script(path=STOPWATCH)
    return visitor.open("data")


def main():
    driver.TIMEOUT_MS = 900_000
    clicks, openings = [], {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, ExitStack() as stack:
        visitors = {n_rows: arrive(stack, browser, folder, n_rows) for n_rows in SIZES}
        for page, target in (("grow", step), ("forest", disputed_row), ("matrix", cell)):
            for n_rows, visitor in visitors.items():
                start = time.perf_counter()
                visitor.go_to(page)
                if page == "matrix":
                    visitor.click("Forest", "radio")
                openings[page, n_rows] = time.perf_counter() - start
            for turn in range(N_CLICKS):
                for n_rows, visitor in visitors.items():
                    clicks.append((target.__name__, n_rows, response(visitor, target(visitor.page, turn))))
    table = pd.DataFrame(clicks, columns=["click", "rows", "ms"]).pivot_table("ms", "click", "rows", "median")
    print(f"Median milliseconds\n{table.assign(ratio=table[SIZES[1]] / table[SIZES[0]]).round(2)}")
    print(f"\nSeconds to open a page for the first time\n{pd.Series(openings).unstack().round(1)}")


if __name__ == "__main__":
    main()
