"""Glasswood's engine: decision trees and random forests that explain themselves.

The names in `__all__` are the public surface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError
    from .evaluation import compare_voting
    from .explaining import entropy, information_gain
    from .forests import ForestClassifier, tally
    from .metrics import ConfusionMatrix
    from .preparation import split_rows
    from .reading import load_sample, read_table
    from .storage import load_model, save_model
    from .trees import ID3Classifier

__all__ = [
    "ConfusionMatrix",
    "ForestClassifier",
    "ID3Classifier",
    "InputError",
    "compare_voting",
    "entropy",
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
    "ForestClassifier": "forests",
    "ID3Classifier": "trees",
    "InputError": "errors",
    "compare_voting": "evaluation",
    "entropy": "explaining",
    "information_gain": "explaining",
    "load_model": "storage",
    "load_sample": "reading",
    "read_table": "reading",
    "save_model": "storage",
    "split_rows": "preparation",
    "tally": "forests",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
