"""Numbers about a model: gain tables, thresholds and importance."""

from .candidates import Candidate
from .gain import entropy, information_gain
from .gain_tables import Explainer, Explanation
from .importance import N_SHUFFLES, gain_importance, permutation_importance
from .pruned_away import pruned_away
from .thresholds import ThresholdCurve, spread

__all__ = [
    "N_SHUFFLES",
    "Candidate",
    "Explainer",
    "Explanation",
    "ThresholdCurve",
    "entropy",
    "gain_importance",
    "information_gain",
    "permutation_importance",
    "pruned_away",
    "spread",
]
