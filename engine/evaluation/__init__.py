"""How good a model is, measured on rows that it did not learn from."""

from .comparison import compare_voting

__all__ = ["compare_voting"]
