"""The printable worksheet."""

import html
import re

import pytest

from engine import InputError
from engine.rendering.worksheet import make_worksheet, to_html, to_latex
from tests.engine.trees.grown import awkward, chain, explained, sample


def worksheet(X, y, **options):
    return make_worksheet(explained(X, y, **options), X, "A & B", "Class")


@pytest.mark.parametrize(("write", "page_break"), [(to_html, '<div class="answers">'), (to_latex, r"\clearpage")])
def test_the_answers_come_only_after_the_page_break(write, page_break):
    questions, answers = write(worksheet(*sample("play_football"))).split(page_break)
    assert questions.count("Conditional entropy") == 3 and questions.count("Overcast") == 4
    for published in ("0.9403", "0.6935", "0.9111", "0.7885", "0.8922", "0.5710", "0.9510"):
        assert published in answers and published not in questions
    assert "If Outlook = Overcast" in answers


def test_an_exercise_names_its_rows_and_marks_the_winner():
    sunny = worksheet(*sample("play_football")).exercises[2]
    assert (sunny.where, sunny.rows) == ("Outlook = Sunny", "Rows 1, 2, 8, 9, 11")
    assert [(each.name, each.figures) for each in sunny.workings if each.is_chosen] == [
        ("Humidity", ["0.0000", "0.9710"])
    ]


def test_the_html_stands_alone_and_keeps_text_as_typed():
    X, y = awkward()
    page = to_html(worksheet(X, y))
    assert "<mfrac>" in page and not re.search(r"<script|<link|src=|url\(|<b>|<i>", page)
    cells = {html.unescape(cell) for cell in re.findall(r"<t[dh]>([^<]*)</t[dh]>", page)}
    assert {*X.columns, *X.to_numpy().ravel(), *y} <= cells


def test_latex_keeps_text_as_typed():
    source = to_latex(worksheet(*awkward()))
    for escaped in (r"A \& B", r"C:\textbackslash{}temp\textbackslash{}", r"\$5{-}\$10", r"\{a\textbar{}b\}", r"50\%"):
        assert escaped in source
    assert r"\fallback{晴}{6674}" in source


@pytest.mark.parametrize(
    ("n_rows", "options", "cause"),
    [(151, {}, "150 training rows"), (40, {}, "30 splits"), (9, {"max_depth": 0}, "no split")],
)
def test_what_would_not_make_a_worksheet_is_refused(n_rows, options, cause):
    with pytest.raises(InputError, match=cause):
        worksheet(*chain(n_rows), **options)
