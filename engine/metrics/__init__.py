"""Measures of a model's answers, from plain labels and numbers."""

from .confusion import Answers, Baseline, ConfusionMatrix, baseline_of
from .curves import Calibration, Curves, RankingScores, calibration, curves, ranking_scores
from .cutoffs import (
    LEAST_COST,
    MOST_CAPACITY,
    MOST_COST,
    Capacity,
    Cost,
    Costs,
    Filling,
    Policy,
    RowCount,
    Saving,
    cheapest_cutoff,
    cost_curve,
    cutoff_for_capacity,
    fill_capacity,
    saving,
    with_flags,
)
from .label_files import (
    RANGE,
    LabelPairs,
    holds_numbers,
    label_columns,
    label_pairs,
    number_pairs,
    score_column,
    starts_with_labels,
)
from .residuals import Residuals, round_step
from .significance import (
    group_sums,
    grouped_means_differ_p,
    higher_mean_p,
    holm,
    margin_of_mean,
    mcnemar_p,
    mean_with_interval,
    means_differ_p,
    paired_p,
    rate_interval,
    rate_with_interval,
    rates_differ_p,
    wilson_interval,
)
from .summaries import (
    Normalisation,
    averages,
    difference,
    most_confused,
    normalised,
    ranked_confusions,
    usual_positive,
)
from .typed_counts import Typo, retyped
