"""Every rule's results on the scored rows, from one pass over them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import Decisions, VotingComparison, WeightSpread, compare, decide, weight_spread, weight_table
from engine.forests import ForestClassifier, Progress
from engine.metrics import Baseline, baseline_of
from engine.preparation import Rows
from engine.voting import SMOOTHED, SOFT

from .shown import ShownForest

MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class RuleResults:
    """`listed` holds the positions of the disputed rows and then of the closest votes, up to MOST_LISTED."""

    rows: Rows
    decisions: Decisions
    comparison: VotingComparison
    balanced_accuracy: pd.Series
    baseline: Baseline
    spreads: dict[str, WeightSpread]
    n_disputed: int
    listed: np.ndarray

    @property
    def is_smoothed_to_one_answer(self) -> bool:
        """Whether smoothing alone makes the forest give every row the same class."""
        answers = self.decisions.answers
        return answers[SMOOTHED.name].nunique() == 1 < answers[SOFT.name].nunique()


def rule_results(shown: ShownForest) -> RuleResults | None:
    """None if there are no rows to score; and until the votes are counted, the page ends here."""
    if shown.rows is None:
        return None
    return shown.measured("Counting the votes", partial(_count, shown.forest, shown.rows)) or st.stop()


def _count(forest: ForestClassifier, rows: Rows, progress: Progress) -> RuleResults:
    decisions = decide(forest, rows.X, rows.y, progress)
    disputed = decisions.disputed()
    listed = pd.unique(np.concatenate([disputed[:MOST_LISTED], decisions.closest()[:MOST_LISTED]]))
    spreads = {str(rule): weight_spread(each.to_numpy(), decisions) for rule, each in weight_table(forest).items()}
    scores = compare(decisions), decisions.balanced_accuracy(), baseline_of(rows.y)
    return RuleResults(rows, decisions, *scores, spreads, len(disputed), listed[:MOST_LISTED])
