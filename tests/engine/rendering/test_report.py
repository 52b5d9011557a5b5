import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, mean_absolute_error

from engine import ForestClassifier, ForestRegressor, ID3Classifier, InputError, TreeRegressor, read_table
from engine.evaluation import assess
from engine.models import Finding, Predictor
from engine.preparation import Role, Rows
from engine.reading import Table
from engine.rendering import ReportSource, report_html
from tests.engine.generated import learnable, predictor_of
from tests.engine.trees.grown import sample


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words, self.open_details = set(), set(), [], 0
        self.feed(re.sub("<style>.*?</style>", "", html, flags=re.DOTALL))
        self.text = " ".join(" ".join(self.words).split())

    def between(self, start, end):
        assert start in self.text and end in self.text
        return self.text.partition(start)[2].partition(end)[0]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))
        self.open_details += tag == "details"

    def handle_endtag(self, tag):
        self.open_details -= tag == "details"

    def handle_data(self, data):
        self.words.append(data)


def reported(models, parts, notes=(), seed=None):
    source = ReportSource("data.csv", Table(parts[-1].X), notes, seed)
    return Page(report_html(source, assess(list(map(predictor_of, models)), parts)))


def page_of(X, y, *models):
    return reported([model.fit(X, y) for model in models], [Rows(Role.TRAINING, X, pd.Series(y))])


def staff(seed, n_rows=400):
    """Overtime alone drives who leaves, and sets pay together with age."""
    random = np.random.default_rng(seed)
    cells = {"overtime": random.choice(["often", "never"], n_rows), "age": random.integers(20, 60, n_rows)}
    X = pd.DataFrame(cells | {"noise": random.normal(size=n_rows)}, [f"E{seed}-{row}" for row in range(n_rows)])
    left = np.where(random.random(n_rows) < np.where(X["overtime"] == "often", 0.8, 0.1), "yes", "no")
    return X, left, 100 * X["age"] + 1000 * (X["overtime"] == "often") + random.normal(0, 200, n_rows)


(TRAINING, LEFT, PAY), (TEST, TEST_LEFT, TEST_PAY) = staff(0), staff(1)


@pytest.fixture(scope="module")
def forest():
    return ForestClassifier(9, voting="smoothed", max_depth=2, max_features=None, random_state=0).fit(TRAINING, LEFT)


def test_the_first_page_has_the_answer_the_observed_rates_and_the_lever_in_the_users_words(forest):
    page = Page(forest.report(TEST, TEST_LEFT, rows_are="employees", outcome="left", lever="overtime=never"))
    has_left, is_often = TEST_LEFT == "yes", (TEST["overtime"] == "often").to_numpy()
    assert page.text.startswith("Which employees left")
    assert f"{has_left.sum()} of the 400 employees left" in page.between("The answer", "How far")
    trust = page.between("How far to trust it", "What matters most")
    assert f"right on {forest.score(TEST, TEST_LEFT):.1%} of 400 labelled employees" in trust
    assert f"“no” would score {1 - has_left.mean():.1%}" in trust
    drivers = page.between("What matters most", "Segments")
    assert f"often {has_left[is_often].mean():.0%} {is_often.sum()} never {has_left[~is_often].mean():.0%}" in drivers
    assert "noise" not in page.between("The answer", "Where it fails")
    before, after = (forest.predict_proba(X)[:, 1].sum() for X in (TEST, TEST.assign(overtime="never")))
    assert f"goes from {before:.0f} to {after:.0f}" in page.between("What a change would do", "Where it fails")
    assert page.text.index("Appendix") < page.text.index("Voting rules")
    assert "E1-" not in page.text
    assert page.tags.isdisjoint({"script", "link", "img"}) and page.attributes.isdisjoint({"src", "href"})


def test_it_names_the_top_of_new_rows_and_tells_their_drift_the_groups_and_a_second_model(forest):
    new, stump = staff(2)[0].eval("age = age + 25"), ID3Classifier(max_depth=0).fit(TRAINING, LEFT)
    site = pd.Series(["north"] * 200 + ["south"] * 198 + ["Ann's"] * 2, name="site")
    page = Page(forest.report(TEST, TEST_LEFT, top=3, new=new, by=site, versus=stump))
    first = new.index[np.argsort(-forest.predict_proba(new)[:, 1].round(9), kind="stable")[:3]]
    listed = page.between("The top of the list", "Where it fails")
    assert re.findall(r"E\d-\d+", listed) == first.tolist() and listed.count("overtime = often: +") == 3
    assert "changed since training: “age”" in page.between("How far to trust it", "What matters most")
    assert "age range: 20 to 59" in page.between("Whether it still holds", "Appendix")
    assert f"The other model is wrong on {1 - stump.score(TEST, TEST_LEFT):.1%}" in page.text
    assert f"north 200 {forest.score(TEST[:200], TEST_LEFT[:200]):.1%}" in page.text and "Ann's" not in page.text


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"lever": "overtim=never"}, "did you mean “overtime”"),
        ({"lever": "overtime=nver"}, "did you mean “never”"),
        ({"lever": "age>=old"}, "old"),
        ({"lever": "overtime>=3"}, "holds categories"),
        ({"new": TEST[:0]}, "no rows"),
        ({"by": [1, 2]}, "each of the 400 rows"),
        ({"top": -1}, "top must be"),
        ({"versus": "tree"}, "fitted Glasswood model"),
        ({"X": TRAINING[::-1], "y": LEFT[::-1]}, "rows that the model learned from"),
    ],
)
def test_a_mistaken_request_gets_a_sentence(forest, keywords, said):
    with pytest.raises(InputError, match=said):
        forest.report(**{"X": TEST, "y": TEST_LEFT} | keywords)


