"""The cut-off at which a model's mistakes cost least, derived again for each model and voting rule."""

from collections.abc import Sequence

from ..errors import InputError
from ..metrics import Costs, cheapest_cutoff
from ..models import Predictor
from ..preparation import Role, Rows
from .held_out import cutoff_curves


def cutoff_for_costs(predictor: Predictor, parts: Sequence[Rows], costs: Costs) -> tuple[Role | None, float]:
    """Return the rows that chose the cheapest cut-off for the class of interest, and that cut-off.

    `parts` are the model's labelled rows. If none of them may choose, it is the costs' break-even share.
    """
    if not parts:
        return None, costs.break_even
    try:
        role, found = cutoff_curves(predictor, parts, predictor.model.positive)
    except InputError:
        return None, costs.break_even
    return role, cheapest_cutoff(found, costs)
