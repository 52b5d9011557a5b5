"""The grower's steps that are particular to classes. `number_nodes` has the same four."""

from ..arrays import TIE, Array
from .counting import count_classes, summarise
from .jit import i64, step, u64
from .layout import Codes, GrowingTree, Histograms, NodeScratch, OpenNode, Record, SplitRules, TreeSample
from .packed_splitter import PACK_MASK, pack_classes, score_packed
from .splitter import narrow_codes, score_column, term


@step
def summarise_root(bins: Histograms, entries: Array, weights: Array, scratch: NodeScratch, tree: GrowingTree) -> None:
    summarise(tree, i64(0), count_classes(entries, weights, bins.left), scratch.labels, bins.left)


@step
def open_node(
    bins: Histograms,
    summary: Record,
    entries: Array,
    start: int,
    sample: TreeSample,
    rules: SplitRules,
    is_forced: bool,
    scratch: NodeScratch,
    tree: GrowingTree,
) -> OpenNode:
    """Return a node with its classes laid out for scoring."""
    present, totals = tree.class_id[summary.class_start : summary.class_start + summary.n_labels], scratch.totals
    weight = packed = i64(0)
    class_terms = 0.0
    for i in range(len(present)):
        totals[present[i]] = tree.class_weight[u64(summary.class_start + i)]
        weight += totals[present[i]]
        class_terms += term(sample.terms, rules.is_quadratic, totals[present[i]])
    may_pack = not (rules.is_quadratic | rules.multiway | is_forced | (len(sample.weights) > 0))
    if may_pack and len(present) <= 3 and weight < len(sample.terms):
        packed = pack_classes(present, totals, summary.prediction, bins.shifts)
    return OpenNode(
        entries,
        sample.weights,
        sample.terms,
        totals,
        present,
        weight,
        summary.n_rows,
        summary.prediction,
        packed,
        rules.is_quadratic,
        len(entries) < sample.scattered_below,
        weight - class_terms / weight
        if rules.is_quadratic
        else term(sample.terms, rules.is_quadratic, weight) - class_terms,
        TIE * weight,
        rules.min_gain * weight,
        len(entries) * len(present),
    )


@step
def score(
    bins: Histograms, node: OpenNode, codes: Codes, rules: SplitRules, threshold: float, candidate: Record
) -> None:
    column = codes.columns[u64(candidate.column)]
    if node.packed and not column.wide:
        score_packed(node, narrow_codes(codes, column, node), column, bins, rules.min_rows, candidate)
    else:
        score_column(node, codes, rules, bins, threshold, candidate)


@step
def summarise_children(
    bins: Histograms,
    node: OpenNode,
    entries: Array,
    ends: Array,
    column: Record,
    winner: Record,
    tree: GrowingTree,
) -> None:
    """`entries` are the node's, already shared out among the branches."""
    counts = bins.left
    for branch in range(len(ends)):
        n_rows = i64(0)
        if node.packed and not column.wide:
            pack = node.packed - winner.left if branch else winner.left
            for label in node.present:
                counts[label] = (pack >> bins.shifts[label]) & PACK_MASK
                n_rows += counts[label]
        else:
            n_rows = count_classes(entries[ends[branch - 1] if branch else 0 : ends[branch]], node.weights, counts)
        summarise(tree, tree.cursor[0].n_nodes + branch, n_rows, node.present, counts)
