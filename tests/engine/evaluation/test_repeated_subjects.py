"""Tests and intervals where rows repeat a subject."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from engine.evaluation import Outcomes, assess, breakdown
from engine.metrics import Residuals, margin_of_mean, rate_interval, wilson_interval
from engine.models import Predictor, TreeOptions, fit_tree
from engine.preparation import Role, Rows, prepare, suggest_recipe
from engine.reading import load_sample
from engine.splitters import Split, splitter_for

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


def test_a_reports_rates_are_as_unsure_as_the_number_of_subjects():
    random = np.random.default_rng(0)
    x, subjects = random.normal(size=80), np.arange(80).repeat(10)
    y = pd.Series(np.where(x + random.normal(0, 0.5, 80) > 0, "yes", "no")[subjects])
    rows = Rows(Role.TRAINING, pd.DataFrame({"x": x[subjects]}), y, splitter=splitter_for(800, subjects))
    parts = [rows.take(subjects < 40, Role.TRAINING), rows.take(subjects >= 40, Role.TEST)]
    found = assess([Predictor.of(fit_tree(parts[0].X, parts[0].y, TreeOptions(max_depth=1)))], parts)
    band = found.drivers[0].iloc[1]
    assert band[["low", "high"]].tolist() == pytest.approx(wilson_interval(20 * band["mean"], 20), abs=0.03)
    low, high = found.segments.rate_interval(1)
    assert high - low > 0.2
