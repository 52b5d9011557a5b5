"""A candidate's figures worked out with the counts or the values put in, as a student would write them.

S is the node's rows, A the candidate column, and S1, S2 and so on the rows down each of its branches.
"""

import math

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import Impurity
from ..explaining.candidates import Candidate
from ..explaining.gain_tables import NodeGains
from ..targets import Quantity
from ..trees.tree import Tree
from .formats import amount, figure, to_digits
from .formulas import (
    DOTS,
    LOG2,
    A,
    Equation,
    Piece,
    S,
    applied,
    bracket,
    chain,
    fraction,
    indexed,
    joined,
    name,
    negated,
    number,
    raised,
    sign,
    squared,
)
from .phrases import Figures, answer_text, short_label

MOST_TERMS = 30
# With more classes than anyone would add up by hand, a sum shows only how it begins.
MOST_CLASSES, FIRST_CLASSES = 10, 2
MOST_VALUES = 12  # different ones; more are written as their sum
TYPED_DIGITS = 7  # a value or a mean with no more is written in full
SPREAD_DIGITS = 4  # any other is written to the place at which its rows' standard deviation has this many
ROUNDING = "Rounding can change a last digit."

Y, SUM_OF = Piece("y", "<mi>y</mi>"), Piece(r"\Sigma", '<mi mathvariant="normal">Σ</mi>')


def node_lines(gains: NodeGains) -> list[Equation]:
    """Return the node's own impurity. A variance has the mean before it."""
    return _impurity_lines(gains, "This node", S, gains.tree, gains.node, slice(None))


def branch_lines(gains: NodeGains, split: Candidate) -> list[list[Equation]]:
    """Return such lines for each of a split's branches, or for the first of very many."""
    taken = gains.sample.branches(split) if gains.sample else np.empty(0)
    return [
        _impurity_lines(
            gains, short_label(split.branch(index)), indexed("S", index + 1), split.tree, node, taken == index
        )
        for index, node in enumerate(_shown_branches(split))
    ]


def gain_lines(gains: NodeGains, split: Candidate) -> list[Equation]:
    """Return the weighted sum of the branches' impurities, and the gain; under a charge or a ratio, that too."""
    impurity, text, shown = gains.criterion.impurity, Figures.at(gains.tree, gains.node), _shown_branches(split)
    weights = split.tree.weights
    shares = [fraction(amount(weights[node]), amount(weights[split.node])) for node in shown]
    rest = [DOTS] if len(shown) < split.n_branches else []

    def line(label: str, subject: Piece, terms: tuple[Piece, ...], value: float) -> Equation:
        return Equation(label, subject, terms, value, text(value))

    def less(first: float, second: float) -> tuple[Piece, ...]:
        return chain("−", [number(text(first)), number(text(second))])

    products = [
        joined(share, sign("×"), number(text(split.tree.impurity_at(node, impurity))))
        for share, node in zip(shares, shown, strict=True)
    ]
    gain = impurity.gain_name
    lines = [
        line(impurity.remainder, applied(impurity.letter, S, A), chain("+", products + rest), split.remainder),
        line(gain, applied(gain, A), less(gains.impurity, split.remainder), split.gain),
    ]
    if split.charge:
        lines.append(line(f"{gain} less its charge", applied("Net", A), less(split.gain, split.charge), split.net_gain))
    if gains.criterion.is_ratio:
        split_terms = _impurity_terms(impurity, shares, rest)
        ratio = fraction(text(split.net_gain), text(split.split_impurity))
        lines.append(line(impurity.split_name, applied("Split", A), split_terms, split.split_impurity))
        lines.append(line(gains.criterion.label, applied("Ratio", A), (ratio,), split.net_score))
    return lines


def candidate_lines(gains: NodeGains, split: Candidate) -> list[Equation]:
    return [*(line for lines in branch_lines(gains, split) for line in lines), *gain_lines(gains, split)]


def branch_table(gains: NodeGains, split: Candidate) -> pd.DataFrame:
    """Return the branches that `branch_lines` works through, as text: their classes' counts, or a number's figures."""
    tree, nodes = split.tree, _shown_branches(split)
    if isinstance(tree.target, Quantity):
        text, columns = Figures.at(gains.tree, gains.node), ["Rows", "Mean", "Sum of squares", "Variance"]
        cells = [
            [amount(weight), answer_text(tree, node), text(weight * variance, True), text(variance, True)]
            for node, weight, variance in zip(nodes, tree.weights[nodes], tree.variances[nodes], strict=True)
        ]
    else:
        present = np.flatnonzero(tree.class_weights(split.node))
        columns = [tree.target.names[label] for label in present]
        cells = [list(map(amount, tree.class_weights(node)[present])) for node in nodes]
    return pd.DataFrame(cells, [short_label(tree.branch_into(node)) for node in nodes], columns)


