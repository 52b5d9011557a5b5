"""Compile the kernels before anyone needs them."""

from functools import cache

import numpy as np

from .forests import ForestClassifier
from .trees import ID3Classifier


@cache
def warm_up() -> None:
    """Run each kernel once, on each type that it takes. numba keeps the result on disk for the next start."""
    X, y = np.arange(8.0).reshape(4, 2), np.array([0, 0, 0, 1])
    for class_weight in (None, "balanced"):
        ForestClassifier(2, n_jobs=1, random_state=0, class_weight=class_weight).fit(X, y).predict(X, voting="soft")
        ID3Classifier(class_weight=class_weight).fit(X, y).predict_proba(X)
