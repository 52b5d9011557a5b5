"""Choosing a cut-off: the rows that may propose one, and the capacity or costs from which it is derived."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..metrics import Capacity, Costs, Curves, cheapest_cutoff, curves, cutoff_for_capacity, fill_capacity
from ..models import FittedModel, Predictor
from ..models.provenance import SavedPolicy
from ..preparation import Role, Rows
from .judges import Judge, judge_of
from .scores import Score


def cutoff_for_costs(predictor: Predictor, parts: Sequence[Rows], costs: Costs) -> tuple[Role | None, float]:
    """Return the rows that chose the cheapest cut-off for the class of interest, and that cut-off.

    `parts` are the model's labelled rows. If none of them may choose, it is the costs' break-even share.
    A model that was saved with these costs keeps what they gave it then.
    """
    if (saved := saved_cutoff(predictor, costs)) is not None:
        return None, saved
    if not parts:
        return None, costs.break_even
    try:
        role, found = cutoff_curves(predictor, parts, predictor.model.positive)
    except InputError:
        return None, costs.break_even
    return role, cheapest_cutoff(found, costs)


def with_policy(
    model: FittedModel, policy: Capacity | Costs | None, scored: Predictor, parts: Sequence[Rows]
) -> FittedModel:
    """Return a model to save, with the policy that gave it its cut-off.

    A file holds no rows, so each rule's cheapest cut-off is found now, for the `scored` model on its `parts`.
    """
    if policy is None or (cutoff := model.classes.cutoff) is None:
        return model.with_provenance(policy=None)
    cutoffs = {}
    if model.is_forest and isinstance(policy, Costs):
        cutoffs = {name: cutoff_for_costs(each, parts, policy)[1] for name, each in scored.under_each_rule().items()}
    return model.with_provenance(policy=SavedPolicy(policy, model.positive, cutoffs | {model.options.voting: cutoff}))


def at_cheapest(model: FittedModel, costs: Costs, parts: Sequence[Rows]) -> FittedModel:
    """Return a model to save, with the cut-off at which its mistakes cost least."""
    predictor = Predictor.of(model)
    predictor = predictor.with_cutoff(cutoff_for_costs(predictor, parts, costs)[1])
    return with_policy(predictor.model, costs, predictor, parts)


def saved_policy(model: FittedModel) -> Capacity | Costs | None:
    """Return the policy that a model was saved with, unless it has been given another cut-off since."""
    saved, target = model.provenance.policy, model.target
    if saved and target.positive == saved.positive:
        return saved.aim if target.cutoff in saved.cutoffs.values() else None
    return None


def saved_cutoff(predictor: Predictor, policy: Capacity | Costs) -> float | None:
    """Return the share that a policy gave when the model was saved: under its present rule, or else under its own."""
    model, saved = predictor.model, predictor.model.provenance.policy
    if saved is None or (saved.aim, saved.positive) != (policy, model.positive):
        return None
    return saved.cutoffs.get(model.options.voting, next(iter(saved.cutoffs.values()), None))


def under_capacity(predictor: Predictor, capacity: Capacity, X: Any) -> Predictor:
    """Return the model with the cut-off that fills a capacity from rows that stand for its list, as test rows do."""
    shares = predictor.outputs(X)[:, predictor.model.positive]
    return predictor.with_cutoff(fill_capacity(shares, capacity.most_flagged_among(len(shares))).cutoff)


def judge_under(forest: Predictor, policy: Capacity | Costs | None, X: Any) -> Judge:
    """Return what a saved forest's rules are compared by on some rows, under the policy that it was saved with."""
    if policy is None:
        return judge_of(forest.target)
    rules = forest.under_each_rule().items()
    if isinstance(policy, Costs):
        return judge_of(forest.target, {name: saved_cutoff(each, policy) for name, each in rules}, policy)
    return judge_of(
        forest.target, {name: under_capacity(each, policy, X).classes.cutoff for name, each in rules}, policy
    )


def judge_anew(forest: Predictor, judge: Judge, training: Rows, X: Any) -> Judge:
    """Return a judge like another forest's. Its policy gives this one cut-offs of its own, with which to answer X."""
    target = judge.chosen_for(forest.target)
    if not isinstance(costs := judge.policy, Costs):
        return judge_under(forest.with_target(target), judge.policy, X)
    rules = forest.with_target(target).under_each_rule().items()
    return judge_of(target, {name: cutoff_for_costs(each, [training], costs)[1] for name, each in rules}, costs)


def cutoff_curves(predictor: Predictor, parts: Sequence[Rows], positive: int) -> tuple[Role, Curves]:
    """Return the rows from which to propose a cut-off for a class, and their curves.

    `parts` are the model's labelled rows. Validation rows serve best, then a forest's out-of-bag rows. Test rows never
    do, since they would then flatter the model, and nor do out-of-bag rows under a split by time.
    """
    if predictor.model.learned_all_rows and parts[0].name is not Role.LABELLED:
        raise InputError("This model learned from all the rows, so choose the cut-off on the held-out model.")
    by_role = {rows.name: rows for rows in parts}
    rows = by_role.get(Role.VALIDATION) or by_role.get(Role.TRAINING) or by_role[Role.LABELLED]
    is_out_of_bag = rows.name is Role.TRAINING and predictor.model.is_forest
    if is_out_of_bag and not predictor.model.split.has_fair_bags:
        raise InputError("Under a split by time a cut-off is chosen on validation rows: raise their share above 0.")
    shares = (predictor.out_of_bag_outputs(rows.X) if is_out_of_bag else predictor.outputs(rows.X))[:, positive]
    is_scored, is_positive = ~np.isnan(shares), predictor.target.encode(rows.y, len(shares)) == positive
    if not is_scored.any():
        raise InputError("Every row is in every tree's bag, so none can propose a cut-off: grow more trees.")
    return Role.OUT_OF_BAG if is_out_of_bag else rows.name, curves(is_positive[is_scored], shares[is_scored])


def offered_cutoff(score: Score, predictor: Predictor, parts: Sequence[Rows]) -> float | None:
    """Return a cut-off that flags about one row in ten, for a model that only ranks well and has no cut-off yet.

    Test rows have no say in it, so there is none if no other rows can propose one.
    """
    if not score.only_ranks or predictor.classes.cutoff is not None:
        return None
    try:
        _, found = cutoff_curves(predictor, parts, predictor.model.positive)
    except InputError:
        return None
    return cutoff_for_capacity(found, 1, 10)
