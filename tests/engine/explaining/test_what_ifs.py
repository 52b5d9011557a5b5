"""What-ifs against an exhaustive search over the training values."""

import copy
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestClassifier, ID3Classifier, InputError, load_sample
from engine.voting import VOTING_RULES
from tests.engine.generated import KINDS, learnable, make_table, tree_options, without_profiles


def changed(answer, row):
    return [name for name in row.index if not (answer[name] == row[name] or pd.isna(answer[name]))]


def move(seen, old, new):
    """How far a cell moves in its column's quantiles."""
    if seen.dtype != float:
        return 0.5
    old_rank, new_rank = (((seen < each).mean() + (seen <= each).mean()) / 2 for each in (old, new))
    return 0.5 + abs(new_rank - 0.5) if np.isnan(old) else abs(new_rank - old_rank)


def size(X, answer, row):
    names = changed(answer, row)
    return len(names), round(sum(move(X[name].dropna(), row[name], answer[name]) for name in names), 9)


def five_times(X, y):
    """The table with every value common enough for a model to keep."""
    return pd.concat([X] * 5, ignore_index=True), np.tile(y, 5)


def is_plausible(value, seen):
    """A value that training saw or, among rare numbers, one in their range with no more decimals than they have."""
    has_rare = seen.dtype == float and seen.value_counts().min() < 5
    return value in set(seen) or (has_rare and seen.min() - 0.1 <= value == round(value, 4) <= seen.max() + 0.1)


def assert_sound(model, X, row, answers, to, fixed=(), **rule):
    """Each answer flips the row with plausible values in free columns, and no part of it does."""
    assert (model.predict(answers, **rule) == to).all()
    for _, answer in answers.iterrows():
        names = changed(answer, row)
        assert not set(names) & set(fixed) and all(is_plausible(answer[name], X[name]) for name in names)
        assert not (answer.isna() & row.notna()).any()
        parts = [list(part) for n in range(len(names)) for part in combinations(names, n)]
        lesser = pd.DataFrame([{**row, **answer[part]} for part in parts], columns=X.columns)
        assert not (model.predict(lesser, **rule) == to).any()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.lists(st.sampled_from(KINDS), min_size=2, max_size=3), tree_options, st.data())
def test_a_tree_matches_exhaustive_search(seed, kinds, options, data):
    X, y = five_times(*make_table(seed, 12, kinds, 3, missing_share=0.15))
    cutoff = data.draw(st.sampled_from([None, {0: 0.3}]))
    model, row = ID3Classifier(cutoff=cutoff, **options).fit(X, y), X.iloc[[seed % 12]]
    to, fixed = data.draw(st.sampled_from([0, 1])), data.draw(st.sampled_from([[], ["c0"]]))
    own = row.iloc[0]
    choices = [[own[name]] if name in fixed else {own[name], *X[name].dropna()} for name in X]
    every = pd.DataFrame(product(*choices), columns=X.columns)
    wanted, sets = [], []
    for answer in sorted(every[model.predict(every) == to].to_dict("records"), key=lambda each: size(X, each, own)):
        if not any(earlier <= set(changed(answer, own)) for earlier in sets):
            sets.append(set(changed(answer, own)))
            wanted.append(size(X, answer, own))
    answers = model.what_if(row, to=to, fixed=fixed)
    assert [size(X, answer, own) for _, answer in answers.iterrows()] == wanted[:3]
    assert_sound(model, X, own, answers, to, fixed)


@pytest.mark.parametrize("rule", VOTING_RULES)
def test_a_forests_answers_are_sound_and_its_single_changes_exact(rule):
    X, y = learnable(n_rows=100)
    forest = ForestClassifier(7, max_bins=8, random_state=1, cutoff={"high": 0.3}).fit(X, y)
    n_changes = []
    for index, to in product(range(4), ["low", "high"]):
        row = X.iloc[index]
        answers = forest.what_if(X.iloc[[index]], to=to, fixed=["c5"], voting=rule, levers=X.columns)
        assert_sound(forest, X, row, answers, to, ["c5"], voting=rule)
        sizes = [size(X, answer, row) for _, answer in answers.iterrows()]
        assert [n for n, _ in sizes] == sorted(n for n, _ in sizes)
        n_changes += [n for n, _ in sizes]
        singles = pd.DataFrame([{**row, name: value} for name in X.columns[:5] for value in X[name].dropna().unique()])
        flipping = singles[forest.predict(singles, voting=rule) == to].to_dict("records")
        if flipping:
            assert sizes[0] == pytest.approx(min(size(X, answer, row) for answer in flipping), abs=0.02)
    assert {0, 1, 2} <= set(n_changes)


