"""What a notebook is given to show."""

import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from engine import ConfusionMatrix, ForestClassifier, ID3Classifier, InputError, compare_voting, load_sample
from tests.engine.generated import learnable
from tests.engine.rendering.test_report import Page
from tests.engine.trees.grown import sample


def test_a_fitted_tree_draws_itself_and_a_large_one_says_that_it_is_folded():
    html = ID3Classifier().fit(*sample("play_football"))._repr_mimebundle_()["text/html"]
    assert ">Humidity</text>" in b64decode(re.search('base64,([^"]+)', html)[1]).decode()
    assert "are drawn" not in html
    assert "are drawn" in ID3Classifier().fit(*learnable())._repr_mimebundle_()["text/html"]
    assert "<img" not in ID3Classifier()._repr_mimebundle_()["text/html"]


def test_a_matrix_and_a_comparison_are_tables_of_text():
    page = Page(ConfusionMatrix.from_counts([[3, 1], [0, 4]], ["<i>a</i>", "b"])._repr_html_())
    assert "<i>a</i> 3 1 b 0 4" in page.text and "87.5%. Always answering “<i>a</i>” would score 50.0%" in page.text
    assert "table" in page.tags and "i" not in page.tags
    X, y = learnable()
    comparison = compare_voting(ForestClassifier(5, random_state=0).fit(X, y), X, y)
    text = Page(comparison._repr_html_()).text
    assert comparison.verdict in text and f"majority {comparison.scores['accuracy'].iloc[0]:.4f}" in text
    assert repr(comparison).startswith(comparison.verdict)


def test_contributions_run_from_the_base_rate_to_the_share():
    X, y = sample("play_football")
    stump = ID3Classifier(max_depth=1).fit(X, y)
    # Yes is 9 of all 14 days, and 2 of the 5 sunny ones.
    why = stump.explain(X[:1].iloc[:, ::-1])
    for text in (Page(why._repr_html_()).text, " ".join(repr(why).split())):
        assert "No Yes Base rate 0.3571 0.6429 Outlook = Sunny 0.2429 -0.2429" in text
        assert text.endswith("Share 0.6000 0.4000")
    mean = (5 * abs(2 / 5 - 9 / 14) + 5 * abs(3 / 5 - 9 / 14) + 4 * (1 - 9 / 14)) / 14
    assert f"Outlook {mean:.4f} {mean:.4f}" in Page(stump.explain(X)._repr_html_()).text
    wide = pd.DataFrame(np.eye(25))
    assert "13 other columns" in repr(ID3Classifier().fit(wide, wide.index % 2).explain(wide[:1]))


def test_a_table_and_a_forest_say_what_they_are():
    assert "Best dropped before fitting: “customer_id”" in Page(load_sample("churn")._repr_html_()).text
    assert "14 rows by 5 columns" in repr(load_sample("play_football"))
    forest = ForestClassifier(2, cutoff={"No": 0.3}).fit(*sample("play_football"))
    assert "It answers “No” from a share of 30%" in forest._repr_mimebundle_()["text/html"]


def test_a_newcomers_slips_are_told_what_to_do():
    table = load_sample("play_football")
    for slip, advice in (
        (lambda: ID3Classifier().fit(table, table.frame["Wind"]), r"read_table\(path\).frame, not a Table"),
        (lambda: ID3Classifier().fit(table.frame, "Wind"), r"pass frame\['Wind'\]"),
        (lambda: ConfusionMatrix(["a", "b"], ["a", "a"]), "from_labels"),
    ):
        with pytest.raises(InputError, match=advice):
            slip()
