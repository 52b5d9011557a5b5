"""What happened at a node, in a sentence. It is plain text, and holds users' own."""

from itertools import islice

import numpy as np

from ..arrays import TIE
from ..criteria import Criterion
from ..explaining.candidates import Candidate
from ..explaining.gain_tables import Explanation
from ..trees.branches import Side, category_text, number_text
from ..trees.tree import Tree, class_names
from ..wording import counted, listed
from .phrases import figure

SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MOST_NAMED = 3


def tell(tree: Tree, explanation: Explanation) -> str:
    if explanation.chosen is None:
        return _tell_leaf(tree, explanation)
    chosen, criterion = explanation.chosen, explanation.criterion
    n_ways = SMALL_NUMBERS[chosen.n_branches] if chosen.n_branches < len(SMALL_NUMBERS) else f"{chosen.n_branches:,}"
    splits = f"splits these {counted(explanation.n_rows, 'row')} {n_ways} ways{_at(chosen)}"
    scores = f"{chosen.feature} {_scores(chosen, criterion)}"
    if explanation.by_hand:
        return f"Your choice: {scores} and {splits}."
    if rivals := [each for each in explanation.best if each is not chosen]:
        rule = "was drawn first" if tree.growth.n_drawn else "comes first in the table"
        return f"{scores}, in a tie with {_named(rivals)}. It {rule}, so it {splits}."
    if len(explanation.candidates) == 1:
        return f"{scores} and has no rival, so it {splits}."
    most = criterion.superlative
    if any(explanation.given_up(each) < 0 for each in explanation.candidates):
        most += " of the columns with at least the mean gain"
    elif len(explanation.drawn) < len(tree.schema.columns):
        most += f" of the {len(explanation.drawn):,} columns drawn"
    return f"{scores}, {most}, so it {splits}."


def judge_guess(explanation: Explanation, guess: Candidate) -> str:
    """How a learner's pick compares with the best."""
    criterion, best, shortfall = explanation.criterion, explanation.best[0], explanation.given_up(guess)
    scores = f"{guess.feature} {_scores(guess, criterion)}"
    if guess in explanation.best:
        return f"Right: {scores}, and you gave up nothing."
    if guess not in explanation.eligible:
        return f"{scores}, but its gain is below the mean of {figure(explanation.mean_gain)} bits, so it may not win."
    return f"{scores}, so you gave up {figure(shortfall)}{criterion.unit} against {best.feature}."


def _scores(candidate: Candidate, criterion: Criterion) -> str:
    return criterion.achieves(figure(candidate.score(criterion)))


def _at(candidate: Candidate) -> str:
    if not isinstance(side := candidate.branch(0), Side):
        return ""
    return f", at {number_text(side.threshold)}" if np.isfinite(side.threshold) else ", by whether it is missing"


def _named(candidates: list[Candidate]) -> str:
    return listed(islice((each.feature for each in candidates), MOST_NAMED), len(candidates))


def _tell_leaf(tree: Tree, explanation: Explanation) -> str:
    label, n_rows = category_text(tree.prediction(explanation.node)), explanation.n_rows
    if explanation.stop_reason == "pure":
        rows = (
            "The one row here is"
            if n_rows == 1
            else "Both rows here are"
            if n_rows == 2
            else f"All {n_rows:,} rows here are"
        )
        return f"{rows} {label}, so there is nothing left to gain: this is a leaf."
    weights = explanation.class_weights
    tied = np.flatnonzero(weights >= weights.max() - TIE * weights.sum())
    if len(tied) > 1:
        names = class_names(tree)
        why = f"which ties with {listed(names[place] for place in tied[1:])} and comes first"
    else:
        why = "the commonest class" if tree.growth.class_weights is None else "the class with the most weight"
    return f"{_stopping_reason(tree, explanation)}, so this is a leaf. It says {label}, {why}."


def _stopping_reason(tree: Tree, explanation: Explanation) -> str:
    growth, rows = tree.growth, counted(explanation.n_rows, "row")
    match explanation.stop_reason:
        case "inseparable":
            return f"No column tells these {rows} apart"
        case "max_depth":
            return f"The depth limit of {growth.max_depth:,} is reached"
        case "min_samples_leaf":
            return f"No split of these {rows} leaves at least {growth.min_samples_leaf:,} in every branch"
        case "min_gain":
            return f"The best split gains less than the {growth.min_gain:g} required"
        case "max_leaf_nodes":
            return f"Under the limit of {growth.max_leaves:,} on leaves, there is no room for this node's best split"
        case "pruned":
            return "Pruning expects the subtree here to do no better on new rows"
        case _:
            return "You stopped the tree here"
