"""The files that Glasswood writes and opens again."""

from .files import replacing
from .model_file import load_model, save_model

__all__ = ["load_model", "replacing", "save_model"]
