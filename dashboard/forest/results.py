"""Every rule's results on the scored rows, from one pass over them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import (
    VotingComparison,
    VotingResults,
    WeightSpread,
    compare_rules,
    voting_results,
    weight_spread,
    weight_table,
)
from engine.metrics import Baseline, baseline_of
from engine.models import Predictor
from engine.preparation import Rows
from engine.threads import Progress
from engine.voting import SMOOTHED, SOFT

from ..selected_model import SelectedModel
from .shown import measured

MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class RuleResults:
    """`listed` holds the positions of the disputed rows and then of the closest votes, up to MOST_LISTED."""

    rows: Rows
    votes: VotingResults
    comparison: VotingComparison
    balanced_accuracy: pd.Series
    baseline: Baseline
    spreads: dict[str, WeightSpread]
    n_disputed: int
    listed: np.ndarray

    @property
    def is_smoothed_to_one_answer(self) -> bool:
        """Whether smoothing alone makes the forest give every row the same class."""
        answers = self.votes.answers
        return answers[SMOOTHED.name].nunique() == 1 < answers[SOFT.name].nunique()


def rule_results(shown: SelectedModel) -> RuleResults | None:
    """None if there are no rows to score; and until the votes are counted, the page ends here."""
    if shown.rows is None:
        return None
    return measured(shown, "Counting the votes", partial(_count, shown.predictor, shown.rows)) or st.stop()


def _count(forest: Predictor, rows: Rows, progress: Progress) -> RuleResults:
    votes = voting_results(forest, rows.X, rows.y, progress)
    disputed = votes.disputed()
    listed = pd.unique(np.concatenate([disputed[:MOST_LISTED], votes.closest()[:MOST_LISTED]]))
    spreads = {str(rule): weight_spread(each.to_numpy(), votes) for rule, each in weight_table(forest.model).items()}
    scores = compare_rules(votes), votes.balanced_accuracy(), baseline_of(rows.y)
    return RuleResults(rows, votes, *scores, spreads, len(disputed), listed[:MOST_LISTED])
