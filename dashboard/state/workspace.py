"""One visitor's choices and models."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, replace
from typing import Any, cast

import streamlit as st

from engine.forests import ForestClassifier, reweighted
from engine.preparation import FEWEST_ROWS_TO_SPLIT, as_validation
from engine.scoring import Model
from engine.trees import Edit, ID3Classifier, carried_over, take_over
from engine.voting import MAJORITY, SMOOTHED
from engine.wording import counted

from . import choices
from .cached_project import CachedProject
from .caches import GrownForest, OpenedModel
from .choice import Choice
from .choices.shared import FOREST, OPENED, TREE, HandEdits, SharedChoices
from .class_choice import class_choice
from .controls import ForestControls, TreeControls, WeightingControls
from .data import Data, Upload
from .forest_work import ForestWork
from .history import Loss
from .memory import Footprint
from .project import Project
from .settings import ForestSettings, TreeSettings, Weighting
from .streamlit_internals import is_in_a_run
from .tree_size import usual_tree_settings


class Workspace(CachedProject):
    """What a page works with: the choices, and the models that they lead to."""

    def __init__(self, data: Data, project: Project | None = None) -> None:
        super().__init__(data, project or Project(data.origin, usual_tree_settings(data)))
        self.address: dict[str, str] = {}  # the query that the browser was last given
        self.is_unkept = False  # whether the last attempt to save it to the server's folder failed

        self.tree_controls = TreeControls(self)
        self.forest_controls = ForestControls(self)
        self.weighting_controls = WeightingControls(self)
        self.shared = SharedChoices(self)
        self.data_page = choices.DataChoices(self)
        self.grow = choices.GrowChoices(self)
        self.practice = choices.PracticeChoices(self)
        self.explore = choices.ExploreChoices(self)
        self.forest_page = choices.ForestChoices(self)
        self.matrix = choices.MatrixChoices(self)
        self.explain = choices.ExplainChoices(self)
        self.predict = choices.PredictChoices(self)

    def copy(self) -> "Workspace":
        """A workspace that starts as this one, and shares its table and its opened model."""
        other = Workspace(self.data, self.project)
        other._opened, other.address = self._opened, self.address
        return other

    # Settings

    @property
    def tree_settings(self) -> TreeSettings:
        return self.project.tree_settings

    @tree_settings.setter
    def tree_settings(self, settings: TreeSettings) -> None:
        self.change(tree_settings=settings)

    @property
    def usual_tree_settings(self) -> TreeSettings:
        """The settings with which this table starts."""
        return usual_tree_settings(self.data)

    @property
    def forest_settings(self) -> ForestSettings:
        return self.project.forest_settings

    @forest_settings.setter
    def forest_settings(self, settings: ForestSettings) -> None:
        self.change(forest_settings=settings)

    @property
    def weighting(self) -> Weighting:
        return self.project.weighting

    @weighting.setter
    def weighting(self, weighting: Weighting) -> None:
        self.change(weighting=weighting)

    # The choices that hold on every page

    @property
    def model_kinds(self) -> list[str]:
        return [TREE, FOREST, OPENED] if self.shared.opened_file.value else [TREE, FOREST]

    @property
    def model_kind(self) -> Choice[str]:
        """The model that the matrix, Explain and Predict are about: TREE, FOREST or OPENED."""
        kind = self.shared.model_kind.starting_at(self.project.first_model_kind).among(self.model_kinds)
        return cast(Choice[str], kind)

    @property
    def voting(self) -> Choice[str]:
        """The rule of the visitor's own forest. On a tiny table, smoothing would give every row the same answer."""
        is_tiny = len(self.data.table.frame) < FEWEST_ROWS_TO_SPLIT
        usual = SMOOTHED if self.project.is_for_analysis and not is_tiny else MAJORITY
        return cast(Choice[str], self.shared.voting.starting_at(usual.name))

    @property
    def class_of_interest(self) -> Choice[Any]:
        """One of the data's classes. It starts as the rarest in training."""
        return class_choice(self.shared.class_of_interest, self.dataset.classes, self.dataset.rarest_class, self.cutoff)

    @property
    def cutoff(self) -> Choice[float | None]:
        """The share from which the tree and the forest answer the class of interest; None lets the greatest win."""
        return self.shared.cutoff

    # The single tree

    @property
    def edits(self) -> Choice[tuple[Edit, ...]]:
        """The splits that the learner has forced, in order. `edits.set(edits.value[:-1])` undoes the last."""

        def set_(edits: tuple[Edit, ...]) -> None:
            before, made = self.project, self.shared.hand_edits.value
            n_left_out = len(made.edits) - len(self._edits_that_apply()) if made else 0
            self.shared.hand_edits.set(HandEdits(self.tree_settings, edits) if edits else None)
            if made and n_left_out and self.project is not before:
                self.loss = Loss(counted(n_left_out, "hand edit"), replace(before, tree_settings=made.settings))

        return Choice("edits", self._edits_that_apply, set_)

    def _edits_that_apply(self) -> tuple[Edit, ...]:
        made, settings, rows = self.shared.hand_edits.value, self.tree_settings, self.dataset.training
        if made is None or made.settings == settings:
            return made.edits if made else ()

        def carry() -> tuple[Edit, ...]:
            return carried_over(self.tree_under(made.settings), self.tree_under(settings), rows.X, rows.y, made.edits)

        return self.memo("id3", made, carry)

    def edit(self, edit: Edit) -> None:
        """Take over at a node. An edit that the engine refuses is not kept."""
        edits = (*self.edits.value, edit)
        self._edited(edits)
        self.edits.set(edits)

    @property
    def id3_tree(self) -> ID3Classifier:
        return self.tree_under(self.tree_settings)

    def tree_under(self, settings: TreeSettings) -> ID3Classifier:
        """ID3's own tree under any settings."""
        rows = self.dataset.training
        return self._tree((settings, rows), lambda: ID3Classifier(**asdict(settings)).fit(rows.X, rows.y))

    @property
    def tree(self) -> ID3Classifier:
        """ID3's tree with the learner's edits: the one that predicts, is scored and is exported."""
        return self._edited(self.edits.value)

    def _edited(self, edits: tuple[Edit, ...]) -> ID3Classifier:
        own, rows = self.id3_tree, self.dataset.training
        return self._tree((own, edits), lambda: take_over(own, rows.X, rows.y, edits)) if edits else own

    def _tree(self, key: Hashable, grow: Callable[[], ID3Classifier]) -> ID3Classifier:
        if key in self.caches.trees or not is_in_a_run():
            return self.caches.trees.get(key, grow)
        with st.spinner("Growing the tree", show_time=True):
            return self.caches.trees.get(key, grow)

    # The forest

    @property
    def shown_index(self) -> Choice[int | None]:
        """Which of the forest's trees the stepper and the viewer show, from 0; None for the single tree."""
        return self.shared.shown_index.among(range(self.forest_settings.n_estimators))

    @property
    def shows_single_tree(self) -> bool:
        """Whether the tree on show is the visitor's own, rather than a forest's or an opened model's."""
        return self.shown_index.value is None and self.model_kind.value != OPENED

    @property
    def forest(self) -> ForestClassifier | None:
        """The forest for the present settings and weighting, if it has been grown."""
        caches, grown = self.caches, self.caches.grown
        if grown is None or grown.settings != self.forest_settings:
            return None
        if self.weighting == Weighting():
            return grown.forest
        if caches.reweighted is None or caches.reweighted[0] != self.stamp("weights"):
            rows = self.dataset.validation if self.weighting.rows == "validation" else None
            X_val, y_val = as_validation(rows)
            caches.reweighted = self.stamp("weights"), reweighted(grown.forest, X_val, y_val, self.weighting.power)
        return caches.reweighted[1]

    def forest_work(self) -> ForestWork:
        """Growing the forest, as work that no longer reads the workspace."""
        return ForestWork(self.forest_settings, self.dataset.training, self.dataset.validation, self.dataset.scored)

    def keep_forest(self, forest: ForestClassifier) -> None:
        self.caches.grown = GrownForest(self.forest_settings, forest, Footprint.of(forest))
        self.caches.reweighted = None

    def return_to_grown_forest(self) -> bool:
        """Put the settings back to those of the last forest grown on this data, if there is one."""
        if grown := self.caches.grown:
            self.forest_settings = grown.settings
        return grown is not None

    # A model from a file

    def open_model(self, file: Upload) -> None:
        """Make a model file the chosen model. One that is refused changes nothing."""
        opened = OpenedModel.load(file)
        self.shared.opened_file.set(file)
        self.model_kind.set(OPENED)
        self._opened = opened

    @property
    def opened_model(self) -> Model | None:
        """The model as its file has it. It does not depend on the data."""
        if (file := self.shared.opened_file.value) is None:
            return None
        if (opened := self._opened) is None or opened.file != file:
            opened = self._opened = OpenedModel.load(file)
        return opened.model

    @property
    def opened_tree(self) -> ID3Classifier | None:
        """While an opened model is the chosen one: that tree, or the one of its trees that is on show."""
        model = self.opened_model if self.model_kind.value == OPENED else None
        if isinstance(model, ForestClassifier):
            return model.estimators_[self.shared.opened_tree.among(range(len(model.estimators_))).value]
        return model
