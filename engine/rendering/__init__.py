"""Numbers as sentences, formulas, DOT, rules, SQL, the report and the worksheet."""

from .arithmetic import ROUNDING, Equation, branch_counts, candidate_lines, node_line
from .caveats import (
    NOT_PROMISED,
    SMALL_LEAF,
    baseline_sentence,
    coverage_sentence,
    cutoff_offer,
    cutoff_text,
    error_sentence,
    fine_share,
    flagging_sentence,
    leaf_share,
    map_note,
    score_sentences,
    share_text,
    small_leaf_note,
)
from .dot import to_dot, whole_dot
from .folding import MOST_DRAWN, View, depth_with_room, fold, stepping_view
from .listing import USUAL_REASONS, batch_reasons
from .mistakes import (
    MEASURE_TITLES,
    breakdown_texts,
    gap_sentence,
    interval_text,
    learned_caution,
    measure_text,
    measure_texts,
    miss_text,
    versus_sentence,
    weak_spot_sentences,
    weak_spot_table,
)
from .narration import judge_guess, table_notes, tell
from .outline import description, outline_text, tree_html
from .palette import class_colours
from .phrases import amount, class_counts, figure, short_label, way_to, ways_to
from .picture import PICTURE_COLOURS
from .policies import policy_text, tie_note
from .reasons import (
    direction_text,
    importance_sentence,
    leading_sentence,
    points_text,
    reasons_sentence,
    signed_points,
    top_reasons,
)
from .report import ReportSource, heading, ratio_text, report_html
from .rules import node_table, rule_text, rules
from .segments import segment_sentence, segment_table, segments, top_segment
from .sql import to_sql, why_no_sql
from .svg import to_svg
from .tree_size import depth_sentence, size_sentence
from .vote_sums import MOST_WRITTEN_OUT, agreement_reason, class_name, vote_sum, weight_origins, weight_texts
from .words import WORDS, Words
from .worksheet import Worksheet, check_size, make_worksheet, to_html, to_latex

__all__ = [
    "MEASURE_TITLES",
    "MOST_DRAWN",
    "MOST_WRITTEN_OUT",
    "NOT_PROMISED",
    "PICTURE_COLOURS",
    "ROUNDING",
    "SMALL_LEAF",
    "USUAL_REASONS",
    "WORDS",
    "Equation",
    "ReportSource",
    "View",
    "Words",
    "Worksheet",
    "agreement_reason",
    "amount",
    "baseline_sentence",
    "batch_reasons",
    "branch_counts",
    "breakdown_texts",
    "candidate_lines",
    "check_size",
    "class_colours",
    "class_counts",
    "class_name",
    "coverage_sentence",
    "cutoff_offer",
    "cutoff_text",
    "depth_sentence",
    "depth_with_room",
    "description",
    "direction_text",
    "error_sentence",
    "figure",
    "fine_share",
    "flagging_sentence",
    "fold",
    "gap_sentence",
    "heading",
    "importance_sentence",
    "interval_text",
    "judge_guess",
    "leading_sentence",
    "leaf_share",
    "learned_caution",
    "make_worksheet",
    "map_note",
    "measure_text",
    "measure_texts",
    "miss_text",
    "node_line",
    "node_table",
    "outline_text",
    "points_text",
    "policy_text",
    "ratio_text",
    "reasons_sentence",
    "report_html",
    "rule_text",
    "rules",
    "score_sentences",
    "segment_sentence",
    "segment_table",
    "segments",
    "share_text",
    "short_label",
    "signed_points",
    "size_sentence",
    "small_leaf_note",
    "stepping_view",
    "table_notes",
    "tell",
    "tie_note",
    "to_dot",
    "to_html",
    "to_latex",
    "to_sql",
    "to_svg",
    "top_reasons",
    "top_segment",
    "tree_html",
    "versus_sentence",
    "vote_sum",
    "way_to",
    "ways_to",
    "weak_spot_sentences",
    "weak_spot_table",
    "weight_origins",
    "weight_texts",
    "whole_dot",
    "why_no_sql",
]
