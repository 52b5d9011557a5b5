"""The library's front door: scikit-learn estimators over the layers below. Nothing in the engine imports this."""

from .forest import ForestClassifier
from .functions import compare_voting, load_model, save_model
from .tree import ID3Classifier

__all__ = ["ForestClassifier", "ID3Classifier", "compare_voting", "load_model", "save_model"]
