"""Saving and loading models, in the format that docs/model-file.md describes."""

from .models import read_model, write_model