@pytest.mark.parametrize("model", [ForestRegressor(9, random_state=0), TreeRegressor(max_leaf_nodes=20)])
def test_a_numbers_report_has_its_error_and_coverage_and_no_word_of_classes(model):
    model.fit(TRAINING, PAY)
    page = Page(model.report(TEST, TEST_PAY, outcome="pay", lever="age", by="overtime", top=2))
    assert f"typically off by {mean_absolute_error(TEST_PAY, model.predict(TEST)):,.0f} on 400" in page.text
    assert f"The mean pay of the 400 rows is {TEST_PAY.mean():,.0f}" in page.text
    unsplit = reported([model], [Rows(Role.TRAINING, TRAINING, PAY)])
    for each in (page, unsplit):
        assert "Segments" in each.text and not re.findall("class|accura|share|cut-?off", each.text, re.IGNORECASE)
    if isinstance(model, ForestRegressor):
        low, high = model.predict_interval(TEST).T
        assert f"90% ranges hold {TEST_PAY.between(low, high).mean():.1%}" in page.text
        assert "90% ranges hold" in unsplit.text


def test_estimates_that_run_low_are_said_to():
    model = TreeRegressor(max_depth=4).fit(TRAINING, PAY)
    short = (TEST_PAY + 2000 - model.predict(TEST)).mean()
    assert f"run low, by {short:,.0f} on average" in Page(model.report(TEST, TEST_PAY + 2000)).text
    assert "estimates run" not in Page(model.report(TEST, TEST_PAY)).text


def test_a_model_of_bare_arrays_has_drivers_and_segments():
    X, X_test = ((each["overtime"] == "often").to_numpy(float)[:, None] for each in (TRAINING, TEST))
    page = Page(ForestClassifier(3, random_state=0).fit(X, LEFT).report(X_test, TEST_LEFT, top=1))
    assert "x0 matters most" in page.text and "Where x0 > 0.5" in page.text


def test_the_appendix_has_both_models_the_settings_the_tree_and_scikit_learns_figures():
    (X, y), (X_test, y_test) = learnable(), learnable(seed=1, n_rows=80)
    models = [ID3Classifier(max_depth=3).fit(X, y), ForestClassifier(5, random_state=41).fit(X, y)]
    parts = [Rows(Role.TRAINING, X, pd.Series(y)), Rows(Role.TEST, X_test, pd.Series(y_test))]
    page = reported(models, parts, ["A note."], seed=7)
    before, _, appendix = page.text.partition("Appendix")
    for words in ("300 training rows", "A note.", "seed 7", "random_state=41", "Voting rules", "c0 ≤ 1.5"):
        assert words in appendix
    for model, part in zip(models, (before, appendix), strict=True):
        predicted = model.predict(X_test)
        assert f"{accuracy_score(y_test, predicted):.4f}" in appendix
        counts = zip(model.classes_, confusion_matrix(y_test, predicted), strict=True)
        assert " ".join(f"{label} {' '.join(map(str, row))}" for label, row in counts) in part
    assert page.open_details == 0


def test_awkward_text_appears_as_typed(forest):
    frame = read_table(Path(__file__).parents[2] / "data" / "awkward_text.csv").frame
    X, y = frame.drop(columns="<b>bold</b>"), frame["<b>bold</b>"]
    page = page_of(X, y, ID3Classifier())
    assert all(words in page.text for words in [*X, *y])
    typed = {"title": "</title><em>", "note": "{{ 1 + 1 }} <em>", "rows_are": "<em>{0}\\1s", "outcome": "<em> {x}"}
    page = Page(forest.report(TEST.rename("<em>{}".format), TEST_LEFT, top=1, by="overtime", **typed))
    assert all(words in page.text for words in typed.values()) and "em" not in page.tags


def test_a_large_tree_and_many_classes_are_cut_down_and_say_so():
    X = pd.DataFrame({"x": np.arange(800.0)})
    page = page_of(X, np.arange(800) % 40, ID3Classifier())
    assert "not shown" in page.text and "The 30 most confused of 40 classes" in page.text
    assert page.open_details == 0


