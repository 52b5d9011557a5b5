"""One model's choices, bound to the defaults and the options that the model gives them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from engine.evaluation import saved_policy
from engine.metrics import Capacity, Costs
from engine.models import FittedModel
from engine.preparation import Dataset, usual_forest_options
from engine.rendering import WORDS, Words
from engine.targets import DEFAULT_COVERAGE, Classes
from engine.voting import VotingRule

from .choice import Choice
from .fields import FieldChoice
from .history import History
from .model_choices import ModelChoices, OpenedChoices, TypedCells

COVERAGES = (0.8, DEFAULT_COVERAGE, 0.95)


@dataclass(frozen=True)
class ModelControls:
    """What a page may show and change of one model. None of it needs the model to have grown.

    target_kind: "classes" or "number", the key of the tables of words and panels.
    rules: the voting rules that it can use.
    class_of_interest: None for a number.
    cutoff: the share from which the model answers the class of interest, or the policy from which that share is
        derived. None lets the greatest share win.
    coverage: how many of a number's ranges are to hold the actual value.
    typed_row: the cells typed over the selected row, by column.
    tree_index: which of the forest's trees the stepper and the viewer show. None is the single tree.
    rows_name, outcome_name: the user's own words for the rows, and for the class of interest or the number.
    """

    target_kind: str
    rules: dict[str, VotingRule]
    voting: Choice[str]
    class_of_interest: Choice[Any]
    cutoff: Choice[float | Capacity | Costs | None]
    cutoff_chosen_on: Choice[tuple[float, str] | None]
    coverage: Choice[float]
    typed_row: Choice[TypedCells]
    tree_index: Choice[int | None]
    rows_name: Choice[str]
    outcome_names: Choice[dict[str, str]]

    @property
    def outcome_name(self) -> Choice[str]:
        label = self.class_of_interest.value
        return self.outcome_names.at("" if label is None else str(label), "")

    @property
    def words(self) -> Words:
        return WORDS[self.target_kind].with_names(self.rows_name.value, self.outcome_name.value)


def own_controls(history: History, dataset: Dataset) -> ModelControls:
    """The choices of the visitor's tree and forest."""
    choices, project = ModelChoices(history), history.project
    usual = usual_forest_options(dataset, is_lesson=not project.is_for_analysis)
    rules = usual.target_type.rules
    return ModelControls(
        dataset.kind,
        rules,
        choices.voting.starting_at(usual.voting).among(rules),
        _class_choice(history, choices.class_of_interest, dataset.classes, dataset.usual_positive, choices.cutoff),
        choices.cutoff if dataset.classes else choices.cutoff.among([None]),
        choices.cutoff_chosen_on,
        choices.coverage.starting_at(DEFAULT_COVERAGE).among(COVERAGES),
        choices.typed_row,
        choices.tree_index.among(range(project.forest_settings.n_estimators)),
        choices.rows_name,
        choices.outcome_names,
    )


def opened_controls(history: History, model: FittedModel) -> ModelControls:
    """The opened model's choices, which start as its file has them."""
    choices, target = OpenedChoices(history), model.target
    if isinstance(target, Classes):
        classes, positive, coverage = target.labels.tolist(), target.label(model.positive), DEFAULT_COVERAGE
        cutoff = choices.cutoff.starting_at(saved_policy(model) or target.cutoff)
    else:
        classes, positive, coverage, cutoff = [], None, target.coverage, choices.cutoff.among([None])
    return ModelControls(
        target.kind,
        model.rules,
        choices.voting.starting_at(model.options.voting).among(model.rules),
        _class_choice(history, choices.class_of_interest, classes, positive, cutoff),
        cutoff,
        choices.cutoff_chosen_on,
        choices.coverage.starting_at(coverage).among(COVERAGES),
        choices.typed_row,
        choices.tree_index.starting_at(0).among(range(len(model.members))),
        choices.rows_name.starting_at(model.provenance.rows_name),
        choices.outcome_names.starting_at(model.provenance.outcome_names),
    )


def _class_choice(
    history: History, kept: FieldChoice[str], classes: Iterable, default: Any, cutoff: Choice
) -> Choice[Any]:
    """A choice among classes of any type, kept as text. A cut-off belongs to its class, so another clears it."""
    by_text = {str(each): each for each in classes}
    text = kept.starting_at(str(default)).among(by_text)

    def set_(label: Any) -> None:
        if str(label) != text.value:
            before, had_cutoff = history.project, cutoff.value is not None
            text.set(str(label))
            cutoff.set(None)
            if had_cutoff and cutoff.value is None:
                history.set_aside("the cut-off", before)

    return Choice(text.name, lambda: by_text.get(text.value), set_)
