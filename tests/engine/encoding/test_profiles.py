"""What a model remembers of its training values."""

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier
from tests.engine.generated import learnable


@pytest.mark.parametrize("model", [ID3Classifier(), ForestClassifier(3, max_bins=16, random_state=0)])
def test_profiles_hold_the_common_neighbours_of_thresholds_and_otherwise_only_round_numbers(model):
    X, y = learnable()
    model.fit(X, y)
    trees = [each.tree_ for each in getattr(model, "estimators_", [model])]
    sides = [side for tree in trees for node in range(len(tree)) for side in tree.branches(node)]
    profiles = trees[0].schema.profiles
    assert profiles.missing_shares == pytest.approx(X.isna().mean().to_numpy())
    for index, name in enumerate(X):
        (values, ranks), seen = profiles.of(index), X[name].dropna()
        if seen.dtype != float:
            assert not len(values)
            continue
        cuts = {side.threshold for side in sides if side.feature == name} - {np.inf}
        beside = {seen[seen <= cut].max() for cut in cuts} | {seen[seen > cut].min() for cut in cuts}
        common = {value for value, count in seen.value_counts().items() if count >= 5}
        assert beside & common <= set(values)
        rounded = set(values) - common
        assert len(rounded) <= 51 and all(value == float(f"{value:.2g}") for value in rounded)
        assert 0 <= seen.min() - values[0] <= 0.1 and 0 <= values[-1] - seen.max() <= 0.1
        assert (np.diff(values) > 0).all()
        assert ranks == pytest.approx([((seen < value).mean() + (seen <= value).mean()) / 2 for value in values])


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ([18.85, 1397.47, 3794.73, 8684.8], [18, 1400, 3800, 8700]),
        ([1987, 1994, 2003, 2011], [1987, 1994, 2003, 2011]),
        ([-0.01234, *[7.77] * 5, 1_234_567], [-0.013, 7.77, 1_300_000]),
        ([-1.7e308, 0, 5e-324, 1.79e308], [-1.7e308, 0, 5e-324, 1.79e308]),
    ],
)
def test_a_rare_value_is_rounded_to_suit_its_column(numbers, expected):
    model = ID3Classifier().fit(pd.DataFrame({"x": numbers}), np.arange(len(numbers)) % 2)
    assert model.tree_.schema.profiles.of(0)[0].tolist() == pytest.approx(expected, rel=1e-15)


def test_profiles_leave_out_infinities_and_rows_without_weight():
    X = pd.DataFrame({"a": [1, 2, np.inf, 99], "empty": np.nan, "b": pd.array([None, 5, 6, 7], "Int64")})
    profiles = ID3Classifier().fit(X, [0, 1, 0, 1], sample_weight=[1, 1, 1, 0]).tree_.schema.profiles
    assert [profiles.of(index)[0].tolist() for index in range(3)] == [[1, 2], [], [5, 6]]
