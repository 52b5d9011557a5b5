import re
import threading

import pytest

from dashboard.state import Data, ForestSettings, Workspace, forest_work
from dashboard.state.jobs import Job
from engine import ForestClassifier, InputError
from engine.evaluation import cross_validate

LIMIT = 10**6


@pytest.fixture
def workspace(monkeypatch):
    monkeypatch.setattr(forest_work, "MAX_BYTES", LIMIT)
    return Workspace(Data.from_sample("digits"))


def size_of_trees(forest):
    return sum(tree.tree_.nbytes for tree in forest.estimators_)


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

    before = sum(workspace.sizes.values())
    job = workspace.jobs["forest"] = Job(Paused(ForestSettings(n_estimators=20), workspace.dataset.training, None), ())
    assert halfway.wait(60)
    counted = sum(workspace.sizes.values()) - before
    go_on.set()
    assert job.wait(60)
    assert counted == pytest.approx(size_of_trees(job.result) / 2, rel=0.15)


def test_work_that_grows_forest_after_forest_counts_the_one_that_it_holds(workspace):
    rows, sizes, counted = workspace.dataset.training, [], []

    def grow(progress, on_tree):
        def watch(tree):
            sizes.append(tree.nbytes)
            on_tree(tree)

        return cross_validate(ForestClassifier(2, max_depth=3), rows.X, rows.y, 1, 0, progress, watch)

    work = forest_work.GrowingWork(grow, 2)
    work(lambda *_: counted.append(work.nbytes))
    assert counted == [sum(sizes[place - place % 2 : place + 1]) for place in range(10)]


def test_a_large_forest_is_scored_as_its_trees_arrive(workspace, monkeypatch):
    monkeypatch.setattr(forest_work, "LEAST_PREVIEWED", 1)
    workspace.forest_settings = ForestSettings(n_estimators=3)
    work, seen, test = workspace.forest_work(), [], workspace.dataset.test
    forest = work(lambda *_: seen.append(work.preview.accuracies[-1]))
    assert (seen[0], seen[2]) == (forest.estimators_[0].score(test.X, test.y), forest.score(test.X, test.y))
