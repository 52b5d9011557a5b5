import os
import shutil
import stat
import threading
import time
from io import BytesIO

import pytest

from dashboard.state import Data, Upload, Workspace, saving
from dashboard.state.jobs import Job
from dashboard.state.keep_folder import KEEP_DAYS, LOCK_PREFIX, KeepFolder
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
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(LOCK_PREFIX))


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

    store.folder.close()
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
        patch.setattr(saving, "keep", disk_full)
        store.save()
    assert workspace.is_unkept and len(kept_files(tmp_path)) == 1
    assert store.folder.read("", key).project == saved
    store.save()
    assert not workspace.is_unkept and store.folder.read("", key).project == workspace.project


def test_a_file_that_another_program_holds_is_pruned_later(tmp_path, monkeypatch):
    def held(path, *_, **__):
        raise PermissionError(13, "The process cannot access the file")

    store = keeping(tmp_path)
    store.add(visitor(), is_changed=True)
    store.save()
    [file] = kept_files(tmp_path)
    (draft := file.with_name(".glasswood-left")).touch()
    for path in (file, draft):
        os.utime(path, (time.time() - (KEEP_DAYS + 1) * 86_400,) * 2)
    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", held)
        store.folder.prune()
    assert kept_files(tmp_path) == [draft, file]
    store.folder.prune()
    assert not kept_files(tmp_path)


def test_the_folder_is_bounded_in_age_and_size_and_spares_other_files(tmp_path):
    store = keeping(tmp_path, max_bytes=2_500_000)
    (tmp_path / "notes.glasswood-project").write_text("not the server's")
    keys = []
    for days, size in ((KEEP_DAYS + 1, 10), (3, MB), (2, MB), (1, MB)):
        keys.append(store.add(visitor(size), is_changed=True))
        store.save()
        os.utime(next(tmp_path.rglob(f"{keys[-1]}*")), (time.time() - days * 86_400,) * 2)
    assert {path.name.partition(".")[0] for path in kept_files(tmp_path)} == {*keys[2:], "notes"}

    crowded = keeping(tmp_path, most=2)
    crowded.add(visitor(), is_changed=True)
    crowded.save()
    assert {path.name.partition(".")[0] for path in kept_files(tmp_path)} == {*keys[2:], "notes"}


def uploaded():
    return Workspace(Data.from_upload(Upload("pets.csv", b"size,pet\n1,cat\n2,dog\n3,dog\n")))


def test_an_upload_that_was_set_aside_outlasts_a_restart_and_is_in_no_saved_project(tmp_path):
    store, workspace = keeping(tmp_path), uploaded()
    workspace.own.typed_row.set({"size": 2.5})
    key, before = store.add(workspace), workspace.project
    workspace.use(Data.from_sample("iris"))
    store.save()
    store.folder.close()

    restarted = keeping(tmp_path)
    assert restarted.summaries("")[key].has_own_work
    workspace = restarted.find(key)
    assert saving.load(BytesIO(saving.saved_bytes(workspace))).history.undo_point is None
    assert (workspace.data.source, workspace.history.undo_point.what) == ("iris", "pets.csv and the typed row")
    workspace.undo()
    assert workspace.project == before


def test_two_servers_on_one_folder_never_write_the_same_project(tmp_path):
    first, second, workspace = keeping(tmp_path), keeping(tmp_path), uploaded()
    key = first.add(workspace, is_changed=True)
    first.save()
    assert second.find(key) is None
    copy = second.add_copy(key, "")
    for store, each, step in ((first, key, 1), (second, copy, 2), (first, key, 3)):
        store.find(each).grow.step.set(step)
        store.save()
    second.folder.close()
    third = keeping(tmp_path)
    assert (third.find(key), third.find(copy).grow.step.value, first.find(copy)) == (None, 2, None)
    first.folder.close()
    assert third.find(key).grow.step.value == 3 and len(kept_files(tmp_path)) == 2


@pytest.mark.skipif(os.name != "posix", reason="Windows lets nobody delete the lock of a running server")
def test_a_deleted_folder_is_made_again_at_the_next_change_with_its_lock(tmp_path):
    folder, workspace = tmp_path / "data" / "kept", uploaded()
    store = keeping(folder)
    key = store.add(workspace, is_changed=True)
    store.save()
    shutil.rmtree(folder.parent)
    store.save()
    assert not folder.exists()
    workspace.grow.step.set(2)
    store.save()
    assert not workspace.is_unkept and store.folder.read("", key).project == workspace.project
    assert keeping(folder).find(key) is None
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_table_is_encoded_once_and_a_slow_save_is_followed_by_a_rest(tmp_path, monkeypatch):
    def slowly(table, pack=saving.pack_table):
        seconds[0] += 2
        return pack(table)

    monkeypatch.setattr(saving, "pack_table", slowly)
    seconds, workspace = [0], uploaded()
    store = Store(clock=lambda: seconds[0])
    store.folder = KeepFolder(tmp_path)
    key, unsaved_bytes = store.add(workspace, is_changed=True), store.nbytes
    store.save(only_rested=True)
    assert store.nbytes > unsaved_bytes
    workspace.use(workspace.data.with_recipe(seed=5))
    for seconds[0], is_saved in ((21, False), (22, True)):
        store.save(only_rested=True)
        assert (store.folder.read("", key).project == workspace.project) == is_saved
    assert seconds == [22]


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot keep projects in"):
        KeepFolder(tmp_path / "file")
