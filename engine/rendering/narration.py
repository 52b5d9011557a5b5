"""What happened at a node, and what a decision map shows, in sentences. It is plain text, and holds users' own."""

from itertools import islice

import numpy as np

from ..display import readable
from ..explaining import DecisionMap
from ..explaining.candidates import Candidate
from ..explaining.gain_tables import NodeGains
from ..trees.branches import Side
from ..trees.tree import Tree
from ..wording import category_text, counted, listed
from .formats import figure
from .phrases import Figures, answer_text
from .tree_words import tree_words

SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MOST_NAMED = 3
MOST_DRAWN_NAMED = 100


def node_sentence(tree: Tree, gains: NodeGains) -> str:
    """Return the sentence that says what happened at a node."""
    if gains.chosen is None:
        return _leaf_sentence(tree, gains)
    chosen, criterion = gains.chosen, gains.criterion
    count = SMALL_NUMBERS[chosen.n_branches] if chosen.n_branches < len(SMALL_NUMBERS) else f"{chosen.n_branches:,}"
    splits = f"splits these {counted(gains.n_rows, 'row')} {count} ways{_at(chosen)}"
    scores = f"{chosen.feature} {_scores(gains, chosen)}"
    if gains.by_hand:
        return f"Your choice: {scores} and {splits}."
    if not gains.has_rivals:
        return f"{scores} and {splits}."
    if rivals := [each for each in gains.best if each is not chosen]:
        rule = "was drawn first" if tree.growth.n_drawn else "comes first in the table"
        return f"{scores}, in a tie with {_named(rivals)}. {chosen.feature} {rule}, so it {splits}."
    if len(gains.candidates) == 1:
        return f"{scores} and has no rival, so it {splits}."
    most = criterion.superlative + (" after charges" if gains.charged and not chosen.charge else "")
    if any(gains.given_up(each) < 0 for each in gains.candidates):
        most += " of the columns with at least the mean gain"
    elif len(gains.drawn) < len(tree.schema.features):
        most += f" of the {len(gains.drawn):,} columns drawn"
    return f"{scores}, {most}, so it {splits}."


def judge_guess(gains: NodeGains, guess: Candidate) -> str:
    """Return how a learner's pick compares with the best."""
    criterion, best, shortfall = gains.criterion, gains.best[0], gains.given_up(guess)
    scores = f"{guess.feature} {_scores(gains, guess)}"
    if guess in gains.best:
        return f"Right: {scores}, and you gave up nothing."
    if guess not in gains.eligible:
        return f"{scores}, but its gain is below the mean of {_mean_gain(gains)}, so it may not win."
    return f"{scores}, so you gave up {_figure(gains, shortfall)}{criterion.unit} against {best.feature}."


def table_notes(tree: Tree, gains: NodeGains) -> list[str]:
    """Return the sentences under a node's gain table: what is not in it and why, and how sure a leaf can be."""
    notes = [] if gains.stop_reason == "pure" else _notes_on_columns(tree, gains)
    return notes if gains.chosen else notes + tree_words(tree).leaf_notes(gains.node)


def _notes_on_columns(tree: Tree, gains: NodeGains) -> list[str]:
    if not gains.has_rivals:
        return ["A model file holds no training rows, so the other columns' gains are not known."]
    notes, drawn, growth = [], gains.drawn, tree.growth
    if growth.n_drawn:
        names = ", ".join(drawn[:MOST_DRAWN_NAMED])
        notes.append(f"Drawn at this node, {len(drawn):,} of {counted(len(tree.schema.features), 'column')}: {names}.")
    if gains.constant:
        alike = "the same value" if growth.max_bins is None else "the same value, or bin of values"
        notes.append(f"{listed(gains.constant)} cannot split these rows: they all have {alike}.")
    if gains.too_small:
        why = f"a branch would have fewer than the {growth.min_samples_leaf:,} rows that a leaf needs"
        notes.append(f"{listed(gains.too_small)} cannot split these rows: {why}.")
    if right := [each.feature for each in gains.splits if each.missing_side == "right"]:  # a row's label shows "left"
        notes.append(f"Missing values go right (>) for {listed(dict.fromkeys(right))}.")
    for each in gains.charged[:MOST_NAMED]:
        charge = f"{_figure(gains, each.charge)}{gains.criterion.impurity.unit}"
        notes.append(f"{each.feature} is charged {charge}, as its {each.n_categories:,} categories would gain by luck.")
    if len(gains.eligible) < len(gains.candidates):
        notes.append(f"A column is barred if it gains less than the mean, {_mean_gain(gains)}.")
    return notes


def _mean_gain(gains: NodeGains) -> str:
    return f"{figure(gains.mean_gain)}{gains.criterion.impurity.unit}"


def _figure(gains: NodeGains, number: float) -> str:
    return Figures.at(gains.tree, gains.node)(number)


def _scores(gains: NodeGains, candidate: Candidate) -> str:
    score = _figure(gains, candidate.score(gains.criterion)) + tree_words(gains.tree).gain_remark(gains, candidate)
    return gains.criterion.achieves(score) + (" after its charge" if candidate.charge else "")


def _at(candidate: Candidate) -> str:
    if not isinstance(side := candidate.branch(0), Side):
        return ""
    if np.isinf(side.threshold):
        return ", by whether it is missing"
    missing = f", with missing values going {candidate.missing_side}" if candidate.missing_side else ""
    return f", at {side.column.threshold_text(side.threshold)}{missing}"


def _named(candidates: list[Candidate]) -> str:
    return listed(islice((each.feature for each in candidates), MOST_NAMED), len(candidates))


def _leaf_sentence(tree: Tree, gains: NodeGains) -> str:
    label, n_rows = answer_text(tree, gains.node), gains.n_rows
    if gains.stop_reason == "pure":
        rows = {1: "The one row here is", 2: "Both rows here are"}.get(n_rows, f"All {n_rows:,} rows here are")
        return f"{rows} {label}, so there is nothing left to gain: this is a leaf."
    why = tree_words(tree).why(gains.node)
    return f"{_stopping_reason(tree, gains)}, so this is a leaf. It says {label}, {why}."


def _stopping_reason(tree: Tree, gains: NodeGains) -> str:
    growth, rows = tree.growth, counted(gains.n_rows, "row")
    match gains.stop_reason:
        case "inseparable":
            return f"No column tells these {rows} apart"
        case "max_depth":
            return f"The depth limit of {growth.max_depth:,} is reached"
        case "min_samples_leaf":
            return f"No split of these {rows} leaves at least {growth.min_samples_leaf:,} in every branch"
        case "min_gain":
            return f"The best split gains less than the {growth.min_gain:g} required"
        case "max_leaf_nodes":
            leaves = counted(growth.max_leaves or 0, "leaf", "leaves")
            return f"The limit of {leaves} has no room for this node's best split"
        case "pruned":
            return "Pruning expects the subtree here to do no better on new rows"
        case _:
            return "You stopped the tree here"


def map_note(plane: DecisionMap) -> str:
    """Return how the other columns are held and which rows are plotted, or nothing if the map shows everything."""
    sentences = []
    if plane.held:
        values = listed(f"{name} = {category_text(readable(value))}" for name, value in plane.held.items())
        sentences.append(f"Other columns are held at a median or commonest value ({values}), so a row may differ.")
    n_plotted = np.count_nonzero(~np.isnan(plane.across.points + plane.up.points))
    if n_plotted < plane.n_rows:
        sentences.append(f"{n_plotted:,} of {counted(plane.n_rows, 'row')} are plotted.")
    return " ".join(sentences)
