import pandas as pd
import pytest

from engine import InputError, load_sample
from engine.preparation import suggest_recipe
from engine.reading import SAMPLES

# Columns and class sizes, as published.
PUBLISHED = {
    "play_football": (5, [5, 9]),
    "xor": (3, [2, 2]),
    "identifier": (6, [5, 9]),
    "tic_tac_toe": (10, [332, 626]),
    "penguins": (8, [152, 68, 124]),
    "iris": (5, [50, 50, 50]),
    "digits": (65, [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_as_published_and_uses_every_column(name):
    table = load_sample(name)
    recipe = suggest_recipe(table)
    assert (table.frame.shape[1], table.frame[recipe.target].value_counts().sort_index().tolist()) == PUBLISHED[name]
    assert len(recipe.features) == table.frame.shape[1] - 1
    assert isinstance(table.frame.index, pd.RangeIndex)


def test_penguins_of_unknown_sex_are_missing():
    assert load_sample("penguins").frame["sex"].isna().sum() == 11


def test_a_mistyped_sample_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean “penguins”"):
        load_sample("pengiuns")
