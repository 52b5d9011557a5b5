import json
import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from dashboard.state import ModelKind, Upload
from dashboard.state.page_choices import Trail
from engine import save_model
from engine.estimators.functions import as_estimator
from tests.dashboard.matrix.test_matrix import choose, click, counts, open_tab, said


def houses(n_rows=600):
    """Prices are ten times as noisy by the sea."""
    random = np.random.default_rng(0)
    size, area = random.integers(50, 200, n_rows), random.choice(["inland", "hills", "sea"], n_rows)
    price = 100_000 + 1000 * size + random.normal(size=n_rows) * np.where(area == "sea", 30_000, 3_000)
    return pd.DataFrame({"size": size, "area": area, "price": price.round()})


def as_file(table):
    return table.to_csv(index=False).encode()


@pytest.fixture
def prices(app):
    table = houses()
    app.use_file("houses.csv", as_file(table.assign(price=table["price"].map("${:,.0f}".format))))
    app.workspace.forest_controls.n_estimators.set(10)
    app.open("matrix")
    return app


def give_labels(app, table):
    app.open("matrix")
    choose(app, matrix="labels").file_uploader[0].upload("output.csv", as_file(table)).run()
    return app.settle()


def plain(at):
    return re.sub(r"[\\`*]", "", said(at))


def test_a_number_opens_with_its_error_and_never_speaks_of_classes(prices):
    dataset, forest = prices.workspace.dataset, as_estimator(prices.workspace.forest)
    rows, predicted = dataset.test, forest.predict(dataset.test.X)
    own, mean = (np.abs(rows.y - each).mean() for each in (predicted, dataset.training.y.mean()))
    assert f"Typically off by ${own:,.0f}; always answering the mean is off by ${mean:,.0f}." in plain(prices.at)
    [points] = json.loads(prices.at.get("plotly_chart")[0].proto.spec)["data"]
    assert (points["x"], points["y"]) == (rows.y.tolist(), predicted.tolist())
    for tab in [each.label for each in prices.at.tabs]:
        assert not re.search("class|accuracy|share|cut-off", said(open_tab(prices, tab)), re.IGNORECASE)

    open_tab(prices, "Ranges")
    at = choose(prices, coverage=0.8)
    covered = rows.y.between(*forest.predict_interval(rows.X, coverage=0.8).T).mean()
    assert (
        f"80% ranges hold {covered:.1%}" in plain(at) and at.dataframe[0].value["Measured"]["80%"] == f"{covered:.1%}"
    )
    assert "A single tree gives no ranges" in said(choose(prices, matrix="tree"))


def test_the_worst_miss_leads_to_a_tree_its_path_and_a_gain_table(prices):
    rows, forest = prices.workspace.dataset.test, as_estimator(prices.workspace.forest)
    misses = np.abs(rows.y - forest.predict(rows.X)).to_numpy()
    at, worst = open_tab(prices, "Worst misses"), int(misses.argmax())
    assert at.dataframe[0].value.index.tolist() == rows.numbers[np.argsort(-misses, kind="stable")].tolist()
    assert f"${misses.max():,.0f} too" in plain(choose(prices, **{"trail row": worst}))
    assert f"leaf {forest.estimators_[3].apply(rows.X)[worst]}," in said(choose(prices, **{"trail ballot": 3}))
    assert any("✓ chosen" in each.value for each in choose(prices, **{"trail node": 0}).html)


def test_a_group_and_a_weak_spot_lead_to_their_own_rows(prices):
    rows, forest = prices.workspace.dataset.test, as_estimator(prices.workspace.forest)
    by_the_sea = (rows.y - forest.predict(rows.X)).abs()[rows.X["area"] == "sea"]
    assert "where area is sea" in plain(open_tab(prices, "By group"))
    at = choose(prices, **{"open group": prices.at.get_by_key("open group").options.index("sea")})
    assert f"Typically off by ${by_the_sea.mean():,.0f}" in plain(at)
    assert set(at.dataframe[0].value.index) == set(by_the_sea.index + 1)
    click(prices, "Forest")
    open_tab(prices, "Weak spots")
    assert set(click(prices, "See them").dataframe[0].value["area"]) == {"sea"}


