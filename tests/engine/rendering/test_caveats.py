from engine import ConfusionMatrix
from engine.metrics import Baseline, baseline_of
from engine.rendering import flagging_sentence, leaf_share, share_text, small_leaf_note


def test_an_accuracy_that_only_equals_the_baseline_is_warned_of():
    baseline = baseline_of(["Yes", "No", "No", "No"])
    assert baseline == baseline_of(ConfusionMatrix.from_counts([[0, 1], [2, 1]], ["Yes", "No"])) == Baseline("No", 0.75)
    assert "no better than always answering “No”" in baseline.sentence(0.75)
    assert baseline.sentence(0.76) == "Always answering “No” would score 75.0%."


def test_a_share_is_not_shown_as_certainty():
    assert [share_text(share) for share in (0, 0.004, 0.996, 1)] == ["0%", "under 1%", "over 99%", "100%"]
    assert (leaf_share(1, 2), leaf_share(0.43, 512)) == ("100% of only 2 rows", "43% of 512 rows")
    assert "from 34% to 100%" in small_leaf_note(1, 2)
    assert not small_leaf_note(1, 20)


def test_precision_and_recall_in_plain_words():
    matrix = ConfusionMatrix.from_counts([[6, 2, 0, 1], [1, 3, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]], list("abcd"))
    assert [flagging_sentence(matrix, index) for index in (1, 2, 3)] == [
        "It flags 6 rows as “b”, and is right about 3 (50%). That finds 75% of the 4 that really are “b”.",
        "It flags no row as “c”, and so misses the 1 that really is.",
        "It flags 1 row as “d”, and none really is.",
    ]
