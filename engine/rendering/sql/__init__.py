"""A tree as SQL."""

from .case import to_sql, why_no_sql

__all__ = ["to_sql", "why_no_sql"]
