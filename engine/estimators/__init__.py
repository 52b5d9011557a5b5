"""The library's front door: scikit-learn estimators over the layers below. Nothing in the engine imports this."""

from .forest import ForestClassifier, ForestRegressor
from .functions import compare_voting, from_sklearn, load_model, save_model
from .tree import ID3Classifier, TreeRegressor
