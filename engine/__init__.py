"""Glasswood's engine: decision trees and random forests that explain themselves."""

from .errors import InputError

__all__ = ["InputError"]
