import re
import threading
from functools import partial

import pytest

from dashboard.state import Data, ForestSettings, Workspace, forest_work
from dashboard.state.jobs import Job
from engine import InputError
from engine.estimators.functions import as_estimator
from engine.evaluation import cross_validate
from engine.models import ForestOptions, Predictor, fit_forest
from engine.preparation import train_forest

LIMIT = 10**6


@pytest.fixture
def workspace(monkeypatch):
    monkeypatch.setattr(forest_work, "MAX_BYTES", LIMIT)
    return Workspace(Data.from_sample("digits"))


def test_a_forest_too_big_is_refused_before_it_grows_and_the_advice_works(workspace):
    workspace.forest_settings = ForestSettings(n_estimators=5000)
    with pytest.raises(InputError, match="5,000 trees would take more than") as refusal:
        workspace.forest_work()(lambda *_: pytest.fail("it began to grow"))
    most = int(re.search(r"at most (\d+)", str(refusal.value))[1])

    workspace.forest_settings = ForestSettings(n_estimators=most)
    assert workspace.forest_work()(lambda *_: None).nbytes == pytest.approx(LIMIT, rel=0.15)
    workspace.forest_settings = ForestSettings(n_estimators=2 * most, max_depth=3)
    assert workspace.forest_work()(lambda *_: None).nbytes < LIMIT


def test_a_forest_counts_towards_its_workspace_while_it_grows(workspace):
    halfway, go_on = threading.Event(), threading.Event()

    class Paused(forest_work.GrowingWork):
        def _take(self, tree):
            super()._take(tree)
            if self._n_grown == 11:  # ten have been reported
                halfway.set()
                go_on.wait(60)

    before = sum(workspace.sizes.values())
    job = workspace.jobs["forest"] = Job(
        Paused(partial(train_forest, workspace.dataset, ForestOptions(n_estimators=20)), 20), ()
    )
    assert halfway.wait(60)
    counted = sum(workspace.sizes.values()) - before
    go_on.set()
    assert job.wait(60)
    assert counted == pytest.approx(job.result.nbytes / 2, rel=0.15)


def test_work_that_grows_forest_after_forest_counts_the_one_that_it_holds(workspace):
    rows, sizes, counted = workspace.dataset.training, [], []

    def grow(progress, on_tree):
        def watch(tree):
            sizes.append(tree.nbytes)
            on_tree(tree)

        return cross_validate(
            Predictor.of(fit_forest(rows.X, rows.y, ForestOptions(n_estimators=2, max_depth=3))),
            rows.X,
            rows.y,
            1,
            0,
            progress,
            watch,
        )

    work = forest_work.GrowingWork(grow, 2)
    work(lambda *_: counted.append(work.nbytes))
    assert counted == [sum(sizes[index - index % 2 : index + 1]) for index in range(10)]


def test_a_large_forest_is_scored_as_its_trees_arrive(workspace, monkeypatch):
    monkeypatch.setattr(forest_work, "LEAST_PREVIEWED", 1)
    workspace.forest_settings = ForestSettings(n_estimators=3)
    work, seen, test = workspace.forest_work(), [], workspace.dataset.test
    forest = as_estimator(work(lambda *_: seen.append(work.preview.scores[-1])))
    assert (seen[0], seen[2]) == (forest.estimators_[0].score(test.X, test.y), forest.score(test.X, test.y))