def _shown_branches(split: Candidate) -> range:
    return split.tree.children(split.node)[:MOST_TERMS]


def _impurity_lines(
    gains: NodeGains, label: str, rows: Piece, tree: Tree, node: int, sampled: Array | slice
) -> list[Equation]:
    """`node` is the one of `gains`, or a branch of a candidate. `sampled` picks its rows from the sample."""
    if not isinstance(tree.target, Quantity):
        return [_class_line(label, rows, tree.class_weights(node), gains.criterion.impurity)]
    sample, weights = gains.sample, pd.Series()
    if sample and sample.is_whole:
        weights = pd.Series(sample.weights[sampled]).groupby(sample.values[sampled]).sum()
    return _variance_lines(label, rows, tree, node, weights, Figures.at(gains.tree, gains.node))


def _variance_lines(
    label: str, rows: Piece, tree: Tree, node: int, weights: pd.Series, text: Figures
) -> list[Equation]:
    """`weights` has the number of rows with each value, if those are known. Equal values make one term."""
    mean, variance, weight = float(tree.means[node]), float(tree.variances[node]), float(tree.weights[node])

    def written(value: float) -> str:
        value *= text.scale
        if math.isclose(value, float(f"{value:.{TYPED_DIGITS}g}"), rel_tol=1e-14):
            return to_digits(value, value, TYPED_DIGITS)
        return to_digits(value, (variance or tree.variances[0]) ** 0.5 * text.scale, SPREAD_DIGITS)

    def operand(value: float) -> Piece:
        piece = number(written(value))
        return joined(bracket("("), piece, bracket(")")) if piece.latex.startswith("-") else piece

    def deviation(value: Piece) -> Piece:
        return joined(bracket("("), value, sign("−"), operand(mean), raised(bracket(")"), "2"))

    def divided(parts: list[Piece], brackets: str, total: str) -> tuple[Piece, ...]:
        """Return `(a + b) ÷ n = total ÷ n`. Rows that are all alike need no total."""
        over = joined(sign("÷"), number(amount(weight)))
        if len(parts) > 1:
            parts = [joined(bracket(brackets[0]), parts[0]), *parts[1:-1], joined(parts[-1], bracket(brackets[1]))]
        *first, last = chain("+", parts)
        return *first, joined(last, over), *([joined(sign("="), number(total), over)] if variance else [])

    sums, squares = [joined(SUM_OF, Y)], [joined(SUM_OF, deviation(Y))]
    if 0 < len(weights) <= MOST_VALUES:
        times = {value: [] if count == 1 else [number(amount(count)), sign("×")] for value, count in weights.items()}
        sums = [joined(*factor, operand(value)) for value, factor in times.items()]
        squares = [joined(*factor, deviation(number(written(value)))) for value, factor in times.items()]
    return [
        Equation(label, name("mean"), divided(sums, "()", written(mean * weight)), mean, written(mean)),
        Equation("", applied("V", rows), divided(squares, "[]", text(variance * weight)), variance, text(variance)),
    ]


def _class_line(label: str, rows: Piece, weights: Array, impurity: Impurity) -> Equation:
    """The commonest class comes first. An absent one has no term, since 0 log 0 counts as 0."""
    present = -np.sort(-weights[weights > 0])
    written = present if len(present) <= MOST_CLASSES else present[:FIRST_CLASSES]
    shares = [fraction(amount(weight), amount(weights.sum())) for weight in written]
    rest = [DOTS] if len(shares) < len(present) else []
    terms, value = _impurity_terms(impurity, shares, rest), float(impurity.of(weights))
    return Equation(label, applied(impurity.letter, rows), terms, value, figure(value))


def _impurity_terms(impurity: Impurity, shares: list[Piece], rest: list[Piece]) -> tuple[Piece, ...]:
    if impurity.is_quadratic:
        return chain("−", [number("1"), *map(squared, shares), *rest])
    first, *others = (joined(share, LOG2, share) for share in shares)
    return chain("−", [negated(first), *others, *rest])
