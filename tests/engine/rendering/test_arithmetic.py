"""The worked arithmetic says what a student would write, and its sums come out."""

import math
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings

from engine.rendering.arithmetic import MOST_TERMS, branch_table, candidate_lines, node_lines
from tests.engine.generated import tables, tree_options
from tests.engine.trees.grown import explained, identifiers, sample


def evaluate(line):
    """Work out the middle of a line from its LaTeX alone."""
    _, formula, result = line.latex.split(" = ")
    formula = re.sub(r"\\dfrac\{([\d.]+)\}\{([\d.]+)\}", r"(\1/\2)", formula)
    for latex, python in {r" \log_2 ": "*log2", r"\times": "*", r"\left": "", r"\right": "", "^": "**"}.items():
        formula = formula.replace(latex, python)
    return eval(formula, {"log2": math.log2}), float(result)


def test_a_sum_over_very_many_classes_shows_how_it_begins():
    root = explained(pd.DataFrame({"x": range(16)}), list("abcdefghijklmnop")).explain(0)
    term = r"\dfrac{1}{16} \log_2 \dfrac{1}{16}"
    assert node_lines(root)[0].latex == rf"H ( S ) = -{term} - {term} - \cdots = 4.0000"
    assert evaluate(candidate_lines(root, root.chosen)[0]) == (3, 3)


def test_play_football_as_in_the_textbook():
    root = explained(*sample("play_football")).explain(0)
    assert node_lines(root)[0].latex == (
        r"H ( S ) = -\dfrac{9}{14} \log_2 \dfrac{9}{14} - \dfrac{5}{14} \log_2 \dfrac{5}{14} = 0.9403"
    )
    lines = candidate_lines(root, root.chosen)
    assert [line.label for line in lines] == ["Overcast", "Rain", "Sunny", "Conditional entropy", "Gain"]
    assert [line.value for line in lines] == pytest.approx([0, 0.9710, 0.9710, 0.6935, 0.2468], abs=1e-4)
    assert branch_table(root, root.chosen).astype(int).to_dict("list") == {"No": [0, 2, 3], "Yes": [4, 3, 2]}


@settings(max_examples=25)
@given(tables(most_rows=MOST_TERMS), tree_options)
def test_every_line_comes_to_its_result_and_both_notations_hold_the_same_numbers(table, options):
    root = explained(*table, **options).explain(0)
    for line in [*node_lines(root), *(line for each in root.candidates for line in candidate_lines(root, each))]:
        worked, printed = evaluate(line)
        assert worked == pytest.approx(printed, abs=6e-4 if line.label == "Gain ratio" else 2e-4)
        mathml = ElementTree.fromstring(f"<math>{''.join(piece.mathml for piece in line.pieces)}</math>")
        assert [number.text for number in mathml.iter("mn")] == re.findall(r"[\d.]+", line.latex)
    for candidate in root.candidates:
        assert candidate_lines(root, candidate)[-1].value == candidate.score(root.criterion)


def test_thousands_of_branches_are_cut_short_but_all_counted():
    root = explained(*identifiers(2000), criterion="gain_ratio").explain(0)
    lines = {line.label: line for line in candidate_lines(root, root.chosen)}
    assert len(lines) == MOST_TERMS + 4
    assert r"\cdots" in lines["Split information"].latex
    assert lines["Split information"].value == pytest.approx(math.log2(2000))
