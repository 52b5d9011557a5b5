"""The rules' contest on the scored rows: all that costs a pass over them, worked out once for each weighting."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import Decisions, VotingComparison, WeightSpread, compare, decide, weight_spread, weight_table
from engine.forests import ForestClassifier
from engine.preparation import Rows

from ..background import in_background
from ..state import Workspace
from ..state.job import Progress

MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class Contest:
    """`listed` holds the positions of the disputed rows and then of the closest votes, up to MOST_LISTED."""

    decisions: Decisions
    comparison: VotingComparison
    balanced_accuracy: pd.Series
    sways: dict[str, WeightSpread]
    n_disputed: int
    listed: np.ndarray


def contest_of(workspace: Workspace, forest: ForestClassifier) -> Contest:
    """Until the votes are counted, the page ends here."""
    work = partial(_hold, forest, workspace.dataset.scored)
    return in_background(workspace, "Counting the votes", work, "weights", unit="rows") or st.stop()


def _hold(forest: ForestClassifier, rows: Rows, progress: Progress) -> Contest:
    decisions = decide(forest, rows.X, rows.y, progress)
    disputed = decisions.disputed()
    listed = pd.unique(np.concatenate([disputed[:MOST_LISTED], decisions.closest()[:MOST_LISTED]]))
    sways = {rule: weight_spread(forest.tree_weights(rule), decisions) for rule in weight_table(forest)}
    return Contest(
        decisions, compare(decisions), decisions.balanced_accuracy(), sways, len(disputed), listed[:MOST_LISTED]
    )
