"""Numbers about a model: gain tables, contributions, effects, what-ifs, segments, maps and importance."""

from .candidates import Candidate
from .contributions import Contributions, NumberContributions, RowContributions, explain, explain_row
from .decision_maps import DecisionMap, MapAxis, decision_map, map_columns
from .drivers import Driver, find_drivers, sample_rows
from .effects import common_categories, effect
from .explainer import Explainer, recorded_gains
from .gain import entropy, information_gain
from .gain_tables import NodeGains
from .importance import N_SHUFFLES, Importance, gain_importance, importance
from .row_splits import RowSplit, splits_met
from .segments import FEWEST_FOR_RANGE
from .thresholds import ThresholdCurve, evenly_spaced
from .what_ifs import (
    NO_PROOF,
    Bound,
    Direction,
    Goal,
    Lever,
    LeverEffect,
    WhatIf,
    changes_for,
    directions_for,
    find_what_ifs,
    goal_for,
    holding_back,
    lever_effect,
    suggest_lever,
    suggest_levers,
    usual_bound,
    what_if,
)
