"""The checks that find what would make a score mislead. docs/checks.md has their rules."""

from .checks import FEWEST_ROWS_TO_CHECK, Checked, Overruled, check_table, run_checks, undo_label

__all__ = ["FEWEST_ROWS_TO_CHECK", "Checked", "Overruled", "check_table", "run_checks", "undo_label"]
