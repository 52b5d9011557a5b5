"""One row's vote as a student would write it out: each tree's weight, each class's sum, and who wins."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations

import numpy as np
import pandas as pd

from ..arrays import TIE
from ..evaluation import WeightSpread
from ..models import Ballots, NumberBallots
from ..targets import Quantity
from ..voting import MAJORITY, PERFORMANCE, VOTING_RULES
from ..wording import LONGEST_QUOTED, counted, per_cent, quoted

MOST_WRITTEN_OUT = 12  # the votes of more trees are summed by class
MOST_CLASSES = 3
MINUS = "\N{MINUS SIGN}"
PLACES = range(2, 9)
NEARLY_EQUAL = 0.98  # the effective number of trees over their number; here the weights' SD is a seventh of their mean


@dataclass(frozen=True)
class VoteSum:
    """`lines` has the sum for each of the leading classes, by its index. All of it is plain text."""

    lines: dict[int, str]
    winner: int
    outcome: str


def vote_sum(ballots: Ballots, rule: str) -> VoteSum:
    """A sum has ≈ where its rounded terms do not add up to its rounded total."""
    totals, weights, spec = ballots.totals.loc[rule].to_numpy(), ballots.weights[rule].to_numpy(), _spec(ballots, rule)
    classes = ballots.contenders(MOST_CLASSES, rule)
    lines = {}
    for index in classes:
        terms, total = weights[ballots.votes == index], format(totals[index], spec)
        if VOTING_RULES[rule].values != "votes" or len(terms) < 2:
            lines[index] = total
            continue
        if len(ballots.votes) <= MOST_WRITTEN_OUT:
            texts = [format(term, spec) for term in terms]
            written, by_hand = " + ".join(texts), sum(map(float, texts))
        else:
            mean = "1" if rule == MAJORITY.name else f"{terms.mean():.4g}"
            written = f"{len(terms):,} trees × {mean}{'' if rule == MAJORITY.name else ' on average'}"
            by_hand = len(terms) * float(mean)
        lines[index] = f"{written} {'=' if format(by_hand, spec) == total else '≈'} {total}"
    return VoteSum(lines, ballots.winner(rule), _outcome(ballots, rule, classes, spec))


def estimate_sum(ballots: NumberBallots, rule: str) -> str:
    """Return a line such as `Mean of 100 trees $201,340 + correction $2,110 = $203,450`.

    The mean takes up the rounding, so the line adds up as it is printed and every rule shows the same correction.
    """
    target, parts = ballots.target, ballots.parts.loc[rule]
    steps = {"correction": parts["correction"]} if ballots.is_corrected else {}
    if held := round(float(parts["held"]), target.places):
        steps["held within the values seen"] = held
    estimate = round(float(parts["estimate"]), target.places)
    steps = {name: round(float(step), target.places) for name, step in steps.items()}
    mean, how = estimate - sum(steps.values()), "Weighted mean" if target.rules[rule].score else "Mean"
    terms = [f"{MINUS if step < 0 else '+'} {name} {target.text(abs(step))}" for name, step in steps.items()]
    start = f"{how} of {counted(len(ballots.answers), 'tree')}"
    return " ".join([start, *([target.text(mean), *terms] if terms else []), "=", target.text(estimate)])


def mean_sum(ballots: NumberBallots, rule: str) -> str:
    """Return the trees' mean term by term, or nothing if there are too many."""
    text, answers, weights = ballots.target.text, ballots.answers[rule], ballots.weights[rule]
    if not 1 < len(answers) <= MOST_WRITTEN_OUT:
        return ""
    if ballots.target.rules[rule].score:
        terms = [f"{weight:.3g} × {text(answer)}" for weight, answer in zip(weights, answers, strict=True)]
    else:
        terms = list(map(text, answers))
    return f"({' + '.join(terms)}) / {weights.sum():.4g}"


def class_name(ballots: Ballots, index: int) -> str:
    """A name that could be taken for one of the numbers around it is quoted, and so is a long one, cut short."""
    name = ballots.target.names[index]
    return name if name[:1].isalpha() and len(name) <= LONGEST_QUOTED else quoted(name)


