import numpy as np
import pandas as pd
import pytest

from engine import InputError, load_sample
from engine.preparation import suggest_recipe
from engine.reading.churn import churn_log_odds

# Columns and class sizes, as published.
PUBLISHED = {
    "play_football": (5, [5, 9]),
    "xor": (3, [2, 2]),
    "identifier": (6, [5, 9]),
    "tic_tac_toe": (10, [332, 626]),
    "penguins": (8, [152, 68, 124]),
    "moons": (3, [100, 100]),
    "iris": (5, [50, 50, 50]),
    "digits": (65, [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_sample_is_as_published_and_uses_every_column(name):
    table = load_sample(name)
    recipe = suggest_recipe(table)
    assert (table.frame.shape[1], table.frame[recipe.target].value_counts().sort_index().tolist()) == PUBLISHED[name]
    assert len(recipe.features) == table.frame.shape[1] - 1
    assert isinstance(table.frame.index, pd.RangeIndex)


def test_penguins_of_unknown_sex_are_missing():
    assert load_sample("penguins").frame["sex"].isna().sum() == 11


def test_the_made_up_customers_leave_for_the_stated_reasons_only():
    from sklearn.linear_model import LogisticRegression

    table = load_sample("churn")
    frame = table.frame
    causes = (churn_log_odds(frame).drop(columns="everyone") != 0).astype(float)
    others = pd.get_dummies(frame[["region", "newsletter"]], drop_first=True).assign(old=frame["age"] > 45)
    fitted = LogisticRegression(C=1e6).fit(pd.concat([causes, others], axis=1), frame["churn"])
    assert np.allclose(fitted.coef_[0], [2.0, 1.8, 2.4, 2.0, -1.0, 0, 0, 0, 0, 0], atol=0.35)
    assert "customer_id" not in suggest_recipe(table).features
    assert table.identifiers.is_unique


def test_a_mistyped_sample_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean “penguins”"):
        load_sample("pengiuns")
