"""The pieces of a formula, each written once for LaTeX and once for MathML. They never hold users' text."""

from typing import NamedTuple


class Piece(NamedTuple):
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
