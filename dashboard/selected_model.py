"""The selected model, as every page uses it: with its voting rule, its cut-off and its rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from engine.evaluation import (
    UNSEEN,
    Judge,
    Score,
    answered_unseen,
    cutoff_for_costs,
    fair_role,
    judge_of,
    saved_cutoff,
    score_of,
)
from engine.metrics import Capacity, Costs, Filling, fill_capacity
from engine.models import FittedModel, Predictor
from engine.preparation import Role, Rows
from engine.reading import Table
from engine.rendering import Words, description
from engine.targets import Classes, Quantity, Target

from . import labelled_file, text
from .background import require_forest, single_tree
from .frame import LONGEST_NAME, set_context_line
from .state import Data, ModelKind, Scope, Upload, Workspace
from .state.model_controls import ModelControls

T = TypeVar("T")

TITLES = {ModelKind.TREE: "Single tree", ModelKind.FOREST: "Forest", ModelKind.OPENED: "Opened model"}
SCOPES = {ModelKind.TREE: Scope.TREE, ModelKind.FOREST: Scope.WEIGHTS, ModelKind.OPENED: Scope.OPENED}
CUTOFF_FLATTERY = "These rows helped to choose the cut-off, so they flatter it a little."


@dataclass(frozen=True, eq=False)
class SelectedModel:
    """A model and the choices that go with it.

    data: what it was trained on. A model file holds none, and is measured on a labelled file if it is given one.
    source_name: the name of that table, or of the model's file.
    held_out: if it learned from all the rows, the model with the same settings that did not. Only that can be scored.
    trees: a mask of the trees that take part, if it is about a row that the others learned from.
    """

    workspace: Workspace
    kind: ModelKind
    predictor: Predictor
    data: Data | None
    source_name: str
    held_out: "SelectedModel | None" = None
    trees: np.ndarray | None = None

    @property
    def model(self) -> FittedModel:
        return self.predictor.model

    @property
    def target(self) -> Target:
        return self.predictor.target

    @property
    def scored(self) -> "SelectedModel":
        """The model whose scores are given for this one: itself, unless it learned from all the rows."""
        return self.held_out or self

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    @cached_property
    def choices(self) -> ModelControls:
        return self.workspace.controls_of(self.kind)

    @property
    def words(self) -> Words:
        return self.choices.words

    @property
    def training(self) -> Rows | None:
        return self.data.dataset.training if self.data else None

    @property
    def rows(self) -> Rows | None:
        """The rows to measure it on."""
        return self.data.dataset.scored if self.data else labelled_file.rows(self.workspace)

    @property
    def fair_rows(self) -> Rows | None:
        """The rows for a headline. If none are held out, they are out of bag or cross-validated."""
        if self.data is None:
            return self.rows
        rows = self.data.dataset.parts[-1]
        return self.unseen(fair_role(self.model, rows))[0] if rows is self.training else rows

    def unseen(self, role: Role) -> tuple[Rows, np.ndarray]:
        """Its training rows and their class shares, out of bag or cross-validated."""
        assert self.training
        work = partial(answered_unseen, self.predictor, self.training, role)
        return self.workspace.memo(self.scope, (self.kind, self.predictor.voting, role), work)

    def outputs(self, rows: Rows) -> np.ndarray:
        """Its outputs for some labelled rows. They are kept while the cut-off changes, so never change them."""
        if rows.name in UNSEEN:
            return self.unseen(rows.name)[1]
        key = "outputs", self._trees_key, self.predictor.voting, rows
        return self.workspace.memo(self.scope, key, lambda: self.predictor.outputs(rows.X))

    def score_on(self, rows: Rows) -> Score:
        return self.memo(
            ("score", rows, self.target, self.policy),
            lambda: score_of(self.predictor, rows, self.outputs(rows), self.policy),
        )

    def only_ranks(self, rows: Rows) -> bool:
        """Whether it ranks a class well, but is no more accurate than the baseline. Training rows cannot show that."""
        return rows is not self.training and self.score_on(rows).only_ranks

    def of_trees(self, trees: np.ndarray | None) -> "SelectedModel":
        return self if trees is None else replace(self, predictor=self.predictor.of_trees(trees), trees=trees)

    @property
    def table(self) -> Table | None:
        """The table that `rows` are of."""
        return (self.data.test_table or self.data.table) if self.data else labelled_file.table(self.workspace)

    @property
    def parts(self) -> list[Rows]:
        """All the rows whose classes are known, with those to measure it on first."""
        others = reversed(self.data.dataset.parts) if self.data else ()
        return [rows for rows in dict.fromkeys([self.rows, *others]) if rows]

    @property
    def files(self) -> list[Upload]:
        """The uploads that those rows come from."""
        sources = [self.data.source, self.data.test_file] if self.data else [self.workspace.shared.labelled_file.value]
        return [each for each in sources if isinstance(each, Upload)]

    @property
    def classes(self) -> list:
        """The model's classes, and then any others that its data has. One of them is the class of interest."""
        known = self.predictor.classes.labels.tolist()
        return list(dict.fromkeys([*known, *(self.data.dataset.classes if self.data else ())]))

    @property
    def is_for_analysis(self) -> bool:
        """Whether it is there to give answers, and not to teach the algorithm."""
        return self.data is None or self.workspace.project.is_for_analysis

    @property
    def scope(self) -> Scope:
        return SCOPES[self.kind]

    @property
    def key(self) -> Hashable:
        """With `scope`, all that its answers and its rows depend on: part of the key of a job or a result."""
        return self.key_for_every_rule, self.predictor.voting

    @property
    def key_for_every_rule(self) -> Hashable:
        """`key`, for work that covers all of a forest's voting rules at once."""
        shared, target = self.workspace.shared, self.target
        chosen = tuple((target.cutoff_option or {}).items()) if isinstance(target, Classes) else target.coverage
        labelled = None if self.data else (shared.labelled_file.value, shared.labelled_target.value)
        return self._trees_key, chosen, labelled

    @property
    def _trees_key(self) -> Hashable:
        return self.kind, self.held_out is None, None if self.trees is None else self.trees.tobytes()

    def chose_cutoff_on(self, role: str) -> bool:
        """Whether the cut-off in use was chosen on these rows."""
        if isinstance(costs := self.policy, Costs):
            return self.cheapest(costs)[0] == role
        return self.choices.cutoff_chosen_on.value == (self.choices.cutoff.value, role)

    @property
    def policy(self) -> Capacity | Costs | None:
        """What its cut-off is derived from, unless that is a plain share."""
        if not isinstance(kept := self.choices.cutoff.value, Capacity | Costs):
            return None
        return kept if self.choices.class_of_interest.value in self.predictor.classes.labels.tolist() else None

    def with_cutoff(self, share: float | None) -> "SelectedModel":
        return self if share == self.target.cutoff else replace(self, predictor=self.predictor.with_cutoff(share))

    def under_policy(self, rows: Rows | None = None) -> "SelectedModel":
        """The model with the cut-off that its policy gives it. A capacity is filled from `rows`, or its own."""
        if isinstance(policy := self.policy, Costs):
            return self.with_cutoff(self.cheapest(policy)[1])
        is_learned = policy and self.is_for_analysis and self.rows is self.training
        if policy and (rows := rows or (self.fair_rows if is_learned else self.rows)):
            return self.with_cutoff(self.filling(policy, rows).cutoff)
        return self.with_cutoff(saved_cutoff(self.predictor, policy)) if policy else self

    def under_rule(self, voting: str, rows: Rows | None = None) -> "SelectedModel":
        """The forest under another rule, with the cut-off that its policy gives that rule."""
        return replace(self, predictor=Predictor.of(self.model, voting)).under_policy(rows)

    @cached_property
    def judge(self) -> Judge:
        """What a forest's rules are compared by. Under a policy, each has the cut-off that it would have in use."""
        return self.judge_on(None)

    def judge_on(self, rows: Rows | None) -> Judge:
        """`judge`, with any capacity filled from these rows."""
        if (policy := self.policy) is None:
            return judge_of(self.target)
        cutoffs = {rule: self.under_rule(rule, rows).predictor.classes.cutoff for rule in self.model.rules}
        return judge_of(self.target, cutoffs, policy)

    def cheapest(self, costs: Costs) -> tuple[Role | None, float]:
        """The rows that choose its cheapest cut-off, and that cut-off."""
        uncut = self.scored.with_cutoff(None)
        work = partial(cutoff_for_costs, uncut.predictor, uncut.parts, costs)
        return uncut.memo(("cheapest", self.model.positive, costs), work)

    def filling(self, capacity: Capacity, rows: Rows) -> Filling:
        uncut, positive = self.with_cutoff(None), self.model.positive
        shares = uncut.memo(("shares of", rows, positive), lambda: uncut.outputs(rows)[:, positive])
        return fill_capacity(shares, capacity.most_flagged_among(len(shares)))

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for this model, rule and cut-off."""
        return self.workspace.memo(self.scope, (self.key, key), compute)

    def memo_for_every_rule(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.workspace.memo(self.scope, (self.key_for_every_rule, key), compute)

    def file_name(self, ending: str) -> str:
        return text.file_name(self.source_name, f"-{self.kind}{ending}" if self.data else ending)


def selected_model(workspace: Workspace, kind: ModelKind | None = None) -> SelectedModel:
    """The model of the selected kind, or of `kind`. Until a forest has grown, the page ends here."""
    kind = kind or workspace.model_kind.value
    if kind == ModelKind.OPENED and (file := workspace.shared.opened_file.value):
        predictor = under_choices(workspace.opened_model, workspace.controls_of(kind))
        name = text.markdown(text.shortened(file.name, LONGEST_NAME))
        if kind == workspace.model_kind.value:  # and it is not just beside another
            set_context_line(f"Opened model: **{name}** · {text.markdown(description(predictor))}")
        return SelectedModel(workspace, kind, predictor, None, file.name).under_policy()
    grown = single_tree(workspace) if kind == ModelKind.TREE else require_forest(workspace)
    grown = grown.with_provenance(findings=workspace.data.findings)
    if not workspace.project.is_for_analysis:  # in a lesson, every tree votes on every row
        grown = replace(grown, learned=None)
    predictor = under_choices(grown, workspace.own)
    return SelectedModel(workspace, kind, predictor, workspace.data, workspace.data.table.name).under_policy()


def under_choices(model: FittedModel, choices: ModelControls) -> Predictor:
    """The model with the rule that is chosen, and the coverage or the class of interest and any plain cut-off."""
    model = model.with_provenance(rows_name=choices.rows_name.value, outcome_names=choices.outcome_names.value)
    target, label, cutoff = model.target, choices.class_of_interest.value, choices.cutoff.value
    if isinstance(target, Quantity):
        target = target.with_coverage(choices.coverage.value)
    else:
        positive = target.index(label) if label in target.labels.tolist() else None
        target = target.with_interest(positive, None if isinstance(cutoff, Capacity | Costs) else cutoff)
    model = model.with_target(target)
    return Predictor.of(model, choices.voting.value if model.is_forest else None)


def is_forest(workspace: Workspace, kind: ModelKind) -> bool:
    """Whether the model of this kind is a forest. Nothing is grown to find out."""
    if kind == ModelKind.OPENED:
        return kind in workspace.model_kinds and workspace.opened_model.is_forest
    return kind == ModelKind.FOREST
