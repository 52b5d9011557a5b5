"""What a notebook is given to show."""

import re
from base64 import b64decode

from engine import ConfusionMatrix, ForestClassifier, ID3Classifier, compare_voting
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
    assert "<i>a</i> 3 1 b 0 4" in page.text and "87.5%" in page.text
    assert "table" in page.tags and "i" not in page.tags
    X, y = learnable()
    comparison = compare_voting(ForestClassifier(5, random_state=0).fit(X, y), X, y)
    text = Page(comparison._repr_html_()).text
    assert comparison.verdict in text and f"majority {comparison.scores['accuracy'].iloc[0]:.4f}" in text
