"""The Forest page's first opening in Chromium, beside the time that its forest takes to fit alone."""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

from engine import ForestClassifier, read_table
from engine.preparation import prepare, suggest_recipe
from engine.warmup import warm_up
from tests.benchmarks.tables import generated
from tests.browser import driver
from tests.browser.driver import Visitor, chromium, running_server

# Notes when each thing is first in the page, counted from the click that asks for the page.
WATCH = """() => {
  const seen = (window.seen = {})
  document.addEventListener("click", () => { seen.click ??= performance.now() }, true)
  const marks = { first: ".st-key-preview strong, .stMetric", whole: ".st-key-vote-board" }
  new MutationObserver(() => {
    for (const [name, selector] of Object.entries(marks))
      if (!seen[name] && document.querySelector(selector)) seen[name] = performance.now()
  }).observe(document.body, { childList: true, subtree: true })
}"""


def fit_seconds(dataset):
    start, training, validation = time.perf_counter(), dataset.training, dataset.validation
    ForestClassifier(random_state=0).fit(training.X, training.y, validation.X, validation.y)
    return time.perf_counter() - start


def page_seconds(browser, file):
    with running_server(file) as url, Visitor(browser, url) as visitor:
        page = visitor.open("data").page
        page.evaluate(WATCH)
        page.get_by_test_id("stTopNavLink").filter(has_text="Forest", visible=True).first.click()
        page.wait_for_function("seen.whole", polling=500, timeout=driver.TIMEOUT_MS)
        seen = page.evaluate("seen")
        assert not visitor.errors
    return {name: (seen[name] - seen["click"]) / 1000 for name in ("first", "whole")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    driver.TIMEOUT_MS = 900_000
    warm_up()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        X, y = generated("mixed", arguments.rows)
        X.assign(target=y).to_parquet(file := Path(folder, "rows.parquet"))
        table = read_table(file)
        dataset = prepare(table, suggest_recipe(table))
        runs = [{"fit": fit_seconds(dataset)} | page_seconds(browser, file) for _ in range(arguments.repeats)]
    seconds = pd.DataFrame(runs).median()
    print(f"The fit alone: {seconds['fit']:.1f} s")
    for name, label in (("first", "The first accuracy on screen"), ("whole", "The whole page")):
        print(f"{label}: {seconds[name]:.1f} s, {seconds[name] / seconds['fit']:.2f} of the fit's time")


if __name__ == "__main__":
    main()
