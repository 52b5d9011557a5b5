"""Tests and intervals where rows repeat a subject."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from engine.evaluation import Outcomes, breakdown
from engine.metrics import Residuals, margin_of_mean, rate_interval
from engine.preparation import Role, prepare, suggest_recipe
from engine.reading import load_sample
from engine.splitters import Split

SUBJECTS = np.arange(40).repeat(20)


def outcomes_of_chance(random):
    """A subject is mostly right or mostly wrong, for no reason."""
    is_wrong = random.random(len(SUBJECTS)) < random.choice([0.05, 0.8], 40, p=[0.7, 0.3])[SUBJECTS]
    return Outcomes.of_answers(np.zeros(len(SUBJECTS), int), is_wrong.astype(int), 0, "a")


def test_chance_is_seldom_called_a_gap_or_a_better_model():
    random, alarms = np.random.default_rng(0), []
    for _ in range(30):
        first, second = outcomes_of_chance(random), outcomes_of_chance(random)
        for each in (first, first.grouped(SUBJECTS)):
            alarms.append([breakdown(each, SUBJECTS % 2).gap is not None, second.against(each).is_clear])
    by_row, by_subject = np.reshape(alarms, (30, 2, 2)).sum(axis=0)
    assert by_row.min() >= 10 and by_subject.max() <= 3


def test_a_real_gap_is_still_found():
    is_wrong = (SUBJECTS % 2 == 0) & (SUBJECTS < 30)
    outcomes = Outcomes.of_answers(np.zeros(len(SUBJECTS), int), is_wrong.astype(int), 0, "a").grouped(SUBJECTS)
    assert breakdown(outcomes, SUBJECTS % 2).gap


def test_copies_of_a_row_make_no_interval_narrower():
    values = np.random.default_rng(0).normal(size=40)
    assert margin_of_mean(values[SUBJECTS], SUBJECTS) == pytest.approx(
        stats.t.interval(0.95, 39, 0, stats.sem(values))[1]
    )
    once, copied = (Residuals.of(each, each / 2) for each in (values, values[SUBJECTS]))
    assert np.allclose(replace(copied, groups=SUBJECTS).intervals()[:4], once.intervals()[:4])
    for flags in (values > 0, values > 9):
        published = stats.binomtest(int(flags.sum()), 40).proportion_ci(method="wilson")
        assert rate_interval(flags) == pytest.approx(published)
        assert rate_interval(flags[SUBJECTS], SUBJECTS) == pytest.approx(published, abs=0.01)


def test_rows_keep_their_groups():
    table = load_sample("orders")
    dataset = prepare(table, replace(suggest_recipe(table), split=Split("group", "customer_id")), table)
    for rows in (dataset.test, dataset.training.take(np.arange(500), Role.OUT_OF_BAG)):
        assert rows.groups.max() + 1 == dataset.groups.loc[rows.y.index].nunique() < len(rows.y)
