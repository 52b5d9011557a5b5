"""A tree as SQL."""

from .case import to_sql, why_no_sql
