"""The server's own response to a class: `python -m tests.benchmarks.server [VISITORS [SECONDS_BETWEEN_CLICKS]]`.

Each light client has a table of its own. Half step through their tree and half switch their forest's rule, first alone
and then beside a long fit. Every answer is checked for a failure, for the change asked for, and for whose data it has.
"""

import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.benchmarks.client import Client
from tests.benchmarks.tables import generated
from tests.browser.driver import server_process

N_CLICKS = 6
LONG_FIT = {"max_depth": 12, "n_estimators": 5000}
LONG_FIT_ROWS = 400_000


def arrive(client, name, n_rows):
    """The table's name and its classes both carry the visitor's name."""
    X, y = generated("mixed", n_rows)
    content = X.assign(target=[f"{name}-{label}" for label in y]).to_csv(index=False).encode()
    return client.open("data").upload(f"{name}.csv", content).finish_work()


def step(client):
    data = client.component_data("stepper")
    node = (data["node"] + 1) % data["size"]
    message = {"id": time.time_ns() // 10**6, "node": node, "held": [], "picks": []}
    message |= {"scene": data["scene"], "edition": data["edition"]}
    client.run(
        WidgetState(id=client.widget("bidi_component", "stepper").id, json_value=json.dumps({"message": message}))
    )
    assert client.component_data("stepper")["node"] == node


def switch_rule(client):
    def in_use():
        return re.search(r"\*\*(\w+ voting)\*\* :green-badge\[in use", client.text)[1]

    menu = client.widget("selectbox", "voting")
    rules = list(menu.options)
    rule = rules[(rules.index(in_use()) + 1) % len(rules)]
    client.run(WidgetState(id=menu.id, string_value=rule))
    assert in_use() == rule


def teach(title, visitors, pause_seconds, server):
    def follow(number, name):
        (client, click), seconds = visitors[name], []
        for pause in np.random.default_rng(number).uniform(0.5, 1.5, N_CLICKS) * pause_seconds:
            time.sleep(pause)
            click(client)
            assert set(re.findall(r"pupil\d+", client.text)) == {name}
            seconds.append(client.seconds)
        return seconds

    server.cpu_percent()
    with ThreadPoolExecutor(len(visitors)) as threads:
        seconds = np.concatenate(list(threads.map(follow, range(len(visitors)), visitors)))
    median, slow = np.percentile(seconds, [50, 95])
    print(f"{title}: {len(seconds)} clicks, median {median:.2f} s, 95th percentile {slow:.2f} s")
    print(
        f"  The server used {server.cpu_percent() / 100:.2f} cores and held {server.memory_info().rss / 2**20:.0f} MB"
    )
    return slow


def start_long_fit(analyst):
    for setting, value in LONG_FIT.items():
        box = analyst.open("forest").widget("number_input", f"forest_settings.{setting}")
        analyst.run(WidgetState(id=box.id, double_value=value))
    assert analyst.is_working


def main(n_visitors=100, pause_seconds=20):
    with server_process() as (url, pid), ExitStack() as stack:
        server, visitors = psutil.Process(pid), {}
        for number in range(n_visitors):
            page, click = ("forest", switch_rule) if number % 2 else ("grow", step)
            client = arrive(stack.enter_context(Client(url)), name := f"pupil{number}", 1_000)
            visitors[name] = client.open(page).finish_work(), click
        analyst = arrive(stack.enter_context(Client(url)), "analyst", LONG_FIT_ROWS)
        alone = teach("Alone", visitors, pause_seconds, server)
        start_long_fit(analyst)
        beside = teach("Beside a long fit", visitors, pause_seconds, server)
        assert analyst.run().is_working, "the long fit ended too soon"
        print(f"The 95th percentile beside the fit is {beside / alone:.1f} times that without it.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
