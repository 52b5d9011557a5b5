"""The pieces of a formula, in LaTeX and in MathML."""

from dataclasses import dataclass
from typing import NamedTuple


class Piece(NamedTuple):
    """Part of a formula, in both notations. It never holds users' text."""

    latex: str
    mathml: str


SIGNS = {"=": "=", "+": "+", "−": "-", "×": r"\times", "÷": r"\div"}

DOTS = Piece(r"\cdots", "<mo>⋯</mo>")
LOG2 = Piece(r"\log_2", '<mspace width="0.17em"/><msub><mi>log</mi><mn>2</mn></msub><mspace width="0.17em"/>')


def joined(*pieces: Piece) -> Piece:
    return Piece(" ".join(piece.latex for piece in pieces), "".join(piece.mathml for piece in pieces))


def number(text: str) -> Piece:
    digits, has_exponent, power = text.partition("e")
    piece = Piece(digits.replace(",", "{,}"), f"<mn>{digits.replace('-', '−')}</mn>")
    return joined(piece, sign("×"), raised(number("10"), str(int(power)))) if has_exponent else piece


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
    return joined(name(function), bracket("("), inside, bracket(")"))


def bracket(character: str) -> Piece:
    return Piece(character, f'<mo stretchy="false">{character}</mo>')


def raised(piece: Piece, power: str) -> Piece:
    return Piece(
        f"{piece.latex}^{{{power}}}", f"<msup><mrow>{piece.mathml}</mrow><mn>{power.replace('-', '−')}</mn></msup>"
    )


def fraction(top: str, bottom: str) -> Piece:
    above, below = number(top), number(bottom)
    return Piece(rf"\dfrac{{{above.latex}}}{{{below.latex}}}", f"<mfrac>{above.mathml}{below.mathml}</mfrac>")


def squared(piece: Piece) -> Piece:
    bracketed = f"<mrow><mo>(</mo>{piece.mathml}<mo>)</mo></mrow>"
    return Piece(rf"\left({piece.latex}\right)^2", f"<msup>{bracketed}<mn>2</mn></msup>")


def chain(operator: str, pieces: list[Piece]) -> tuple[Piece, ...]:
    return pieces[0], *(joined(sign(operator), piece) for piece in pieces[1:])


S, A = name("S"), name("A")


@dataclass(frozen=True)
class Equation:
    """`subject = terms = value`. The label is plain text, and a line may break before any of its terms."""

    label: str
    subject: Piece
    terms: tuple[Piece, ...]
    value: float
    result: str  # the value, as it is written

    @property
    def pieces(self) -> list[Piece]:
        first, *others = self.terms
        return [joined(self.subject, sign("="), first), *others, joined(sign("="), number(self.result))]

    @property
    def latex(self) -> str:
        return " ".join(piece.latex for piece in self.pieces)
