"""The cache of compiled kernels, and what else rests on numba's private parts, tried on a tiny kernel."""

import os
import shutil
import time

import numpy as np
import pytest
from numba import TypingError, njit
from numba.core import caching

from engine.kernels import cache, jit
from engine.kernels.numba_internals import keep_on_disk


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A cache of its own, for a copy of the kernels' sources."""
    shutil.copytree(cache.PACKAGE, tmp_path / "kernels", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(cache.PACKAGE.parent / "arrays.py", tmp_path)
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "kernels")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    cache.cache_folder.cache_clear()


def double(number):
    return 2 * number


def start():
    """Do what a new process would, and return whether it had to compile."""
    cache.cache_folder.cache_clear()
    compiled = njit(double)
    keep_on_disk(compiled)
    assert compiled(21) == 42
    return not compiled.stats.cache_hits


@pytest.mark.parametrize("source", ["kernels/counting.py", "arrays.py"])
def test_an_edit_to_any_source_compiles_again(root, source):
    assert [start(), start()] == [True, False]
    with (root.parent / source).open("a") as file:
        file.write("# edited\n")
    assert [start(), start()] == [True, False]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_emptied_file_costs_one_compilation(root, suffix):
    start()
    [file] = root.rglob(f"*.{suffix}")
    file.write_bytes(b"")
    assert [start(), start()] == [True, False]


def test_a_folder_that_cannot_be_made_costs_a_compilation_each_time(root):
    root.write_text("a file is in the way")
    assert [start(), start()] == [True, True]


def test_so_does_a_full_one(root, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", refuse)
    assert [start(), start()] == [True, True]


def test_only_long_unused_folders_of_other_versions_are_removed(root):
    start()
    [own] = root.iterdir()
    old, recent, foreign = (root / name for name in (f"kernels-{'a' * 16}", f"kernels-{'b' * 16}", "kernels-mine"))
    for folder, days in ((own, 99), (old, 31), (recent, 29), (foreign, 99)):
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    assert not start()
    assert set(root.iterdir()) == {own, recent, foreign}
    assert own.stat().st_mtime > recent.stat().st_mtime


def test_a_kernel_keeps_no_reference_counts_and_so_cannot_allocate(root):
    with pytest.raises(TypingError, match=r"NRT|returning of array"):
        jit.kernel(lambda size: np.zeros(size))(3)
