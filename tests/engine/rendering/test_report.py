import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix

from engine import ForestClassifier, ID3Classifier, read_table
from engine.evaluation import assess
from engine.models import Finding, Predictor
from engine.preparation import Role, Rows
from engine.rendering import ReportSource
from engine.rendering.report import report_html
from tests.engine.generated import learnable, predictor_of
from tests.engine.trees.grown import sample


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
    return reported([model.fit(X, y) for model in models], [Rows(Role.TRAINING, X, pd.Series(y))])


def reported(models, parts, notes=(), seed=None):
    assessment = assess(list(map(predictor_of, models)), parts)
    return Page(report_html(ReportSource("data.csv", "y", notes, seed), assessment))


def test_it_has_the_data_the_settings_the_tree_the_voting_and_scikit_learns_figures():
    (X, y), (X_test, y_test) = learnable(), learnable(seed=1, n_rows=80)
    models = [ID3Classifier(max_depth=3).fit(X, y), ForestClassifier(5, random_state=41).fit(X, y)]
    parts = [Rows(Role.TRAINING, X, pd.Series(y)), Rows(Role.TEST, X_test, pd.Series(y_test))]
    page = reported(models, parts, ["A note."], seed=7)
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


def test_it_opens_with_findings_the_top_segments_and_a_picture():
    X, y = sample("play_football")
    page = reported([ID3Classifier(max_depth=1, cutoff={"No": 0.4}).fit(X, y)], [Rows(Role.TEST, X, y)])
    # Rain has 2 No of 5, and Sunny 3 of 5, so the cut-off flags all ten.
    for words in (
        "The tree is right on 64.3% of 14 test rows.",
        "That is no better than always answering “Yes”",
        "answers “No” from a share of 40%",
        "It flags 10 rows as “No”, and is right about 5 (50%). That finds 100% of the 5",
        "Outlook (“Sunny” raises it, “Overcast” lowers it) matters most",
        "Outlook = Sunny 5 60% 1.7 Outlook = Rain 5 40% 1.1",
    ):
        assert page.text.index(words) < page.text.index("Kappa")
    assert "svg" in page.tags


def test_a_root_with_many_branches_still_gives_segments():
    X = pd.DataFrame({"shop": [f"s{row % 15}" for row in range(150)]})
    y = np.where(X["shop"] == "s7", "yes", "no")
    assert "shop = s7 10 100% 15.0" in page_of(X, y, ID3Classifier()).text


def test_the_outline_follows_the_cutoff_and_counts_rows_not_weights():
    X, y = pd.DataFrame({"x": [0] * 10 + [1] * 10}), ["no"] * 16 + ["yes"] * 4
    assert "x > 0.5: yes 40% of 10 rows" in page_of(X, y, ID3Classifier(cutoff={"yes": 0.3})).text
    assert "x > 0.5: yes 40% of 10 rows" in page_of(X, y, ID3Classifier(class_weight="balanced")).text


def test_a_large_tree_is_summed_up_by_a_small_one_that_can_split_its_largest_group():
    rows = np.arange(1200)
    X = pd.DataFrame({"member": rows < 800, "shop": [f"s{row % 20:02}" for row in rows], "age": rows % 7})
    X.loc[~X["member"], "shop"] = "s00"
    y = pd.Series(np.where(rows % 20 == 5, "yes", "no")).where(X["member"], "other")
    model = ID3Classifier().fit(X, y)
    assert model.n_leaves_ == 21
    page = reported([model], [Rows(Role.TRAINING, X, y)])
    assert "shop = s05 40 100% 30.0" in page.text and "The tree has 21 leaves, so this is a smaller one" in page.text
    # Other rows than it learned from must not grow anything, or they would be scoring their own tree.
    page = reported([model], [Rows(Role.TEST, X, y)])
    assert "The tree, cut back from 21 leaves to 2" in page.text


def test_the_findings_are_about_the_first_model_and_name_an_experiment():
    X, y = sample("play_football")
    tree, forest = ID3Classifier(), ForestClassifier(5, shuffled_share=0.4, random_state=0)
    findings = [
        page_of(X, y, *models).text.partition("These describe")[0] for models in ([tree, forest], [forest, tree])
    ]
    assert "of 14 cross-validated rows" in findings[0] and "100.0%" not in findings[0] and "shuffled" not in findings[0]
    assert "The forest is right" in findings[1] and "2 of its trees learned from shuffled labels" in findings[1]


def test_drivers_are_those_shown_to_help_and_the_checks_findings_are_told():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"noise": random.normal(size=600), "plan": random.choice(["monthly", "yearly"], 600)})
    y = pd.Series(np.where(random.random(600) < np.where(X["plan"] == "monthly", 0.8, 0.2), "yes", "no"))
    model = ID3Classifier(max_depth=1).fit(X[:300], y[:300]).model_
    model = model.with_provenance(findings=(Finding("leak", "<i>", 0.9, "“<i>” gives the answer away.", True),))
    assessment = assess([Predictor.of(model)], [Rows(Role.TEST, X[300:], y[300:])])
    page = Page(report_html(ReportSource("data.csv", "y", []), assessment))
    assert "plan (“monthly” raises it, “yearly” lowers it) matters most." in page.text
    assert page.text.index("95% interval plan") < page.text.index("Not shown to help noise")
    assert "“<i>” gives the answer away. To undo: Use “<i>” anyway." in page.text and "Top tenth lift" in page.text


@pytest.mark.parametrize(
    ("model", "n_rows", "roles", "fewest"),
    [
        (ID3Classifier(), 39, [Role.TRAINING], 1),
        (ID3Classifier(), 40, [Role.TRAINING], 5),
        (ID3Classifier(), 300, [Role.TRAINING, Role.TEST], 5),
        (ID3Classifier(), 300, [Role.TEST], 5),
        (ForestClassifier(3, random_state=0), 300, [Role.TEST], 15),
    ],
)
def test_only_a_small_table_has_groups_of_under_five_rows_shown(model, n_rows, roles, fewest):
    (X, y), (X_test, y_test) = learnable(n_rows=n_rows), learnable(seed=1, n_rows=120)
    rows = {Role.TRAINING: (X, pd.Series(y)), Role.TEST: (X_test, pd.Series(y_test))}
    assessment = assess([predictor_of(model.fit(X, y))], [Rows(role, *rows[role]) for role in roles])
    html = report_html(ReportSource("data.csv", "y", []), assessment)
    in_outline, in_picture = re.findall(r"% of (\d+) rows?[;<]", html), re.findall(r">(\d+) rows?<", html)
    in_segments = re.findall(r"</th><td>(\d+)</td>\s+<td><b>\d+%", html)
    if fewest == 1:
        assert "1" in in_outline
    else:
        assert in_outline and in_picture and min(map(int, in_outline + in_picture)) >= fewest
        assert all(int(each) >= 5 for each in in_segments) and (in_segments or n_rows == 40)


def test_a_small_group_cannot_be_had_by_subtraction():
    X = pd.DataFrame({"town": ["Ayr"] * 30 + ["Bath"] * 20 + ["Crewe"]})
    text = page_of(X, ["no"] * 30 + ["yes"] * 21, ID3Classifier()).text.partition("Click a split")[2]
    assert "Ayr" in text and "Bath" not in text and "Crewe" not in text and "2 more nodes not shown" in text