def _outcome(ballots: Ballots, rule: str, classes: list[int], spec: str) -> str:
    target, winner, totals = ballots.target_of(rule), ballots.winner(rule), ballots.totals.loc[rule].to_numpy()
    name = class_name(ballots, winner)
    if target.cutoff is not None and target.positive is not None:
        share = ballots.shares.loc[rule].iloc[target.positive]
        places = next((n for n in range(1, 7) if round(100 * share, n) != round(100 * target.cutoff, n)), 1)
        cutoff = f"its cut-off of {per_cent(target.cutoff)}"
        if winner == target.positive:
            return f"{name} wins: {share:.{places}%} of the vote reaches {cutoff}"
        return f"{name} wins: {class_name(ballots, target.positive)} has {share:.{places}%} of the vote, below {cutoff}"
    score = " to ".join(format(total, spec) for total in sorted(totals[classes], reverse=True))
    if ballots.is_tied(rule):
        return f"A tie, {score}, goes to the first class: {name}"
    return f"{name} wins {score}"


def _spec(ballots: Ballots, rule: str) -> str:
    """Return the format with the fewest places that keep unequal totals in order, as shown and as added by hand."""
    if rule == MAJORITY.name:
        return ".0f"
    totals, weights = ballots.totals.loc[rule].to_numpy(), ballots.weights[rule].to_numpy()
    is_written_out = VOTING_RULES[rule].values == "votes" and len(weights) <= MOST_WRITTEN_OUT
    terms = {index: weights[ballots.votes == index] for index in ballots.contenders(MOST_CLASSES, rule)}
    pairs = [(more, less) for more, less in permutations(terms, 2) if totals[more] * (1 - TIE) > totals[less]]

    def keeps_order(spec: str) -> bool:
        def added(numbers: Iterable[float]) -> Decimal:
            return sum((Decimal(format(number, spec)) for number in numbers), Decimal())

        shown = all(added([totals[more]]) > added([totals[less]]) for more, less in pairs)
        return shown and (not is_written_out or all(added(terms[more]) > added(terms[less]) for more, less in pairs))

    specs = [f".{places}{'f' if weights.max() >= 0.1 else 'e'}" for places in PLACES]
    return next(filter(keeps_order, specs), specs[-1])


def weight_texts(ballots: Ballots) -> list[str]:
    """Return each voter's performance weight, as its sum has it."""
    spec = _spec(ballots, PERFORMANCE.name)
    return [format(weight, spec) for weight in ballots.weights[PERFORMANCE.name]]


def weight_origins(records: pd.DataFrame, source: str, power: float) -> list[str]:
    """Return where each tree's weight comes from, given `ScoredForest.records` and its `weight_source`."""
    ending = "" if power == 1 else f", to the power {power:g}"
    if not records["accuracy"].fillna(0).any():
        return [f"no tree is right on any {source} row, so all weigh"] * len(records)

    def origin(record: dict) -> str:
        if np.isnan(record["accuracy"]):
            return f"no {source} row to test it on, so the average"
        if "rows" not in record:
            return f"right on {record['accuracy']:.1%} of its {source} rows{ending}"
        return f"right on {record['right']:,} of {counted(record['rows'], f'{source} row')}{ending}"

    return [origin(record) for record in records.to_dict("records")]


def error_origins(records: pd.DataFrame, source: str, target: Quantity) -> list[str]:
    """Return `weight_origins` for a number."""

    def origin(record: dict) -> str:
        if np.isnan(record["rmse"]):
            return f"no {source} row to test it on"
        rows = counted(record["rows"], f"{source} row") if "rows" in record else f"its {source} rows"
        return f"off by {target.text(record['rmse'])} (RMSE) on {rows}"

    return [origin(record) for record in records.to_dict("records")]


def agreement_reason(spread: WeightSpread, n_trees: int) -> str:
    """Return why performance voting changes no answer."""
    if spread.lightest == spread.heaviest:
        return "Every tree has the same weight."
    spec = ".2f" if spread.heaviest >= 0.1 else ".2g"
    span = f"from {spread.lightest:{spec}} to {spread.heaviest:{spec}}"
    if spread.effective_trees >= NEARLY_EQUAL * n_trees:
        return f"The trees' weights are nearly equal, {span}, so they tip no vote."
    return f"The trees' weights run {span}, but the losing side is never heavy enough to win."
