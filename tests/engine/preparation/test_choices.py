"""Typed edges, remembered ticks, row numbers and the split."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import InputError, load_sample, split_rows
from engine.preparation import column_overview, edges_text, prepare, revised_recipe, suggest_recipe, typed_edges
from engine.reading import Table
from tests.engine.reading.reading import column_of, read


@pytest.mark.parametrize(
    ("typed", "decimal", "edges"),
    [
        ("10, 25.5", ".", (10, 25.5)),
        ("10,25,40", ".", (10, 25, 40)),
        ("10,25", ".", (10, 25)),
        ("10 25;", ".", None),
        ("1,500", ".", (1500,)),
        ("100,200", ".", (100, 200)),
        ("2,5; 1.500", ",", (2.5, 1500)),
        ("2,5", ",", (2.5,)),
        ("ten", ".", None),
        ("5000", ".", None),
    ],
)
def test_edges_as_people_type_them(typed, decimal, edges):
    table = column_of([0, 7, 5000], decimal=decimal)
    if edges is None:
        with pytest.raises(InputError, match=r"not a number|runs from 0 to 5000"):
            typed_edges(typed, table, "x")
    else:
        assert typed_edges(typed, table, "x") == typed_edges(edges_text(edges, table), table, "x") == edges


def test_a_value_on_a_typed_edge_goes_in_the_lower_band():
    table = column_of([1, 10, 11, 25, 26])
    dataset = prepare(table, replace(suggest_recipe(table, "x"), edges=(25, 10)))
    assert dataset.training.y.tolist() == ["1: up to 10"] * 2 + ["2: 10 to 25"] * 2 + ["3: over 25"]


def test_ticks_are_remembered_while_a_column_is_the_target_or_on_another_sheet():
    table = read("id,a,b,y\n" + "".join(f"K{n},{n % 2},{n % 3},{n % 4}\n" for n in range(9)))
    recipe = chosen = replace(suggest_recipe(table), features=("id", "b"))
    for target in ("a", "id", "y"):
        recipe = revised_recipe(recipe, table, table, target)
    assert recipe == chosen
    other = read("p,y\n1,1\n2,2\n")
    assert revised_recipe(revised_recipe(chosen, table, other), other, table) == chosen


def test_a_row_keeps_its_number_and_identifier_in_any_part():
    table = read("ref,x,y\n" + "".join(f"{n:03},{n % 7},{'ab'[n % 2] if n != 3 else ''}\n" for n in range(1, 61)))
    dataset = prepare(table, suggest_recipe(table))
    keys = pd.concat([rows.keys() for rows in (dataset.training, dataset.validation, dataset.test)]).sort_index()
    assert keys.to_numpy().tolist() == [[n, f"{n:03}"] for n in range(1, 61) if n != 3]


def test_the_public_split_is_the_one_that_prepares_rows():
    table = load_sample("penguins")
    dataset = prepare(table, replace(suggest_recipe(table, "sex"), seed=3))
    masks = split_rows(table.frame["sex"], seed=3)
    parts = (dataset.training, dataset.validation, dataset.test)
    assert [np.flatnonzero(mask).tolist() for mask in masks] == [rows.y.index.tolist() for rows in parts]


def test_a_wide_table_is_counted_in_full_but_measured_in_part():
    random = np.random.default_rng(0)
    numbers = np.where(random.random((30, 120)) < 0.2, np.nan, random.integers(0, 20, (30, 120)))
    frame = pd.DataFrame(numbers).add_prefix("x").assign(x5=np.nan, n=range(30), y=pd.Categorical(list("ab") * 15))
    table = Table(frame)
    overview = column_overview(table, prepare(table, suggest_recipe(table)), most_gains=3)
    assert overview["distinct"].tolist() == frame.nunique().tolist()
    assert overview["gain"].notna().tolist() == [True] * 3 + [False] * 119