def test_an_opened_model_is_compared_with_the_current_one_from_either_side(prices):
    workspace = prices.workspace
    rows, tree = workspace.dataset.test, as_estimator(workspace.tree)
    save_model(tree, saved := BytesIO())
    workspace.open_model(Upload("old.glasswood", saved.getvalue()))
    workspace.model_kind.set(ModelKind.FOREST)
    prices.open("matrix")
    page = plain(choose(prices, versus="opened"))
    assert f"Opened model: typically off by ${np.abs(rows.y - tree.predict(rows.X)).mean():,.0f}" in page
    assert "chance (p" in page and f"trained on a table with {len(rows.y)} of these rows" in page
    view, _ = workspace.matrix.trail.value
    workspace.matrix.trail.set((view, Trail(side=1, row=0)))
    assert f"leaf {tree.apply(rows.X)[0]}," in said(prices.open("matrix"))
    workspace.matrix.trail.set((view, Trail(side=1, cell=(3, 3))))
    assert prices.open("matrix").get_by_key("back-0").label == "Opened model"

    learned = houses().loc[workspace.dataset.training.y.index[:7]]
    choose(prices, matrix="opened").file_uploader[0].upload(
        "new.csv", as_file(pd.concat([learned, learned.assign(size=1)]))
    ).run()
    assert "The forest was trained on a table with 7 of these rows" in plain(choose(prices, versus="forest"))


def test_a_files_scores_open_the_cutoff_the_curves_and_the_groups(app):
    random = np.random.default_rng(0)
    site, is_bad = random.choice(["north", "south"], 600), random.random(600) < 0.3
    score = (0.3 * is_bad + 0.3 * (site == "north") + 0.4 * random.random(600)).round(6)
    at = give_labels(app, pd.DataFrame({"site": site, "actual": np.where(is_bad, "bad", "good"), "score": score}))
    assert counts(at) == metrics.confusion_matrix(~is_bad, score <= 0.5).ravel().tolist()
    assert f"area {metrics.roc_auc_score(is_bad, score):.4f}" in said(open_tab(app, "Curves"))
    open_tab(app, "Cut-off")
    choose(app, set_by="capacity", act_on=100)
    assert sum(counts(click(app, "Use "))[::2]) == 100
    assert "beyond chance is in" in said(open_tab(app, "By group"))
    at = choose(app, **{"open group": at.get_by_key("open group").options.index("north")})
    is_flagged, in_north = score >= np.sort(score)[-100], site == "north"
    assert counts(at) == metrics.confusion_matrix(~is_bad[in_north], ~is_flagged[in_north]).ravel().tolist()


def test_a_file_of_many_estimates_is_a_heatmap_that_holds_every_row(app):
    table = houses(2000).rename(columns={"price": "actual"})
    at = give_labels(app, table.assign(predicted=100_000 + 1000 * table["size"]))
    assert f"Typically off by {(table['actual'] - 100_000 - 1000 * table['size']).abs().mean():,.0f};" in plain(at)
    cells, overlay = json.loads(at.get("plotly_chart")[0].proto.spec)["data"]
    assert cells["type"] == "heatmap"
    assert sum(int(re.search(r"<b>(\d+)", each)[1]) for each in overlay["hovertext"]) == 2000
    assert "The first 200 of 2,000 rows" in plain(open_tab(app, "Worst misses"))


def test_a_capacity_flags_as_many_under_any_rule(app):
    table = houses(1000).assign(floor=np.arange(1000) % 97)
    table["label"] = np.where(table.pop("price") > 250_000, "dear", "cheap")
    app.use_file("sold.csv", as_file(table)).workspace.forest_controls.n_estimators.set(10)
    app.open("matrix")
    open_tab(app, "Cut-off")
    choose(app, set_by="capacity", act_on=50)
    click(app, "Use ")
    for change in ({"voting": "smoothed"}, {"voting": "majority"}, {"matrix": "tree"}):
        at = choose(app, **change)
        n_flagged = sum(counts(at)[1::2])
        assert f"That flags **{n_flagged}** of" in said(at)
        assert n_flagged == 50
