"""Numbers about a model: gain tables, thresholds and importance."""

from .candidates import Candidate
from .decision_maps import DecisionMap, MapAxis, decision_map, map_columns
from .gain import entropy, information_gain
from .gain_tables import Explainer, NodeGains, recorded_gains
from .importance import N_SHUFFLES, gain_importance, permutation_importance
from .pruned_away import pruned_away
from .thresholds import ThresholdCurve, spread

__all__ = [
    "N_SHUFFLES",
    "Candidate",
    "DecisionMap",
    "Explainer",
    "MapAxis",
    "NodeGains",
    "ThresholdCurve",
    "decision_map",
    "entropy",
    "gain_importance",
    "information_gain",
    "map_columns",
    "permutation_importance",
    "pruned_away",
    "recorded_gains",
    "spread",
]
