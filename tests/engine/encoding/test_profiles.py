"""What a model remembers of its training values."""

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier
from tests.engine.generated import learnable


@pytest.mark.parametrize("model", [ID3Classifier(), ForestClassifier(3, max_bins=16, random_state=0)])
def test_profiles_hold_the_extremes_and_the_neighbours_of_every_threshold(model):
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
        wanted = {seen.min(), seen.max()} | {seen[seen <= cut].max() for cut in cuts}
        assert wanted | {seen[seen > cut].min() for cut in cuts} <= set(values) <= set(seen)
        assert (np.diff(values) > 0).all()
        assert ranks == pytest.approx([((seen < value).mean() + (seen <= value).mean()) / 2 for value in values])


def test_profiles_leave_out_infinities_and_rows_without_weight():
    X = pd.DataFrame({"a": [1, 2, np.inf, 99], "empty": np.nan, "b": pd.array([None, 5, 6, 7], "Int64")})
    profiles = ID3Classifier().fit(X, [0, 1, 0, 1], sample_weight=[1, 1, 1, 0]).tree_.schema.profiles
    assert [profiles.of(index)[0].tolist() for index in range(3)] == [[1, 2], [], [5, 6]]
