"""The checks that find what would make a score mislead. docs/checks.md has their rules."""

from .checks import FEWEST_ROWS_TO_CHECK, SPLITS, Checked, Overruled, check_table, run_checks, undo_label
from .missing_codes import codes_of, with_codes_missing
