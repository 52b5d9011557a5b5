"""The printable worksheet."""

import html
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier, InputError
from engine.explaining import Explainer
from engine.models import Edit
from engine.rendering.worksheet import make_worksheet, to_html, to_latex
from tests.engine.generated import hand_edited
from tests.engine.trees.grown import awkward, chain, explained, sample


def worksheet(X, y, **options):
    return make_worksheet(explained(X, y, **options), X, "A & B", "Class")


def edited(name, *edits):
    X, y = sample(name)
    return make_worksheet(
        Explainer(hand_edited(ID3Classifier().fit(X, y), X, y, edits).tree_, X, y), X, "Edited", "Class"
    )


def verdicts(question):
    return {each.name: each.verdict for each in question.workings if each.verdict}


@pytest.mark.parametrize(("write", "page_break"), [(to_html, '<div class="answers">'), (to_latex, r"\clearpage")])
def test_the_answers_come_only_after_the_page_break(write, page_break):
    questions, answers = write(worksheet(*sample("play_football"))).split(page_break)
    assert questions.count("Conditional entropy") == 3 and questions.count("Overcast") == 4
    for published in ("0.9403", "0.6935", "0.9111", "0.7885", "0.8922", "0.5710", "0.9510"):
        assert published in answers and published not in questions
    assert "If Outlook = Overcast" in answers


@pytest.mark.parametrize(("write", "first"), [(to_html, "<h2>1."), (to_latex, r"\subsection*{1.")])
def test_no_question_gives_away_another(write, first):
    questions = write(worksheet(*sample("play_football"))).partition(first)[2].partition("Draw the finished")[0]
    assert [questions.count(name) for name in ("Outlook", "Temperature", "Humidity", "Wind")] == [3] * 4
    assert "Rain" not in questions and "Sunny" not in questions


def test_a_question_names_its_rows_by_their_own_numbers_and_the_key_marks_the_winner():
    X, y = sample("play_football")
    sheet = make_worksheet(explained(X, y), X, "Row 3 has no target", "Class", np.r_[1, 2, 4:16])
    assert [row[0] for row in sheet.rows[:4]] == ["1", "2", "4", "5"]
    sunny = sheet.questions[2]
    assert (sunny.rule, sunny.rows) == ("Outlook = Sunny", "The node with rows 1, 2, 9, 10, 12")
    assert verdicts(sunny) == {"Outlook": "cannot split", "Humidity": "best"}
    assert sunny.workings[2].figures == ["0.0000", "0.9710"]


@pytest.mark.parametrize("write", [to_html, to_latex])
def test_edits_are_stated_and_the_key_still_marks_the_greatest_gain(write):
    sheet = edited("play_football", Edit(0, "Temperature"), Edit(1))
    assert verdicts(sheet.questions[0]) == {"Outlook": "best", "Temperature": "set by hand"}
    questions = write(sheet).partition("Answers")[0]
    assert "but split on Temperature" in questions and "is made a leaf by hand" in questions


def test_a_threshold_set_by_hand_stands_beside_the_best_one():
    root = edited("iris", Edit(0, "petal length (cm)", 4), Edit(2)).questions[0]
    assert verdicts(root).items() >= {("petal length (cm) ≤ 2.45", "best"), ("petal length (cm) ≤ 4", "set by hand")}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_samples_leaf": 5}, "every branch keeps at least 5 rows"),
        ({"max_depth": 1}, "1 level or more below the root is a leaf."),
        ({"min_gain": 0.2}, "gains less than 0.2"),
        ({"max_leaf_nodes": 4}, "is made a leaf by the limit on leaves"),
        ({"class_weight": "balanced"}, "No: 1.4; Yes: 0.77778"),
    ],
)
def test_every_limit_is_stated(options, words):
    X, y = sample("play_football")
    assert words in " ".join(worksheet(X, y, **options).conditions)
    assert len(worksheet(X, y).conditions) == 1


@pytest.mark.parametrize("limit", [{"max_depth": 1}, {"min_gain": 0.2}, {"max_leaf_nodes": 3}])
def test_a_limit_does_not_make_a_leaf_of_a_node_whose_split_is_asked_for(limit):
    X, y = sample("play_football")
    tree = hand_edited(ID3Classifier(**limit).fit(X, y), X, y, [Edit(2, "Temperature")]).tree_
    sheet = make_worksheet(Explainer(tree, X, y), X, "Edited", "Class")
    assert "split on Temperature" in sheet.questions[1].given
    assert "set by hand" in sheet.conditions[1]


@pytest.mark.parametrize(("label", "words"), [("a", "left, with ≤"), ("b", "right, with >")])
def test_a_numeric_split_says_where_its_gaps_go(label, words):
    X = pd.DataFrame({"x": [1, 2, 3, 4, None], "whole": [1, 2, 1, 2, 1]})
    root = worksheet(X, [*"aabb", label]).questions[0]
    assert [row.name for row in root.workings] == [f"x ≤ 2.5 (missing values go {words})", "whole ≤ 1.5"]


def test_the_key_says_why_the_greatest_gain_may_not_be_used():
    root = worksheet(*sample("play_football"), min_samples_leaf=5).questions[0]
    assert verdicts(root) == {"Outlook": "a branch too small", "Temperature": "a branch too small", "Humidity": "best"}


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler")
@pytest.mark.parametrize(
    ("table", "criterion", "printed"),
    [
        (lambda: sample("play_football"), "gain_ratio", ["0.9403", "0.1564", "If Outlook = Overcast, then Yes."]),
        (awkward, "gini", ["C:\\temp\\", "$5-$10", "{a|b}", "50%", "<=50K", "[U+6674]"]),
        (lambda: sample("rents"), "variance", ["335.00", "6,600", "then 100."]),
    ],
    ids=["play_football", "awkward_text", "rents"],
)
def test_latex_compiles_to_a_page_that_holds_the_text(tmp_path, table, criterion, printed):
    (tmp_path / "sheet.tex").write_text(to_latex(worksheet(*table(), criterion=criterion)), encoding="utf-8")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout

    assert "Overfull" not in run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "sheet.tex")
    page = run("pdftotext", "sheet.pdf", "-")
    assert [words for words in printed if words not in page] == []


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
