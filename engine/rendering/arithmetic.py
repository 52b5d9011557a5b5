"""A candidate's figures worked out with the counts put in, as a student would write them.

S is the node's rows, A the candidate column, and S1, S2 and so on the rows down each of its branches.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import Impurity
from ..explaining.candidates import Candidate
from ..explaining.gain_tables import NodeGains
from .formulas import DOTS, LOG2, Piece, applied, fraction, indexed, joined, name, negated, number, sign, squared
from .phrases import amount, figure, short_label

MOST_TERMS = 30
# With more classes than anyone would add up by hand, a sum shows only how it begins.
MOST_CLASSES, FIRST_CLASSES = 10, 2
ROUNDING = "Figures are rounded only when shown, so a last digit can differ from one worked out of rounded figures."

S, A = name("S"), name("A")


@dataclass(frozen=True)
class Equation:
    """`subject = terms = value`. The label is plain text, and a line may break before any of its terms."""

    label: str
    subject: Piece
    terms: tuple[Piece, ...]
    value: float

    @property
    def pieces(self) -> list[Piece]:
        first, *others = self.terms
        return [joined(self.subject, sign("="), first), *others, joined(sign("="), number(figure(self.value)))]

    @property
    def latex(self) -> str:
        return " ".join(piece.latex for piece in self.pieces)


def node_line(gains: NodeGains) -> Equation:
    """Return the node's own entropy, or its Gini impurity."""
    return _impurity_line("This node", S, gains.class_weights, gains.criterion.impurity)


def candidate_lines(gains: NodeGains, candidate: Candidate) -> list[Equation]:
    """Return each branch's impurity, their weighted sum and the gain; under the gain ratio, that too."""
    impurity = gains.criterion.impurity
    turns = _turns(candidate)
    branches = [
        _impurity_line(
            short_label(candidate.branch(turn)), indexed("S", turn + 1), candidate.class_weights(turn), impurity
        )
        for turn in turns
    ]
    total = amount(gains.class_weights.sum())
    shares = [fraction(amount(candidate.class_weights(turn).sum()), total) for turn in turns]
    rest = [DOTS] if len(turns) < candidate.n_branches else []

    products = [
        joined(share, sign("×"), number(figure(line.value))) for share, line in zip(shares, branches, strict=True)
    ]
    before, after = gains.impurity, candidate.remaining(impurity)
    difference = _chain("−", [number(figure(before)), number(figure(after))])
    lines = [
        *branches,
        Equation(impurity.remainder, applied(impurity.letter, S, A), _chain("+", products + rest), after),
        Equation("Gain", applied("Gain", A), difference, candidate.removed(impurity)),
    ]
    if gains.criterion.is_ratio:
        ratio = fraction(figure(candidate.gain), figure(candidate.split_info))
        lines.append(
            Equation("Split information", applied("Split", A), _entropy_terms(shares, rest), candidate.split_info)
        )
        lines.append(Equation("Gain ratio", applied("Ratio", A), (ratio,), candidate.gain_ratio))
    return lines


def branch_counts(gains: NodeGains, candidate: Candidate, classes: list[str]) -> pd.DataFrame:
    """Return the branches that `candidate_lines` works through, by the classes present at the node."""
    turns, present = _turns(candidate), np.flatnonzero(gains.class_weights)
    return pd.DataFrame(
        [candidate.class_weights(turn)[present] for turn in turns],
        index=[short_label(candidate.branch(turn)) for turn in turns],
        columns=[classes[place] for place in present],
    )


def _turns(candidate: Candidate) -> range:
    return range(min(candidate.n_branches, MOST_TERMS))


def _impurity_line(label: str, rows: Piece, weights: Array, impurity: Impurity) -> Equation:
    """The commonest class comes first. An absent one has no term, since 0 log 0 counts as 0."""
    present = -np.sort(-weights[weights > 0])
    written = present if len(present) <= MOST_CLASSES else present[:FIRST_CLASSES]
    shares = [fraction(amount(weight), amount(weights.sum())) for weight in written]
    rest = [DOTS] if len(shares) < len(present) else []
    if impurity.is_quadratic:
        terms = _chain("−", [number("1"), *map(squared, shares), *rest])
    else:
        terms = _entropy_terms(shares, rest)
    return Equation(label, applied(impurity.letter, rows), terms, float(impurity.of(weights)))


def _entropy_terms(shares: list[Piece], rest: list[Piece]) -> tuple[Piece, ...]:
    first, *others = (joined(share, LOG2, share) for share in shares)
    return _chain("−", [negated(first), *others, *rest])


def _chain(operator: str, pieces: list[Piece]) -> tuple[Piece, ...]:
    return pieces[0], *(joined(sign(operator), piece) for piece in pieces[1:])
