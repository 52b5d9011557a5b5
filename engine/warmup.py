"""Compile the kernels before anyone needs them."""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .explaining import explain
from .kernels import jit
from .models import AUTO, ForestOptions, Predictor, TreeOptions, fit_forest, fit_tree
from .trees import grower

MOST_INTERPRETED = jit.MOST_INTERPRETED

_lock, _finished = threading.Lock(), threading.Event()


def is_warm() -> bool:
    """Return whether `warm_up` has finished."""
    return _finished.is_set()


def warm_up(before: Callable[[], object] | None = None) -> None:
    """Run each kernel once, on each type that it takes. numba keeps the result on disk for the next start.

    Meanwhile other threads can work: on a tiny table at once, and on a larger one as its kernels become ready. That
    already holds while `before` runs.
    """
    with _lock:
        if is_warm():
            return
        jit.compiling_thread = threading.current_thread()
        try:
            if before:
                before()
            _run_each_kernel()
            _finished.set()
        finally:
            jit.compiling_thread = None


def _run_each_kernel() -> None:
    """Those that a visitor needs soonest come first."""
    X, y = np.arange(8.0).reshape(4, 2), np.array([0, 0, 0, 1])
    Predictor.of(fit_tree(X, y, TreeOptions(max_leaf_nodes=AUTO))).outputs(X)
    for class_weight in (None, "balanced"):
        fit_tree(X, y, TreeOptions(class_weight=class_weight))
        options = ForestOptions(n_estimators=2, n_jobs=1, random_state=0, class_weight=class_weight)
        forest = fit_forest(X, y, options)
    explain(Predictor.of(forest), X)
    fit_forest(np.array([*"abc"] * 4)[:, None], [0, 1, 1] * 4, replace(options, categorical_split="multiway"))
    grower.node_key(forest.tree.growth, (0,))
    for sample_weight in (None, y + 0.5):
        fit_tree(X, X[:, 0], TreeOptions.for_numbers(max_leaf_nodes=AUTO), sample_weight)
    explain(Predictor.of(fit_forest(X, X[:, 0], ForestOptions.for_numbers(n_estimators=2, n_jobs=1))), X)
