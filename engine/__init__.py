"""Glasswood's engine: decision trees and random forests that explain themselves.

The names in `__all__` are the public surface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError
    from .estimators import (
        ForestClassifier,
        ForestRegressor,
        ID3Classifier,
        TreeRegressor,
        compare_voting,
        from_sklearn,
        load_model,
        save_model,
    )
    from .explaining import entropy, information_gain
    from .metrics import ConfusionMatrix
    from .models import tally
    from .pitfalls import check_table
    from .reading import load_sample, read_table
    from .splitters import split_rows

__all__ = [
    "ConfusionMatrix",
    "ForestClassifier",
    "ForestRegressor",
    "ID3Classifier",
    "InputError",
    "TreeRegressor",
    "check_table",
    "compare_voting",
    "entropy",
    "from_sklearn",
    "information_gain",
    "load_model",
    "load_sample",
    "read_table",
    "save_model",
    "split_rows",
    "tally",
]

# Names are imported on first use, so that reading a table or catching an InputError does not wait for numba.
_HOMES = {
    "ConfusionMatrix": "metrics",
    "ForestClassifier": "estimators",
    "ForestRegressor": "estimators",
    "ID3Classifier": "estimators",
    "InputError": "errors",
    "TreeRegressor": "estimators",
    "check_table": "pitfalls",
    "compare_voting": "estimators",
    "entropy": "explaining",
    "from_sklearn": "estimators",
    "information_gain": "explaining",
    "load_model": "estimators",
    "load_sample": "reading",
    "read_table": "reading",
    "save_model": "estimators",
    "split_rows": "splitters",
    "tally": "models",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
