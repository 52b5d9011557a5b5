"""A Gini ratio, added to the registry of criteria alone, is followed everywhere."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine import ID3Classifier, load_model
from engine.criteria import CRITERIA, GINI, Criterion
from engine.explaining import Explainer
from engine.rendering import node_sentence, table_notes
from engine.rendering.arithmetic import candidate_lines
from engine.rendering.worksheet import make_worksheet, to_html
from tests.engine import oracle
from tests.engine.generated import KINDS, make_table
from tests.engine.rendering.test_arithmetic import evaluate
from tests.engine.trees.grown import sample

GINI_RATIO = Criterion("gini_ratio", "Gini ratio", GINI, "has a Gini ratio of {}", "find each ratio.", is_ratio=True)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(CRITERIA, GINI_RATIO.name, GINI_RATIO)


def ratio(split):
    return split.gain(oracle.gini) / oracle.gini(split.sizes)


def naive_choice(X, y):
    """Return each column's best split by Gini gain, and the best ratio among those with at least the mean gain."""
    rows = [(cells, label, 1) for cells, label in zip(X.to_numpy().tolist(), y, strict=True)]
    splits = oracle.Oracle([X[name].dtype.kind == "f" for name in X], "gini").candidates(rows, range(X.shape[1]))
    mean = np.mean([split.gain(oracle.gini) for split in splits])
    return splits, oracle.first_best([split for split in splits if split.gain(oracle.gini) >= mean - 1e-12], ratio)


@pytest.mark.parametrize("seed", range(30))
def test_the_model_and_its_gain_table_pick_the_naive_winner(seed):
    X, y = make_table(seed, 40, KINDS[:3] * 2, 3)
    splits, winner = naive_choice(X, y)
    model = ID3Classifier(criterion="gini_ratio").fit(X, y)
    assert model.nodes()["feature"][0] == X.columns[winner.column]
    assert model.gain_table(X, y)["gini_ratio"].tolist() == pytest.approx([ratio(split) for split in splits])

    explainer = Explainer(model.tree_, X, y)
    for gains in map(explainer.explain, np.flatnonzero(~model.tree_.leaves)):
        assert gains.chosen is gains.best[0] and gains.chosen in gains.eligible
        assert gains.chosen.ratio == pytest.approx(max(each.ratio for each in gains.eligible))
    unsplit = ID3Classifier(criterion="gini_ratio", max_depth=0).fit(X, y)
    assert Explainer(unsplit.tree_, X, y).explain(0).best[0].feature == X.columns[winner.column]


def test_the_arithmetic_the_narration_and_the_worksheet_follow_it():
    """Outlook's Gini gain is 0.1163, and its branches of 4, 5 and 5 rows have a Gini impurity of 130/196."""
    X, y = sample("play_football")
    explainer = Explainer(ID3Classifier(criterion="gini_ratio").fit(X, y).tree_, X, y)
    root = explainer.explain(0)
    lines = candidate_lines(root, root.candidate("Outlook"))[-3:]
    assert [line.label for line in lines] == ["Gain", "Split Gini", "Gini ratio"]
    for line, expected in zip(lines, (0.1163, 130 / 196, 0.1754), strict=True):
        assert evaluate(line) == pytest.approx((expected, expected), abs=2e-4)

    # Humidity gains 0.0918 and splits the rows in half. By the gain ratio in bits, Outlook would win.
    assert node_sentence(explainer.tree, root).startswith("Humidity has a Gini ratio of 0.1837, the highest")
    assert table_notes(explainer.tree, root) == ["A column is barred if it gains less than the mean, 0.0644."]
    sheet = make_worksheet(explainer, X, "Football", "Play")
    assert sheet.headings == ["Gain", "Split Gini", "Gini ratio"] and sheet.task.endswith("find each ratio.")
    [best] = [row for row in sheet.questions[0].workings if row.verdict == "best"]
    assert (best.name, best.figures) == ("Humidity", ["0.0918", "0.5000", "0.1837"])
    assert "bits" not in to_html(sheet) and "log" not in to_html(sheet)


def test_it_reaches_the_flags_and_the_model_file(tmp_path):
    """Flags are listed when the command is imported, so it runs in a new process."""
    X, y = sample("play_football")
    X.assign(play=y).to_csv(tmp_path / "rows.csv", index=False)
    program = (
        "from engine.criteria import CRITERIA, GINI, Criterion\n"
        "CRITERIA['gini_ratio'] = Criterion('gini_ratio', 'Gini ratio', GINI, '{}', '', is_ratio=True)\n"
        "from dashboard.cli import main; main()"
    )
    flags = "train rows.csv --target play --model tree --criterion gini_ratio --out tree"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "-c", program, *flags.split()], cwd=tmp_path, env=environment, check=True)
    loaded = load_model(tmp_path / "tree")
    assert (loaded.criterion, loaded.nodes()["feature"][0]) == ("gini_ratio", "Humidity")
