"""One decision tree: how it is grown, pruned, explained and written out."""

from .classifier import ID3Classifier
from .gain import entropy, information_gain

__all__ = ["ID3Classifier", "entropy", "information_gain"]
