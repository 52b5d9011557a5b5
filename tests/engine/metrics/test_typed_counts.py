import pytest

from engine import ConfusionMatrix, InputError
from engine.metrics import retyped
from engine.metrics.typed_counts import read_count


@pytest.mark.parametrize("text", ["1200", "1,200", " 1 200 ", "1'200", "1200.0"])
def test_a_count_may_have_marks_between_its_thousands(text):
    assert read_count(text) == 1200


@pytest.mark.parametrize("text", ["7.5", "7,5", "-4", "1.200", "1.000", "many", "9" * 5000])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match=r"not a count|too large"):
        read_count(text)


def test_a_typo_holds_back_only_its_own_entry():
    before = ConfusionMatrix.from_counts([[1, 2], [3, 4]], ["a", "b"])
    after, typos = retyped(before, ["b", "b "], [["1,200", "7.5"], ["", "9"]])
    assert after.counts.to_dict("split") == {"index": ["a", "b"], "columns": ["a", "b"], "data": [[1200, 2], [0, 9]]}
    assert [(typo.row, typo.column) for typo in typos] == [(1, None), (0, 1)]
