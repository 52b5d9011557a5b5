import os
import stat
import threading
import time

import pytest

from dashboard.state import Data, Upload, Workspace, saving
from dashboard.state.jobs import Job
from dashboard.state.keep_folder import KEEP_DAYS, KeepFolder
from dashboard.state.store import IDLE_HOURS, Store
from engine import InputError

MB = 10**6


def visitor(uploaded=0):
    workspace = Workspace(Data.from_sample("xor"))
    if uploaded:
        workspace.matrix.labels_file.set(Upload("labels.csv", os.urandom(uploaded)))
    return workspace


def still_there(store, ids):
    store.sweep()
    return [store.find(each) is not None for each in ids]


def test_a_workspace_expires_only_when_left_idle():
    hours = [0]
    store = Store(clock=lambda: hours[0] * 3600)
    ids = [store.add(visitor()), store.add(visitor())]
    hours[0] = IDLE_HOURS - 1
    store.find(ids[0])
    hours[0] = IDLE_HOURS + 1
    assert still_there(store, ids) == [True, False]


def test_a_full_store_drops_the_heavy_work_idle_for_longest_and_lets_go_of_it():
    store, workspaces = Store(25 * MB, most=10), [visitor(size) for size in (0, 10 * MB, 10 * MB, 10 * MB)]
    assert still_there(store, [store.add(each) for each in workspaces]) == [True, False, True, True]
    assert not workspaces[1].project.files


def test_too_many_visitors_lose_those_with_no_work_first_and_never_the_one_in_use():
    store = Store(MB, most=2)
    assert still_there(store, [store.add(visitor(size)) for size in (10, 0, 10 * MB)]) == [True, False, True]


def test_growing_forests_give_way_before_anyones_work():
    gate, started = threading.Event(), threading.Event()

    def growing(progress):
        progress(1, 2)
        started.set()
        gate.wait(30)

    growing.nbytes = 30 * MB
    store, workspaces = (
        Store(25 * MB, most=10),
        [visitor(10 * MB), visitor(), visitor(), visitor(10 * MB)],
    )
    job = workspaces[2].jobs["forest"] = Job(growing, ())
    assert started.wait(30)
    assert still_there(store, [store.add(each) for each in workspaces]) == [True] * 4
    gate.set()
    assert job.cancelled and job.wait(30) and store.nbytes < 21 * MB


def test_a_forest_counts_and_gives_way_before_its_workspace_unless_that_is_the_latest():
    workspaces = [Workspace(Data.from_sample("iris")) for _ in range(2)]
    forest = workspaces[0].forest_work()(lambda *_: None)
    n_bytes = forest.nbytes
    store = Store(workspaces[0].data.nbytes + n_bytes)
    ids = [store.add(each) for each in workspaces]
    empty = store.nbytes
    for each in workspaces:
        each.keep_forest(forest)
    assert store.nbytes == empty + 2 * n_bytes
    assert still_there(store, ids) == [True, True]
    assert [each.forest for each in workspaces] == [None, forest]


def test_a_shared_table_counts_once():
    store = Store(most=50)
    store.opening = Workspace(Data.from_upload(Upload("class.csv", b"a,class\n" + b"1,p\n2,q\n" * 50_000)))
    store.add(store.fresh())
    alone = store.nbytes
    for _ in range(19):
        store.add(store.fresh())
    assert MB < alone == store.nbytes


def keeping(folder, **bounds):
    store = Store(25 * MB)
    store.folder = KeepFolder(folder, **bounds)
    return store


def kept_files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_a_kept_project_is_private_and_comes_back_only_to_its_browser(tmp_path):
    store, workspace = keeping(tmp_path / "kept"), visitor()
    key = store.add(workspace, "mine")
    store.save()
    assert not kept_files(tmp_path), "nothing has changed yet"
    workspace.grow.step.set(2)
    store.save()
    [file] = kept_files(tmp_path)
    assert "mine" not in str(file.relative_to(tmp_path))
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (file, *file.parents[:2])] == [0o600, 0o700, 0o700]

    restarted = keeping(tmp_path / "kept")
    assert restarted.find(key, "another") is None
    assert restarted.find(key, "mine").project == workspace.project
    assert restarted.find(key, "another") is None
    restarted.forget("mine")
    restarted.save()
    assert not kept_files(tmp_path) and restarted.find(key, "mine") is None


def test_an_evicted_project_comes_back_from_the_folder(tmp_path):
    store, first = keeping(tmp_path), visitor(20 * MB)
    project, key = first.project, store.add(first, is_changed=True)
    store.add(visitor(20 * MB))
    store.sweep()
    assert store.nbytes < 25 * MB
    assert store.find(key).project == project


def test_a_failed_save_leaves_the_last_one_whole_and_is_tried_again(tmp_path, monkeypatch):
    def disk_full(file, *_, **__):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    store, workspace = keeping(tmp_path), visitor(10)
    key, saved = store.add(workspace, is_changed=True), workspace.project
    store.save()
    workspace.grow.step.set(2)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "save", disk_full)
        store.save()
    assert workspace.is_unkept and len(kept_files(tmp_path)) == 1
    assert keeping(tmp_path).find(key).project == saved
    store.save()
    assert not workspace.is_unkept and keeping(tmp_path).find(key).project == workspace.project


def test_the_folder_is_bounded_in_age_and_size_and_spares_other_files(tmp_path):
    store = keeping(tmp_path, max_bytes=2_500_000)
    (tmp_path / "notes.glasswood-project").write_text("not the server's")
    keys = []
    for days, size in ((KEEP_DAYS + 1, 10), (3, MB), (2, MB), (1, MB)):
        keys.append(store.add(visitor(size), is_changed=True))
        store.save()
        os.utime(next(tmp_path.rglob(f"{keys[-1]}*")), (time.time() - days * 86_400,) * 2)
    assert {path.stem for path in kept_files(tmp_path)} == {*keys[2:], "notes"}

    crowded = keeping(tmp_path, most=2)
    crowded.add(visitor(), is_changed=True)
    crowded.save()
    assert {path.stem for path in kept_files(tmp_path)} == {*keys[2:], "notes"}


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot keep projects in"):
        KeepFolder(tmp_path / "file")
