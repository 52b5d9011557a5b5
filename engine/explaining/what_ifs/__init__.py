"""What-ifs: the smallest changes to a row that put it in another class."""

from .search import WhatIf, find_what_ifs, what_if

__all__ = ["WhatIf", "find_what_ifs", "what_if"]
