"""Compile the kernels before anyone needs them."""

import threading
from collections.abc import Callable

import numpy as np

from .forests import ForestClassifier
from .kernels import jit
from .trees import ID3Classifier, grower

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
    tree = ID3Classifier(max_leaf_nodes="auto").fit(X, y)
    tree.predict_proba(X)
    for class_weight in (None, "balanced"):
        ID3Classifier(class_weight=class_weight).fit(X, y)
        forest = ForestClassifier(2, n_jobs=1, random_state=0, class_weight=class_weight).fit(X, y)
    forest.explain(X)
    forest.set_params(categorical_split="multiway").fit(np.array([*"abc"] * 4)[:, None], [0, 1, 1] * 4)
    grower.node_key(forest.estimators_[0].tree_.growth, (0,))
