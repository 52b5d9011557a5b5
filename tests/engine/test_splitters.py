"""No group is on both sides of any split, and no row learned from is later than one held out."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine import InputError, split_rows
from engine.splitters import splitter_for

labelled_keys = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 15)), min_size=2, max_size=60).map(np.transpose)
shares, seeds = st.sampled_from([0, 0.15, 0.4]), st.integers(0, 99)


@given(labelled_keys, shares, shares, seeds)
def test_no_group_is_in_two_parts_and_every_class_is_learned(rows, validation_share, test_share, seed):
    y, groups = rows
    assume(len(set(groups)) > len(set(y)))
    masks = split_rows(y, groups=groups, validation_share=validation_share, test_share=test_share, seed=seed)
    assert (sum(masks) == 1).all() and sum(len(set(groups[mask])) for mask in masks) == len(set(groups))
    assert set(y[masks[0]]) == set(y) and masks[2].any() == (test_share > 0)


@given(labelled_keys, shares, shares)
def test_by_time_the_parts_follow_one_another(rows, validation_share, test_share):
    y, time = rows
    assume(len(set(time)) > 1)
    masks = split_rows(y, time=time, validation_share=validation_share, test_share=test_share)
    parts = [time[mask] for mask in masks if mask.any()]
    assert (sum(masks) == 1).all() and masks[0].any() and masks[2].any() == (test_share > 0)
    assert all(parts[index].max() < parts[index + 1].min() for index in range(len(parts) - 1))


@given(labelled_keys, seeds)
def test_folds_keep_groups_whole_and_look_only_forwards(rows, seed):
    y, keys = rows
    assume(len(set(keys)) > 1)
    arguments = np.arange(len(y)), y, 5, np.random.default_rng(seed)
    folds = splitter_for(len(y), groups=keys).folds(*arguments)
    assert sorted(np.concatenate([fold.held_out for fold in folds])) == list(range(len(y)))
    assert all(set(keys[learned]) == set(keys) - set(keys[held_out]) for learned, held_out in folds)
    folds = splitter_for(len(y), time=keys).folds(*arguments)
    assert 1 <= len(folds) <= 5 and keys[folds[-1].held_out].max() == keys.max()
    assert all(keys[learned].max() < keys[held_out].min() for learned, held_out in folds)


@given(labelled_keys, seeds, st.booleans())
def test_a_bootstrap_sample_draws_whole_groups(rows, seed, is_weighted):
    y, groups = rows
    assume(len(set(groups)) > 1)
    splitter = splitter_for(len(y), groups)
    repeats = splitter.bootstrap(len(y), y + 0.5 if is_weighted else None, seed)
    assert set(groups[splitter.left_out(repeats)]) == set(groups) - set(groups[repeats > 0])
    if not is_weighted:
        by_group = pd.Series(repeats).groupby(groups)
        assert (by_group.nunique() == 1).all() and by_group.first().sum() == len(set(groups))


@given(labelled_keys)
def test_some_rows_splitter_is_the_one_made_from_them_alone(rows):
    frame = pd.DataFrame(rows.T).replace(3, np.nan)
    for groups in (frame, frame[1]):
        taken = splitter_for(len(frame), groups).take(np.arange(0, len(frame), 2))
        assert taken.groups.tolist() == splitter_for(len(groups[::2]), groups[::2]).groups.tolist()


def test_many_groups_give_the_shares_asked_for_and_a_rare_class_its_part():
    groups = np.repeat(np.arange(400), np.random.default_rng(0).integers(1, 9, 400))
    masks = split_rows(y := groups % 20 == 0, groups=groups)
    assert [mask.mean() for mask in masks] == pytest.approx([0.65, 0.15, 0.2], abs=0.01)
    assert [len(set(groups[mask & y])) for mask in masks] == pytest.approx([13, 3, 4], abs=1)


@pytest.mark.parametrize("seed", range(5))
def test_a_huge_group_is_for_training(seed):
    groups = np.maximum(np.arange(200), 120)
    training, _, test = split_rows(np.arange(200) % 2, groups=groups, seed=seed)
    assert training[:121].all() and test.sum() == 40


def test_rows_without_a_group_go_anywhere_and_those_without_a_time_are_for_training():
    y, keys = np.arange(100) % 2, np.r_[np.arange(50), [np.nan] * 50]
    assert all(mask[50:].any() for mask in split_rows(y, groups=keys))
    training, _, test = split_rows(y, time=keys)
    assert training[50:].all() and np.flatnonzero(test).tolist() == list(range(30, 50))


def test_a_table_as_groups_keeps_identical_rows_together():
    X = pd.DataFrame({"a": np.arange(120) % 4, "b": [*"uvwx", None] * 24})
    masks = split_rows(np.arange(120) % 2, groups=X)
    assert [len(X[mask].drop_duplicates()) for mask in masks] == [13, 3, 4]


@pytest.mark.parametrize("y", [np.arange(100) / 7, np.arange(100) * 1000, pd.array(np.arange(100), "Int64")])
def test_numbers_are_split_without_strata(y):
    assert [mask.sum() for mask in split_rows(y)] == [65, 15, 20]
    assert split_rows(y, stratify=True)[0].sum() > 65


@pytest.mark.parametrize(
    "time",
    [
        ["2024-02-01", "2023-12-31", "2024-01-15 10:30"],
        ["1/2/2024", "31/12/2023", "15/1/2024"],
        ["2/1/2024", "12/31/2023", "1/15/2024"],
        pd.Categorical(["1 Feb 2024", "31 Dec 2023", "15 Jan 2024"]),
        pd.to_datetime(["2024-02-01", "2023-12-31", "2024-01-15"], utc=True),
        [date(2024, 2, 1), date(2023, 12, 31), date(2024, 1, 15)],
        pd.Categorical(["Feb", "Dec", "Jan"], ["Dec", "Jan", "Feb"], ordered=True),
        ["100", "9", "10"],
    ],
)
def test_times_are_ordered_as_times_however_they_are_written(time):
    assert splitter_for(3, time=time).times.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"groups": [1, 1, 1, 1]}, "rows to learn from have only one"),
        ({"groups": [1, 2, 1, 2]}, "only one with some class"),
        ({"groups": [1, 2]}, r"one value a row \(4\)"),
        ({"groups": "id"}, "one value a row"),
        ({"time": [5, 5, 5, None]}, "all have the same time"),
        ({"time": [None] * 4}, "all have the same time"),
        ({"time": ["2024-01-01", "soon", "2024-01-03", "2024-01-04"]}, "holds “soon”"),
        ({"time": ["1/2/2024", "2/1/2024", "3/1/2024", "4/1/2024"]}, "day or the month first"),
        ({"groups": [1, 2, 3, 4], "time": [1, 2, 3, 4]}, "not both"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(keywords, message):
    with pytest.raises(InputError, match=message):
        split_rows(list("abab"), **keywords)
