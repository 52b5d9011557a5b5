"""Seeded tables of every kind of column, for comparing the engine with independent answers."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from engine.estimators.functions import as_estimator
from engine.models import take_over
from engine.reading import FEWEST_ROWS_TO_LEAVE_OUT

KINDS = ("few numbers", "many numbers", "few categories", "many categories", "constant")


def make_column(rng, kind, n_rows, missing_share):
    values = {
        "few numbers": lambda: rng.integers(0, 4, n_rows).astype(float),
        "many numbers": lambda: rng.normal(size=n_rows).round(4),
        "few categories": lambda: rng.choice(list("abcd"), n_rows),
        "many categories": lambda: np.char.add("v", rng.integers(0, max(2, n_rows), n_rows).astype(str)),
        "constant": lambda: np.full(n_rows, 7.0),
    }[kind]()
    column = pd.Series(values).mask(rng.random(n_rows) < missing_share)
    could_be_left_out = kind == "many categories" and n_rows >= FEWEST_ROWS_TO_LEAVE_OUT
    return column.astype("category") if could_be_left_out else column


def make_table(seed, n_rows, kinds, n_classes, missing_share=0.0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({f"c{i}": make_column(rng, kind, n_rows, missing_share) for i, kind in enumerate(kinds)})
    y = rng.integers(0, n_classes, n_rows)
    y[:2] = 0, 1
    return X, y


def tables(most_rows=40):
    return st.builds(
        make_table,
        seed=st.integers(0, 10**6),
        n_rows=st.integers(2, most_rows),
        kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=4),
        n_classes=st.integers(2, 6),
        missing_share=st.sampled_from([0.0, 0.25]),
    )


tree_options = st.fixed_dictionaries(
    {
        "criterion": st.sampled_from(["information_gain", "gain_ratio", "gini"]),
        "categorical_split": st.sampled_from(["multiway", "binary"]),
        "max_depth": st.sampled_from([None, None, 2]),
        "min_samples_leaf": st.sampled_from([1, 1, 3]),
        "min_gain": st.sampled_from([0.0, 0.0, 0.07]),
    }
)


def learnable(seed=0, n_rows=300):
    """A mixed table with gaps, whose three classes follow its columns but for some noise."""
    X, noise = make_table(seed, n_rows, KINDS[:3] * 2, 3, missing_share=0.05)
    signal = (X["c0"] > 1).astype(int) + (X["c2"].isin(["a", "b"]) & (X["c1"] > -0.5))
    y = np.where(np.random.default_rng(seed).random(n_rows) < 0.15, noise, signal)
    return X, np.array(["low", "mid", "high"], dtype=object)[y]


def measurable(seed=0, n_rows=300):
    """The same columns, and a number that follows three of them. Its noise is larger where c0 is."""
    X, _ = make_table(seed, n_rows, KINDS[:3] * 2, 2, missing_share=0.05)
    signal = 20 + 3 * X["c0"].fillna(0) + 4 * X["c2"].isin(["a", "b"]) + 2 * X["c1"].fillna(0)
    noise = np.random.default_rng(seed + 1).normal(size=n_rows) * (0.5 + X["c0"].fillna(0) / 2)
    return X, (signal + noise).round(2).to_numpy()


def predictor_of(estimator, voting=None):
    """What the engine's own functions take, from a fitted estimator."""
    return estimator._predictor(voting)


def hand_edited(estimator, X, y, edits):
    return as_estimator(take_over(predictor_of(estimator).model, X, y, edits))


def without_profiles(estimator):
    """The estimator as a model file of format 1 would give it."""
    model = estimator.model_
    return estimator._hold(replace(model, ensemble=model.ensemble.with_schema(replace(model.schema, profiles=None))))


def reading_like(estimator, reading):
    return copy.copy(estimator)._hold(estimator.model_.reading_like(reading))


def with_strangers(X):
    """The rows, and then their cells in new combinations, with gaps and unseen categories."""
    rng = np.random.default_rng(0)
    mixed = pd.DataFrame({name: column.sample(150, replace=True, random_state=rng).array for name, column in X.items()})
    for name in mixed.select_dtypes("str"):
        mixed[name] = mixed[name].mask(rng.random(len(mixed)) < 0.1, "unseen")
    return pd.concat([X, mixed.mask(rng.random(mixed.shape) < 0.1)], ignore_index=True)
