import re
import threading

import pytest

from dashboard.state import Data, ForestSettings, Workspace, forest_work
from dashboard.state.job import Job
from dashboard.state.memory import footprint
from engine import InputError

LIMIT = 10**6


@pytest.fixture
def workspace(monkeypatch):
    monkeypatch.setattr(forest_work, "MAX_BYTES", LIMIT)
    return Workspace(Data.from_sample("digits"))


def size_of_trees(forest):
    return footprint([tree.tree_.flat for tree in forest.estimators_])


def test_a_forest_too_big_is_refused_before_it_grows_and_the_advice_works(workspace):
    workspace.forest_settings = ForestSettings(n_estimators=5000)
    with pytest.raises(InputError, match="5,000 trees would take more than") as refusal:
        workspace.forest_work()(lambda *_: pytest.fail("it began to grow"))
    most = int(re.search(r"at most (\d+)", str(refusal.value))[1])

    workspace.forest_settings = ForestSettings(n_estimators=most)
    assert size_of_trees(workspace.forest_work()(lambda *_: None)) == pytest.approx(LIMIT, rel=0.15)
    workspace.forest_settings = ForestSettings(n_estimators=2 * most, max_depth=3)
    assert size_of_trees(workspace.forest_work()(lambda *_: None)) < LIMIT


def test_a_forest_counts_towards_its_workspace_while_it_grows(workspace):
    halfway, go_on = threading.Event(), threading.Event()

    class Paused(forest_work.ForestWork):
        def __call__(self, progress):
            def report(done, total):
                progress(done, total)
                if done == total // 2:
                    halfway.set()
                    go_on.wait(60)

            return super().__call__(report)

    before = workspace.derived_bytes
    job = workspace.jobs["forest"] = Job(Paused(ForestSettings(n_estimators=20), workspace.dataset.training, None), ())
    assert halfway.wait(60)
    counted = workspace.derived_bytes - before
    go_on.set()
    assert job.wait(60)
    assert counted == pytest.approx(size_of_trees(job.result) / 2, rel=0.15)
