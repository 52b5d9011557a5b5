"""A cut-off in words, with what it is there to do."""

from typing import Any

from ..metrics import Capacity, Costs, Filling, Saving
from ..targets import Target
from ..wording import category_text, per_cent, quoted
from .formats import fine_share


def cutoff_text(target: Target) -> str:
    """A target's cut-off in words, such as `“Yes” from a share of 25%`; or nothing."""
    option = target.cutoff_option or {}
    return "".join(f"{quoted(label)} from a share of {per_cent(share)}" for label, share in option.items())


def cutoff_offer(positive: Any, cutoff: float) -> str:
    """What to do with a model that only ranks well. `cutoff` is the one that flags a tenth of the rows."""
    return f"A cut-off of {per_cent(cutoff)} for {quoted(category_text(positive))} would flag about the top tenth."


def policy_text(target: Target, policy: Capacity | Costs | None) -> str:
    """Return a cut-off with its purpose: `“Yes” from a share of 61%, to flag at most 100`. Nothing if it has none."""
    if not (cutoff := cutoff_text(target)) or policy is None:
        return cutoff
    if isinstance(policy, Costs):
        return f"{cutoff}, {costs_text(policy)}"
    return f"{cutoff}, {capacity_text(policy)}"


def capacity_text(capacity: Capacity) -> str:
    return f"to flag at most {capacity.n_actions:,}" + (f" in {capacity.out_of:,}" if capacity.out_of else "")


def costs_text(costs: Costs) -> str:
    return f"the cheapest if a miss costs {costs.miss:,.10g} and a false alarm {costs.false_alarm:,.10g}"


def cost_text(value: float) -> str:
    """Return a cost, in whatever unit the user has in mind."""
    return f"{value:,.2f}".removesuffix(".00")


def saving_sentence(result: Saving) -> str:
    def against(saved: float, rival: str) -> str:
        return f"{cost_text(abs(saved))} {'less' if saved >= 0 else 'more'} than acting on {rival}"

    rivals = f"{against(result.against_none, 'none')}, and {against(result.against_all, 'all')}"
    return f"Its mistakes cost {cost_text(result.cost)}: {rivals}."


def tie_note(filling: Filling) -> str:
    """Return how a list settled a tie across its last place, or nothing."""
    if not filling.n_tied:
        return ""
    n_above = filling.n_flagged if filling.n_flagged < filling.most_flagged else 0
    tied, n_taken = f"{filling.n_tied:,} rows tie at {fine_share(filling.tied_share)}", filling.most_flagged - n_above
    return f"{tied}, so the file's order picks {n_taken:,} of them."
