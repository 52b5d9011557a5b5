"""A worksheet as one HTML file that needs no network, or as LaTeX source."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .content import Worksheet

TEMPLATES = FileSystemLoader(Path(__file__).parent)

# TeX's own characters, those that it would join into ligatures, and those that it reads as options after a line break.
LATEX_ESCAPES = str.maketrans(
    {chr(code): " " for code in (*range(32), *range(127, 161))}
    | {character: f"\\{character}" for character in "#$%&{}"}
    | {character: f"{{{character}}}" for character in "[]*-,"}
    | {
        # A name too long for its cell may break after these.
        "_": r"\_\linebreak[0]",
        "/": r"/\linebreak[0]",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "≤": r"\ensuremath{\le}",
        "≥": r"\ensuremath{\ge}",
    }
)


class _Latex(str):
    """Text that is LaTeX already."""


def to_html(worksheet: Worksheet) -> str:
    environment = Environment(loader=TEMPLATES, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("worksheet.html.jinja").render(sheet=worksheet)


def to_latex(worksheet: Worksheet) -> str:
    """Return LaTeX source. Every value is escaped unless the template marks it as `latex`."""
    environment = Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        loader=TEMPLATES,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: value if isinstance(value, _Latex) else str(value).translate(LATEX_ESCAPES),
    )
    environment.filters["latex"] = _Latex
    template = environment.get_template("worksheet.tex.jinja")
    unusual = sorted(
        character for character in set(template.render(sheet=worksheet, unusual={})) if not character.isascii()
    )
    return template.render(sheet=worksheet, unusual={character: f"{ord(character):04X}" for character in unusual})
