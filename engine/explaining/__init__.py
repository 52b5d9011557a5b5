"""Numbers about a model: gain tables, contributions, effects, what-ifs, segments, maps and importance."""

from .candidates import Candidate
from .contributions import Contributions, RowContributions, explain, explain_row
from .decision_maps import DecisionMap, MapAxis, decision_map, map_columns
from .drivers import Driver, find_drivers, sample_rows
from .effects import category_counts, effect
from .gain import entropy, information_gain
from .gain_tables import Explainer, NodeGains, recorded_gains
from .importance import N_SHUFFLES, Importance, gain_importance, importance
from .pruned_away import pruned_away
from .row_splits import RowSplit, splits_met
from .thresholds import ThresholdCurve, spread
from .what_ifs import WhatIf, find_what_ifs, what_if

__all__ = [
    "N_SHUFFLES",
    "Candidate",
    "Contributions",
    "DecisionMap",
    "Driver",
    "Explainer",
    "Importance",
    "MapAxis",
    "NodeGains",
    "RowContributions",
    "RowSplit",
    "ThresholdCurve",
    "WhatIf",
    "category_counts",
    "decision_map",
    "effect",
    "entropy",
    "explain",
    "explain_row",
    "find_drivers",
    "find_what_ifs",
    "gain_importance",
    "importance",
    "information_gain",
    "map_columns",
    "pruned_away",
    "recorded_gains",
    "sample_rows",
    "splits_met",
    "spread",
    "what_if",
]
