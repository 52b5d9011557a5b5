"""The growing kernel returns to Python after a bounded amount of work, so that Ctrl+C can stop a large tree."""

import numpy as np
import pytest

from engine import ForestClassifier, ID3Classifier
from engine.kernels import choosing, growing, interpreter, layout
from tests.engine.generated import learnable
from tests.engine.kernels.test_interpreter import answers, interpreted


@pytest.fixture
def calls(monkeypatch):
    """Gains an item for each call of the kernel."""
    grow, calls = growing.grow, []
    monkeypatch.setattr(growing, "grow", lambda *arguments: calls.append(1) or grow(*arguments))
    return calls


@pytest.mark.parametrize(("n_classes", "max_depth"), [(2, None), (40, 1)], ids=["many nodes", "one large node"])
def test_the_kernel_returns_as_often_as_its_work_requires(calls, n_classes, max_depth):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30_000, 20)), random.integers(n_classes, size=30_000)
    tree = ID3Classifier(max_depth=max_depth).fit(X, y).tree_
    work = int(tree.n_rows[~tree.leaves].sum()) * 20 * n_classes
    most_in_a_call = layout.WORK_PER_CALL + len(X) * n_classes  # a call finishes the column that it has begun
    assert len(calls) >= work / most_in_a_call > 4


@pytest.mark.parametrize(
    "model",
    [ID3Classifier(criterion="gain_ratio"), ID3Classifier(), ForestClassifier(2, random_state=0, n_jobs=1)],
    ids=["ratio", "tree", "forest"],
)
def test_pausing_after_every_column_changes_no_tree(calls, monkeypatch, model):
    X, y = learnable(n_rows=50)
    expected, n_unpaused = answers(model, X, y), len(calls)
    monkeypatch.setattr(choosing, "WORK_PER_CALL", 0)  # compiled code has the constant built in, so interpret
    monkeypatch.setattr(interpreter, "in_python", interpreter.in_python.__wrapped__)
    with interpreted():
        assert answers(model, X, y) == expected
    assert len(calls) > 10 * n_unpaused
