"""Twenty visitors in Chromium on one server, each with a table of their own. Needs the `benchmarks` extra.

Each clicks every 10 to 30 seconds: they step through a tree, switch rules and grow forests. The browsers run on the
server's machine, and take their share of it.
"""

import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.response import STOPWATCH
from tests.benchmarks.tables import generated
from tests.browser.driver import Visitor, chromium, server_process

N_VISITORS = 20
LESSON = ["Next"] * 3 + ["Forest and voting", "Performance", "Tune", "Reset the forest", "Majority"]
LESSON += ["Grow a tree", "Next"]


def arrive(stack, browser, url, folder, name, n_rows):
    """The table's name and its classes both carry the visitor's name."""
    X, y = generated("mixed", n_rows)
    X.assign(target=[f"{name}-{label}" for label in y]).to_csv(file := Path(folder, f"{name}.csv"), index=False)
    visitor = stack.enter_context(Visitor(browser, url))
    visitor.context.add_init_script(path=STOPWATCH)
    return visitor.load(file).go_to("grow")


def busy_seconds(server):
    """The processor time used so far by the server, and by the whole machine."""
    machine = psutil.cpu_times()
    return np.array([sum(server.cpu_times()[:2]), machine.user + machine.nice + machine.system])


def teach(title, visitors, lesson, server, pause_seconds=(10, 30)):
    random, held, busy, start = np.random.default_rng(0), [], busy_seconds(server), time.monotonic()
    for visitor in visitors.values():
        pauses = (1000 * random.uniform(*pause_seconds, len(lesson))).tolist()
        visitor.page.evaluate("([labels, pauses]) => { act(labels, pauses) }", [lesson, pauses])
    seconds = []
    for name, visitor in visitors.items():
        while not (results := visitor.page.evaluate("acted")):
            assert time.monotonic() < start + 900, f"{name} got no answer"
            held.append(server.memory_info().rss / 2**20)
            visitor.page.wait_for_timeout(1000)
        for result in results:
            assert not result["errors"] and set(re.findall(r"pupil\d\d", result["text"])) == {name}, result
            seconds.append(result["ms"] / 1000)
    cores, in_all = (busy_seconds(server) - busy) / (time.monotonic() - start)
    median, slow = np.percentile(seconds, [50, 95])
    print(f"{title}: {len(seconds)} clicks, median {median:.2f} s, 95th percentile {slow:.2f} s")
    print(f"  The server held up to {max(held):.0f} MB and used {cores:.2f} cores", flush=True)
    print(f"  The browsers and all else used {in_all - cores:.2f}", flush=True)


def start_long_fit(visitor):
    """Trying every column makes the trees slow to grow, and the depth keeps them within the bound on memory."""
    page = visitor.go_to("forest").click("Settings").page
    page.get_by_role("spinbutton", name="Greatest depth").fill("13")
    visitor.idle().select("Columns drawn at each node", "All of them").click("Settings")
    trees = page.get_by_role("spinbutton", name="Trees", exact=True)
    trees.fill("5000")
    trees.press("Enter")
    page.get_by_role("button", name="Cancel").wait_for()


def cancel(visitor, server):
    progress = re.search(r"[\d,]+ of 5,000 trees", visitor.text)
    assert progress, "the long fit ended too soon"
    start = time.perf_counter()
    visitor.page.get_by_role("button", name="Cancel").click()
    visitor.page.get_by_text("100 trees").wait_for()
    seconds = time.perf_counter() - start
    visitor.idle()
    print(f"Cancelled at {progress[0]}: the earlier forest was back in {seconds:.1f} s")
    print(f"The server then used {server.cpu_percent(2):.0f}% of a core")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process() as (url, pid),
        chromium() as browser,
        ExitStack() as stack,
    ):
        server = psutil.Process(pid)
        names = [f"pupil{number:02}" for number in range(N_VISITORS)]
        visitors = {name: arrive(stack, browser, url, folder, name, 1_000) for name in names}
        first = {names[0]: visitors[names[0]]}
        teach("One visitor", first, LESSON, server, (1, 1))
        teach("All", visitors, LESSON, server)
        start_long_fit(analyst := arrive(stack, browser, url, folder, "analyst", 100_000))
        teach("One visitor, stepping beside a long fit", first, ["Next"] * 8, server, (1, 1))
        teach("All, stepping beside a long fit", visitors, ["Next"] * 2, server)
        cancel(analyst, server)


if __name__ == "__main__":
    main()
