import numpy as np
import pytest

from dashboard.state import Upload
from dashboard.state.memory import Footprint, Memo


def test_the_memo_computes_once_and_forgets_the_least_recently_used():
    memo, computed = Memo(max_bytes=5000, fewest=1), []
    for key in "abacab":
        memo.get(key, lambda key=key: computed.append(key) or np.zeros(2000, np.uint8))
    assert computed == list("abcb")
    assert memo.footprint.nbytes == 4000


def test_a_footprint_counts_uploaded_bytes_and_shared_arrays_once():
    shared = np.zeros(10**6, np.uint8)
    held = [shared, {"again": shared}, Upload("a.csv", bytes(10**6))]
    assert Footprint.of(held).nbytes == pytest.approx(2e6, rel=0.01)
