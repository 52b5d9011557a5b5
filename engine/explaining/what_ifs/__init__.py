"""What-ifs: the smallest changes that give a row another answer, and what one change would do to a whole group."""

from .goals import Bound, Goal, goal_for, usual_bound
from .groups import NO_PROOF, Change, Lever, LeverEffect, changes_for, lever_effect, suggest_lever
from .levers import Direction, directions_for, suggest_levers
from .search import WhatIf, find_what_ifs, holding_back, what_if