def test_a_forest_finds_an_answer_that_needs_many_changes():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (600, 7)), columns=list("abcdefg"))
    forest = ForestClassifier(15, voting="soft", random_state=0).fit(X, X.sum(axis=1) >= 4)
    answers = forest.what_if(X[:1] * 0, levers=X.columns)
    assert answers.sum(axis=1).tolist() == [4, 4, 4] and (answers.dtypes == X.dtypes).all()


def test_answers_keep_the_rows_other_columns_and_types():
    frame = load_sample("play_football").frame
    X = frame.drop(columns="Play Football")
    model = ID3Classifier().fit(X, frame["Play Football"])
    row = pd.DataFrame({"id": [9], "Wind": "Weak", "Humidity": "High", "Temperature": "Hot", "Outlook": "Sunny"})
    row = row.astype({"Outlook": "category"})
    answers = model.what_if(row, fixed=["id"])
    assert answers.columns.tolist() == row.columns.tolist() and answers["Outlook"].dtype == "category"
    assert answers.to_numpy().tolist() == [
        [9, "Weak", "High", "Hot", "Overcast"],
        [9, "Weak", "Normal", "Hot", "Sunny"],
    ]
    assert answers.index.tolist() == ["Outlook = Overcast", "Humidity = Normal"]
    assert model.what_if(row, fixed=["Outlook", "Humidity"]).shape == (0, 5)
    assert model.what_if(row, to="No").equals(row)
    assert copy.copy(model).set_params(cutoff={"No": 0}).what_if(row).empty
    for options, words in [
        ({"to": "yes"}, "choose from"),
        ({"fixed": "wind"}, "did you mean"),
        ({"limit": 0}, "limit"),
    ]:
        with pytest.raises(InputError, match=words):
            model.what_if(row, **options)
    for not_one_row in (X, X.iloc[0]):
        with pytest.raises(InputError, match=r"X.iloc\[\[0\]\]"):
            model.what_if(not_one_row)


@pytest.mark.parametrize(("values", "up", "down"), [([1, 2, 3, 4], 3, 2), ([0.1, 0.25, 0.26, 0.9], 0.26, 0.25)])
def test_a_model_that_kept_no_training_values_works_from_its_thresholds(values, up, down):
    X = pd.DataFrame({"x": values})
    model = without_profiles(ID3Classifier().fit(X, [0, 0, 1, 1]))
    assert [model.what_if(row)["x"].item() for row in (X[:1], X[3:])] == [up, down]


@settings(deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([1e-20, 1e-3, 1, 1e4, 1e30]), st.sampled_from([0, 2, None]))
def test_rare_numbers_are_not_kept_but_every_leaf_can_still_be_reached(seed, scale, decimals):
    numbers = np.random.default_rng(seed).lognormal(2, 2, 12)
    X = pd.DataFrame({"x": np.unique(numbers if decimals is None else numbers.round(decimals)) * scale})
    model = ID3Classifier().fit(X, X.index)
    for own, to in [(0, to) for to in X.index[1:]] + [(len(X) - 1, to) for to in X.index[:-1]]:
        assert model.predict(model.what_if(X.iloc[[own]], to=to)).tolist() == [to]


def test_a_round_number_just_past_the_threshold_stands_in_for_a_rare_one():
    X = pd.DataFrame({"x": [18.85, 1397.47, 3794.73, 8684.8]})
    model = ID3Classifier().fit(X, [0, 0, 1, 1])  # the threshold is 2596.1
    assert [model.what_if(row)["x"].item() for row in (X[:1], X[3:])] == [2597, 2596]


def test_bands_booleans_and_narrow_numbers_keep_their_types():
    X = pd.DataFrame({"band": pd.cut([1, 9, 1, 1], 2), "flag": [False, False, True, False]})
    X["small"] = np.array([0.1, 0.1, 0.1, 0.7], dtype=np.float32)
    answers = ID3Classifier().fit(*five_times(X, [0, 1, 1, 1])).what_if(X[:1])
    pd.testing.assert_frame_equal(answers.sort_values(list(X), ignore_index=True), X[:0:-1].reset_index(drop=True))
