"""A second model on the same rows: the tree, a forest under another rule, or an opened model beside the current one."""

from engine import InputError
from engine.preparation import Rows
from engine.rendering import learned_caution
from engine.scoring import is_training_table, n_rows_among, same_rows

from ..selected_model import SelectedModel, is_forest, selected_model
from ..selected_row import origin_of, table_of
from ..state import ModelKind, Workspace

NOTHING = "nothing"
MODELS = {
    ModelKind.TREE: "vs the single tree",
    ModelKind.FOREST: "vs the current forest",
    ModelKind.OPENED: "vs the opened model",
}


def rival_titles(workspace: Workspace) -> dict[str, str]:
    """What the selected model can be compared with, by name: a kind of model, or a voting rule of its forest."""
    kind = workspace.model_kind.value
    choices, has_rules = workspace.controls_of(kind), is_forest(workspace, kind)
    if kind == ModelKind.OPENED:
        kinds = [ModelKind.FOREST, ModelKind.TREE] * _are_alike(workspace)
    else:
        kinds = [ModelKind.TREE] * has_rules + [ModelKind.OPENED] * _are_alike(workspace)
    rules = [rule for rule in choices.rules if not (has_rules and rule == choices.voting.value)]
    titles: dict[str, str] = {NOTHING: "No comparison", **{each: MODELS[each] for each in kinds}}
    return titles | {rule: f"vs {rule} voting" for rule in rules if has_rules or kind == ModelKind.TREE}


def _are_alike(workspace: Workspace) -> bool:
    """Whether there is an opened model with the table's target. One from the library may not know its target's name."""
    if ModelKind.OPENED not in workspace.model_kinds:
        return False
    target, dataset = workspace.opened_model.target, workspace.dataset
    has_name = target.name is None or workspace.data.table.present([target.name]).get(target.name) == dataset.target
    return has_name and target.kind == dataset.kind


def rival_model(selected: SelectedModel, name: str) -> SelectedModel:
    workspace = selected.workspace
    if name in MODELS:
        return selected_model(workspace, ModelKind(name))
    return (selected if selected.model.is_forest else selected_model(workspace, ModelKind.FOREST)).under_rule(name)


def rival_rows(selected: SelectedModel, rival: SelectedModel, rows: Rows) -> tuple[Rows, str]:
    """The rows as a model of another table reads them, and any caution that it may have learned from them."""
    table = table_of(selected, origin_of(selected, rows))
    assert table

    def read() -> tuple[Rows, str]:
        own, labelled = same_rows(rival.model, table, rows)
        if rival.training:
            return own, learned_caution(f"The {rival.kind}", n_rows_among(rival.model, own, rival.training))
        if is_training_table(rival.model, labelled):
            return own, learned_caution("The opened model", len(own.y))
        return own, learned_caution("A model file", None)

    try:
        return rival.workspace.memo(rival.scope, ("same rows", rival.kind, rows), read)
    except InputError as error:
        raise InputError(f"The two models cannot be compared on {table.name}. {error}") from None
