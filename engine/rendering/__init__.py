"""Numbers as sentences, formulas, DOT, rules, SQL, the report and the worksheet."""

from .arithmetic import ROUNDING, branch_lines, branch_table, gain_lines, node_lines
from .cutoffs import cost_text, costs_text, cutoff_offer, cutoff_text, policy_text, saving_sentence, tie_note
from .dot import to_dot, whole_dot
from .folding import MOST_DRAWN, View, depth_with_room, fold, stepping_view
from .formats import SMALL_LEAF, amount, fine_share, leaf_share, range_text, ratio_text, share_text, small_leaf_note
from .levers import lever_sentences, lever_text, read_lever, split_lever
from .listing import USUAL_REASONS, batch_reasons, listing, why_no_ranges
from .mistakes import (
    MEASURE_TITLES,
    breakdown_texts,
    gap_sentence,
    heading,
    interval_text,
    learned_caution,
    measure_text,
    measure_texts,
    versus_sentence,
    weak_spot_sentences,
    weak_spot_table,
)
from .narration import judge_guess, map_note, node_sentence, table_notes
from .onnx import to_onnx, why_no_onnx
from .outline import description, outline_text, tree_html
from .output_words import OutputWords, output_words
from .palette import class_colours
from .phrases import Figures, answer_text, class_counts, path_text, path_texts, short_label, spread_text
from .picture import PICTURE_COLOURS
from .reasons import (
    Waterfall,
    direction_text,
    importance_sentence,
    leading_sentence,
    reasons_sentence,
    top_reasons,
    waterfall_of,
)
from .report import ReportRequest, ReportSource, Rival, report_html
from .rules import node_table, rule_text, rules
from .scores import (
    NOT_PROMISED,
    bias_sentence,
    coverage_sentence,
    error_sentence,
    flagging_sentence,
    found_sentence,
    score_sentences,
)
from .segments import segment_sentence, segment_table, segments, top_segment, value_segment_sentence, value_segments
from .sql import to_sql, why_no_sql
from .svg import to_svg
from .tree_size import depth_sentence, size_sentence
from .tree_words import tree_words
from .vote_sums import (
    MOST_WRITTEN_OUT,
    agreement_reason,
    class_name,
    error_origins,
    estimate_sum,
    mean_sum,
    vote_sum,
    weight_origins,
    weight_texts,
)
from .words import WORDS, Words, with_names, words_of
from .worksheet import Worksheet, check_size, make_worksheet, to_html, to_latex