@pytest.mark.parametrize("roles", [[Role.TRAINING, Role.TEST], [Role.TRAINING], [Role.LABELLED]])
def test_a_root_with_many_branches_gives_few_segments_and_two_rows_do_not_lead(roles):
    shops = [f"s{row % 30}" for row in range(1800)] + ["tiny"] * 2
    X = pd.DataFrame({"shop": shops})
    y = pd.Series(np.where(X["shop"].isin(["s7", "s8", "s9", "tiny"]) ^ (X.index % 7 == 0), "yes", "no"))
    model, parts = ID3Classifier().fit(X, y), [Rows(role, X, y) for role in roles]
    assert model.n_leaves_ == 31 and assess([predictor_of(model)], parts).segments.routed.tree.n_leaves <= 12
    lead = re.search(r"Where shop .*?s[789]\b.*?, \d+ of (\d+) test rows", reported([model], parts).text)
    assert int(lead[1]) >= 20


def test_a_highest_segment_of_few_rows_comes_last_and_no_lesser_one_opens_in_its_place():
    X = pd.DataFrame({"size": np.repeat([1, 2, 3], [40, 40, 15])})
    model = TreeRegressor().fit(pd.concat([X, X]), 100 * pd.concat([X, X])["size"])
    page = Page(model.report(X, 100 * X["size"]))
    assert "Where" not in page.between("The answer", "How far to trust it")
    assert re.findall(r"to (\d00) \d+", page.between("Segments", "Where it fails")) == ["200", "100", "300"]


def test_segments_are_measured_on_rows_that_had_no_part_in_finding_them():
    X = TRAINING.reset_index(drop=True)
    segments = assess([predictor_of(ID3Classifier().fit(X, LEFT))], [Rows(Role.TRAINING, X, pd.Series(LEFT))]).segments
    assert segments.routed.tree.n_rows[0] == 200 == len(segments.rows.y)


def test_a_lesson_has_its_cutoff_and_its_picture_but_no_rate_from_a_few_rows():
    X, y = sample("play_football")
    page = reported([ID3Classifier(max_depth=1, cutoff={"No": 0.4}).fit(X, y)], [Rows(Role.TEST, X, y)])
    # Rain has 2 No of 5, and Sunny 3 of 5, so the cut-off flags all ten.
    for words in (
        "The tree is right on 64.3% of 14 test rows.",
        "That is no better than always answering “Yes”",
        "answers “No” from a share of 40%",
        "It flags 10 rows as “No”, and is right about 5 (50%). That finds 100% of the 5",
    ):
        assert words in page.between("How far to trust it", "What matters most")
    assert "svg" in page.tags and "Outlook" not in page.between("The answer", "How far to trust it")


def test_the_outline_follows_the_cutoff_and_counts_rows_not_weights():
    X, y = pd.DataFrame({"x": [0] * 10 + [1] * 10}), ["no"] * 16 + ["yes"] * 4
    assert "x > 0.5: yes 40% of 10 rows" in page_of(X, y, ID3Classifier(cutoff={"yes": 0.3})).text
    assert "x > 0.5: yes 40% of 10 rows" in page_of(X, y, ID3Classifier(class_weight="balanced")).text


def test_the_first_page_is_about_the_first_model_and_names_an_experiment():
    X, y = sample("play_football")
    tree, forest = ID3Classifier(), ForestClassifier(5, shuffled_share=0.4, random_state=0)
    first = [page_of(X, y, *models).text.partition("Where it fails")[0] for models in ([tree, forest], [forest, tree])]
    assert "of 14 cross-validated rows" in first[0] and "100.0%" not in first[0] and "shuffled" not in first[0]
    assert "The forest is right" in first[1] and "2 of its trees learned from shuffled labels" in first[1]


def test_the_checks_findings_are_told_and_one_that_was_not_acted_on_stands_by_the_score(forest):
    found = Finding("leak", "<i>", 0.9, "“<i>” gives the answer away.", True), Finding("groups", "id", 0.1, "Twice.")
    assessment = assess(
        [Predictor.of(forest.model_.with_provenance(findings=found))],
        [Rows(Role.TEST, TEST, pd.Series(TEST_LEFT, TEST.index))],
    )
    page = Page(report_html(ReportSource("data.csv", Table(TEST)), assessment))
    assert "“<i>” gives the answer away. To undo: Use “<i>” anyway." in page.text
    assert "Twice." in page.between("How far to trust it", "What matters most")


@pytest.mark.parametrize(("n_rows", "fewest"), [(39, 1), (40, 5), (300, 5)])
def test_only_a_small_table_has_groups_of_under_five_rows_shown(n_rows, fewest):
    sizes = list(map(int, re.findall(r"% of (\d+) rows?", page_of(*learnable(n_rows=n_rows), ID3Classifier()).text)))
    assert min(sizes) == 1 if fewest == 1 else min(sizes) >= fewest


def test_a_small_group_cannot_be_had_by_subtraction():
    X = pd.DataFrame({"town": ["Ayr"] * 30 + ["Bath"] * 20 + ["Crewe"]})
    page = page_of(X, ["no"] * 30 + ["yes"] * 21, ID3Classifier())
    text = page.between("Click a split", "Columns")
    assert "Ayr" in text and "Bath" not in text and "2 more nodes not shown" in text and "Crewe" not in page.text
