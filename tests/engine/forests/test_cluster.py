"""A forest grown on a Dask cluster of two processes on this machine."""

import dask
import joblib
import numpy as np
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from dashboard.cli import main
from engine import ForestClassifier, ForestRegressor
from engine.trees.training import Training
from tests.engine.generated import learnable, measurable

X, y = learnable(0, 3000)


def assert_same(forest, local):
    for theirs, ours in zip(forest.estimators_, local.estimators_, strict=True):
        assert all(
            np.array_equal(a, b)
            for a, b in zip(theirs.tree_.flat.arrays.values(), ours.tree_.flat.arrays.values(), strict=True)
        )
    assert (forest.predict_proba(X, voting="entropy") == local.predict_proba(X, voting="entropy")).all()


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster


def test_the_command_line_saves_the_same_file_from_a_cluster(cluster, tmp_path):
    def saved(*options):
        arguments = ["train", tmp_path / "rows.csv", "--target", "y", "--trees", 8, "--out", tmp_path / "out", *options]
        assert CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False).exit_code == 0
        return (tmp_path / "out").read_bytes()

    X.assign(y=y).to_csv(tmp_path / "rows.csv", index=False)
    n_tasks = cluster.scheduler.n_tasks
    assert saved("--scheduler", cluster.scheduler_address) == saved()
    assert cluster.scheduler.n_tasks > n_tasks


def test_a_regression_forest_and_its_correction_are_the_local_ones(cluster):
    rows, values = measurable()
    local = ForestRegressor(20, random_state=0).fit(rows, values)
    n_tasks = cluster.scheduler.n_tasks
    with Client(cluster), joblib.parallel_config(backend="dask"):
        forest = ForestRegressor(20, random_state=0).fit(rows, values)
    assert cluster.scheduler.n_tasks > n_tasks
    assert (forest.predict_interval(rows) == local.predict_interval(rows)).all()


def test_the_forest_is_the_local_one_even_if_a_worker_stops(cluster, monkeypatch):
    local = ForestClassifier(60, random_state=0).fit(X, y)
    sent = []
    monkeypatch.setattr(Training, "__getstate__", lambda table: sent.append(1) or vars(table), raising=False)
    with Client(cluster) as client, joblib.parallel_config(backend="dask"):
        assert_same(ForestClassifier(60, random_state=0).fit(X, y), local)
        assert len(sent) == 1  # to the scheduler, which hands it to each worker
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert not any(
            "glasswood" in str(names) for names in client.run(lambda dask_worker: [*dask_worker.plugins]).values()
        )

        def stop_a_worker(done, total):
            if done == 3:
                cluster.sync(cluster.workers.pop(0).close, timeout=5)

        # The scheduler may ask the stopped worker for a result, and would keep trying for 30 s.
        with dask.config.set({"distributed.comm.timeouts.connect": "5s"}):
            assert_same(ForestClassifier(60, random_state=0).fit(X, y, progress=stop_a_worker), local)
        assert len(client.nthreads()) == 1


def test_one_worker_of_one_thread_grows_the_same_forest():
    options = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(host="127.0.0.1", protocol="tcp", **options) as lone,
        Client(lone),
        joblib.parallel_config("dask"),
    ):
        forest = ForestClassifier(4, random_state=0).fit(X, y)
    assert_same(forest, ForestClassifier(4, random_state=0).fit(X, y))


def test_a_pool_of_processes_grows_the_same_forest_and_reports_its_progress():
    local, reports = ForestClassifier(20, random_state=0).fit(X, y), []
    with joblib.parallel_config("multiprocessing"):
        forest = ForestClassifier(20, n_jobs=2, random_state=0).fit(
            X, y, progress=lambda *report: reports.append(report)
        )
    assert_same(forest, local)
    assert reports == [(done + 1, 20) for done in range(20)]
