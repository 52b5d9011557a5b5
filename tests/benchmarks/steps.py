"""How long a step takes in Chromium: `python -m tests.benchmarks.steps [FILE ...]`.

It steps through the penguins sample and the full ID3 tree of each file. A step is
"shown" at the first frame after its sentence, gain table, arithmetic and picture have all changed. It is "settled" at
the page's last change, below the fold too.
"""

import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from tests.browser.driver import Visitor, chromium, running_server

N_STEPS = 20
N_QUICK_CLICKS = 30
QUICK_MS = 100
TIMER = Path(__file__).with_name("step_timer.js")


def arrive(stack, browser, url, file):
    visitor = stack.enter_context(Visitor(browser, url))
    visitor.context.add_init_script(path=TIMER)
    if file is None:
        visitor.open("grow", sample="penguins")
    else:
        visitor.load(file).go_to("grow").click("Settings").click("Full ID3", "radio")
        visitor.page.keyboard.press("Escape")
    visitor.page.locator(".picture .current").wait_for()
    return visitor.idle()


def next_button(visitor):
    box = visitor.page.get_by_role("button", name="Next").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def timed_step(visitor, node):
    centre = next_button(visitor)
    visitor.idle().page.evaluate("node => { window.timing = timeStep(node) }", node)
    visitor.page.mouse.click(*centre)
    return visitor.page.evaluate("timing")


def step_after_quick_clicks(visitor):
    centre = next_button(visitor.click("First"))
    for _ in range(N_QUICK_CLICKS):
        visitor.page.mouse.click(*centre)
        visitor.page.wait_for_timeout(QUICK_MS)
    return visitor.idle(quiet_ms=1000).page.get_by_text("Step ").filter(has_text=" of ").first.inner_text()


def main(*files):
    with chromium() as browser, running_server() as url:
        for file in (None, *files):
            with ExitStack() as stack:
                visitor = arrive(stack, browser, url, file)
                timings = pd.DataFrame([timed_step(visitor, node) for node in range(1, N_STEPS + 1)])
                print(f"{file or 'penguins'}: median milliseconds a step: {timings.median().round().to_dict()}")
                print(f"  After {N_QUICK_CLICKS} clicks, {QUICK_MS} ms apart: {step_after_quick_clicks(visitor)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
