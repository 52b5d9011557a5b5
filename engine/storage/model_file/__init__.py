"""Saving and loading models, in the format that docs/model-file.md describes."""

from .models import load_model, save_model

__all__ = ["load_model", "save_model"]
