from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, confusion_matrix

from engine import ForestClassifier, ID3Classifier, read_table
from engine.preparation import Rows
from engine.rendering.report import Source, report_html
from tests.engine.generated import learnable


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words, self.open_details = set(), set(), [], 0
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))
        self.open_details += tag == "details"

    def handle_endtag(self, tag):
        self.open_details -= tag == "details"

    def handle_data(self, data):
        self.words.append(data)


def page_of(X, y, *models):
    source = Source("data.csv", "y", [Rows("training", X, pd.Series(y))], [])
    return Page(report_html(source, [model.fit(X, y) for model in models]))


def test_it_has_the_data_the_settings_the_tree_the_voting_and_scikit_learns_figures():
    (X, y), (X_test, y_test) = learnable(), learnable(seed=1, n_rows=80)
    models = [ID3Classifier(max_depth=3).fit(X, y), ForestClassifier(5, random_state=41).fit(X, y)]
    parts = [Rows("training", X, pd.Series(y)), Rows("test", X_test, pd.Series(y_test))]
    page = Page(report_html(Source("data.csv", "level", parts, ["A note."], seed=7), models))
    for words in ("80 test rows", "All 300 80", "A note.", "seed 7", "random_state=41", "Voting rules", "c0 ≤ 1.5"):
        assert words in page.text
    for model in models:
        predicted = model.predict(X_test)
        assert f"{accuracy_score(y_test, predicted):.4f}" in page.text
        counts = zip(model.classes_, confusion_matrix(y_test, predicted), strict=True)
        assert " ".join(f"{label} {' '.join(map(str, row))}" for label, row in counts) in page.text
    assert page.open_details == 0
    assert page.tags.isdisjoint({"script", "link", "img"}) and page.attributes.isdisjoint({"src", "href"})


def test_awkward_text_appears_as_typed():
    frame = read_table(Path(__file__).parents[2] / "data" / "awkward_text.csv").frame
    X, y = frame.drop(columns="<b>bold</b>"), frame["<b>bold</b>"]
    page = page_of(X, y, ID3Classifier())
    assert all(words in page.text for words in [*X, *y])
    assert "i" not in page.tags


def test_a_large_tree_and_many_classes_are_cut_down_and_say_so():
    X = pd.DataFrame({"x": np.arange(800.0)})
    page = page_of(X, np.arange(800) % 40, ID3Classifier())
    assert "not shown" in page.text and "The 30 most confused of 40 classes" in page.text
    assert page.open_details == 0
