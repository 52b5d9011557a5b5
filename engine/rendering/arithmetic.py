"""A candidate's figures worked out with the counts put in, as a student would write them.

S is the node's rows, A the candidate column, and S1, S2 and so on the rows down each of its branches.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import Impurity
from ..explaining.candidates import Candidate
from ..explaining.gain_tables import NodeGains
from .phrases import amount, figure, short_label

MOST_TERMS = 30
# With more classes than anyone would add up by hand, a sum shows only how it begins.
MOST_CLASSES, FIRST_CLASSES = 10, 2
ROUNDING = "Figures are rounded only when shown, so a last digit can differ from one worked out of rounded figures."


class Piece(NamedTuple):
    """Part of a formula, in both notations. It never holds users' text."""

    latex: str
    mathml: str


SIGNS = {"=": "=", "+": "+", "−": "-", "×": r"\times"}

DOTS = Piece(r"\cdots", "<mo>⋯</mo>")
LOG2 = Piece(r"\log_2", '<mspace width="0.17em"/><msub><mi>log</mi><mn>2</mn></msub><mspace width="0.17em"/>')


def joined(*pieces: Piece) -> Piece:
    return Piece(" ".join(piece.latex for piece in pieces), "".join(piece.mathml for piece in pieces))


def number(text: str) -> Piece:
    return Piece(text.replace(",", "{,}"), f"<mn>{text}</mn>")


def sign(character: str) -> Piece:
    return Piece(SIGNS[character], f'<mo form="infix">{character}</mo>')


def negated(piece: Piece) -> Piece:
    return Piece(f"-{piece.latex}", f'<mo form="prefix">−</mo>{piece.mathml}')


def name(text: str) -> Piece:
    return Piece(text if len(text) == 1 else rf"\mathrm{{{text}}}", f"<mi>{text}</mi>")


def indexed(letter: str, index: int) -> Piece:
    return Piece(f"{letter}_{{{index}}}", f"<msub><mi>{letter}</mi><mn>{index}</mn></msub>")


def applied(function: str, argument: Piece, given: Piece | None = None) -> Piece:
    """Return `H(S)`, or `H(S | A)`."""
    inside = argument if given is None else joined(argument, Piece(r"\mid", '<mo stretchy="false">∣</mo>'), given)
    brackets = [Piece(bracket, f'<mo stretchy="false">{bracket}</mo>') for bracket in "()"]
    return joined(name(function), brackets[0], inside, brackets[1])


def fraction(top: str, bottom: str) -> Piece:
    above, below = number(top), number(bottom)
    return Piece(rf"\dfrac{{{above.latex}}}{{{below.latex}}}", f"<mfrac>{above.mathml}{below.mathml}</mfrac>")


def squared(piece: Piece) -> Piece:
    bracketed = f"<mrow><mo>(</mo>{piece.mathml}<mo>)</mo></mrow>"
    return Piece(rf"\left({piece.latex}\right)^2", f"<msup>{bracketed}<mn>2</mn></msup>")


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
    """Return each branch's impurity, their weighted sum and the gain; under a ratio, that too."""
    impurity = gains.criterion.impurity
    shown = _shown_branches(candidate)
    branches = [
        _impurity_line(
            short_label(candidate.branch(index)), indexed("S", index + 1), candidate.class_weights(index), impurity
        )
        for index in shown
    ]
    total = amount(gains.class_weights.sum())
    shares = [fraction(amount(candidate.class_weights(index).sum()), total) for index in shown]
    rest = [DOTS] if len(shown) < candidate.n_branches else []

    products = [
        joined(share, sign("×"), number(figure(line.value))) for share, line in zip(shares, branches, strict=True)
    ]
    difference = _chain("−", [number(figure(gains.impurity)), number(figure(candidate.remainder))])
    lines = [
        *branches,
        Equation(impurity.remainder, applied(impurity.letter, S, A), _chain("+", products + rest), candidate.remainder),
        Equation("Gain", applied("Gain", A), difference, candidate.gain),
    ]
    if candidate.charge:
        charged = _chain("−", [number(figure(candidate.gain)), number(figure(candidate.charge))])
        lines.append(Equation("Gain less its charge", applied("Net", A), charged, candidate.net_gain))
    if gains.criterion.is_ratio:
        split_terms = _impurity_terms(impurity, shares, rest)
        ratio = fraction(figure(candidate.net_gain), figure(candidate.split_impurity))
        lines.append(Equation(impurity.split_name, applied("Split", A), split_terms, candidate.split_impurity))
        lines.append(Equation(gains.criterion.label, applied("Ratio", A), (ratio,), candidate.net_score))
    return lines


def branch_counts(gains: NodeGains, candidate: Candidate, classes: list[str]) -> pd.DataFrame:
    """Return the branches that `candidate_lines` works through, by the classes present at the node."""
    shown, present = _shown_branches(candidate), np.flatnonzero(gains.class_weights)
    return pd.DataFrame(
        [candidate.class_weights(index)[present] for index in shown],
        index=[short_label(candidate.branch(index)) for index in shown],
        columns=[classes[label] for label in present],
    )


def _shown_branches(candidate: Candidate) -> range:
    return range(min(candidate.n_branches, MOST_TERMS))


def _impurity_line(label: str, rows: Piece, weights: Array, impurity: Impurity) -> Equation:
    """The commonest class comes first. An absent one has no term, since 0 log 0 counts as 0."""
    present = -np.sort(-weights[weights > 0])
    written = present if len(present) <= MOST_CLASSES else present[:FIRST_CLASSES]
    shares = [fraction(amount(weight), amount(weights.sum())) for weight in written]
    rest = [DOTS] if len(shares) < len(present) else []
    terms = _impurity_terms(impurity, shares, rest)
    return Equation(label, applied(impurity.letter, rows), terms, float(impurity.of(weights)))


def _impurity_terms(impurity: Impurity, shares: list[Piece], rest: list[Piece]) -> tuple[Piece, ...]:
    if impurity.is_quadratic:
        return _chain("−", [number("1"), *map(squared, shares), *rest])
    first, *others = (joined(share, LOG2, share) for share in shares)
    return _chain("−", [negated(first), *others, *rest])


def _chain(operator: str, pieces: list[Piece]) -> tuple[Piece, ...]:
    return pieces[0], *(joined(sign(operator), piece) for piece in pieces[1:])
