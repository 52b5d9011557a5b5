"""Numbers as sentences, formulas, DOT, rules, SQL, the report and the worksheet."""

from .arithmetic import ROUNDING, Line, branch_counts, candidate_lines, node_line
from .caveats import SMALL_LEAF, baseline_sentence, cutoff_text, leaf_share, share_text, small_leaf_note
from .dot import to_dot
from .folding import MOST_DRAWN, View, depth_with_room, fold
from .narration import judge_guess, tell
from .outline import description, outline_text
from .palette import class_colours
from .phrases import class_mix, figure, short_label, way_to
from .report import Source, heading, ratio_text, report_html
from .rules import rule_text, rules, tried_rules
from .svg import to_svg
from .worksheet import Worksheet, check_size, make_worksheet, to_html, to_latex

__all__ = [
    "MOST_DRAWN",
    "ROUNDING",
    "SMALL_LEAF",
    "Line",
    "Source",
    "View",
    "Worksheet",
    "baseline_sentence",
    "branch_counts",
    "candidate_lines",
    "check_size",
    "class_colours",
    "class_mix",
    "cutoff_text",
    "depth_with_room",
    "description",
    "figure",
    "fold",
    "heading",
    "judge_guess",
    "leaf_share",
    "make_worksheet",
    "node_line",
    "outline_text",
    "ratio_text",
    "report_html",
    "rule_text",
    "rules",
    "share_text",
    "short_label",
    "small_leaf_note",
    "tell",
    "to_dot",
    "to_html",
    "to_latex",
    "to_svg",
    "tried_rules",
    "way_to",
]
