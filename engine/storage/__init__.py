"""The files that Glasswood writes and opens again."""

from .files import check_writable, replacing
from .model_file import load_model, save_model

__all__ = ["check_writable", "load_model", "replacing", "save_model"]
