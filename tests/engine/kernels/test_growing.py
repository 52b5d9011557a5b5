"""The growing kernel returns to Python after a bounded amount of work, so that Ctrl+C can stop a large tree."""

import numpy as np

from engine import ID3Classifier
from engine.kernels import growing


def test_no_call_does_more_than_its_share_of_work_and_the_tree_is_whole(monkeypatch):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30_000, 20)), random.integers(2, size=30_000)
    grow, work_done = growing.grow, [0]

    def counting_work(*arguments):
        is_finished, tree = grow(*arguments), arguments[-1]
        nodes = tree.summaries[: tree.cursor["n_nodes"][0]]
        work_done.append(int(nodes["n_rows"][nodes["n_children"] > 0].sum()) * 20 * 2)
        return is_finished

    monkeypatch.setattr(growing, "grow", counting_work)
    model = ID3Classifier().fit(X, y)
    most = growing.WORK_PER_CALL + X.size * 2  # a call finishes the node that it has begun
    assert work_done[-1] > 5 * most
    assert np.diff(work_done).max() <= most
    assert model.score(X, y) == 1
