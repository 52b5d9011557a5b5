"""How time and memory grow with the rows, and on awkward shapes. Needs the `benchmarks` extra.

Each fit runs in a process of its own. Memory is the peak above what that process held with its table loaded.
"""

import argparse
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import psutil
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from engine import ForestClassifier, ID3Classifier
from engine.warmup import warm_up
from tests.benchmarks.tables import as_numbers, generated
from tests.benchmarks.timing import release_freed_memory


def many_rows(n_rows):
    return generated("numeric", n_rows)


def many_columns(n_columns):
    x = np.random.default_rng(0).normal(size=(2000, n_columns))
    return pd.DataFrame(x), x[:, :50].sum(axis=1) > 0


def many_categories(n_categories):
    X, y = generated("mixed", 10 * n_categories)
    return X.assign(x1=pd.Categorical(np.random.default_rng(1).integers(0, n_categories, len(y)))), y


def many_classes(n_classes):
    X, _ = generated("numeric", 20_000)
    return X, pd.qcut(X["x0"] + X["x1"] * X["x2"], n_classes, labels=False).to_numpy()


def many_levels(n_levels):
    return pd.DataFrame({"x": np.arange(n_levels + 1.0)}), np.arange(n_levels + 1) % 2


SHAPES = {many_columns: 5_000, many_categories: 10_000, many_classes: 500, many_levels: 5_000}


def watched(work):
    """Seconds taken, and the peak of extra megabytes."""
    release_freed_memory()  # or it would hide as much growth
    process, done = psutil.Process(), threading.Event()
    held = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            held.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    done.set()
    watcher.join()
    return seconds, (max(*held, process.memory_info().rss) - held[0]) / 2**20


def fit_and_predict(make, size, n_trees, ours):
    X, y = make(size)
    options = {"n_estimators": n_trees, "n_jobs": 2, "random_state": 0}
    if ours:
        warm_up()
        model = ID3Classifier() if make is many_levels else ForestClassifier(**options)
    else:
        X = as_numbers(X)
        peer, options = (DecisionTreeClassifier, {}) if make is many_levels else (RandomForestClassifier, options)
        model = peer(criterion="entropy", **options)
    figures = (*watched(lambda: model.fit(X, y)), *watched(lambda: model.predict(X)))
    return pd.Series(figures, index=["fit s", "fit MB", "predict s", "predict MB"])


def alone(*arguments):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(fit_and_predict, *arguments).result()


def compare(make, size, n_trees, repeats):
    runs = [pd.DataFrame({part: alone(make, size // part, n_trees, True) for part in (10, 1)}) for _ in range(repeats)]
    medians = pd.concat(runs).groupby(level=0, sort=False).median()
    ours, peer = medians[1], alone(make, size, n_trees, False)
    table = {"Glasswood": ours, "x a tenth the size": ours / medians[10], "x scikit-learn": ours / peer}
    print(f"\n{make.__name__} {size:,}\n{pd.DataFrame(table).T.round(2).to_string()}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["rows", "shapes"])
    parser.add_argument("--trees", type=int, default=30)
    arguments = parser.parse_args()
    for make, size in ({many_rows: 1_000_000} if arguments.what == "rows" else SHAPES).items():
        compare(make, size, arguments.trees, repeats=3 if arguments.what == "rows" else 1)


if __name__ == "__main__":
    main()
