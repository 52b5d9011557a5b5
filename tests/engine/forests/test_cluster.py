"""A forest grown on a Dask cluster of two processes on this machine."""

import joblib
import numpy as np
from distributed import Client, LocalCluster

from engine import ForestClassifier
from engine.trees.training import Training
from tests.engine.generated import learnable

X, y = learnable(0, 3000)


def assert_same(forest, local):
    for theirs, ours in zip(forest.estimators_, local.estimators_, strict=True):
        assert all(np.array_equal(a, b) for a, b in zip(theirs.tree_.flat, ours.tree_.flat, strict=True))
    assert (forest.predict_proba(X, voting="entropy") == local.predict_proba(X, voting="entropy")).all()


def test_the_forest_is_the_local_one_even_if_a_worker_stops(monkeypatch):
    local = ForestClassifier(60, random_state=0).fit(X, y)
    sent = []
    monkeypatch.setattr(Training, "__getstate__", lambda table: sent.append(1) or vars(table), raising=False)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        assert_same(ForestClassifier(60, random_state=0).fit(X, y), local)
        assert len(sent) == 1  # to the scheduler, which hands it to each worker
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert not any(
            "glasswood" in str(names) for names in client.run(lambda dask_worker: [*dask_worker.plugins]).values()
        )

        def stop_a_worker(done, total):
            if done == 3:
                cluster.sync(cluster.workers.pop(0).close, timeout=5)

        assert_same(ForestClassifier(60, random_state=0).fit(X, y, progress=stop_a_worker), local)
        assert len(client.nthreads()) == 1
