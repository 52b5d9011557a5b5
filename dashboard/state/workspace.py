"""One visitor's project, with the caches and the jobs that are derived from it."""

import secrets
from collections.abc import Callable, Container, Hashable
from dataclasses import asdict, replace
from typing import Any, Literal, TypeVar

import streamlit as st

from engine.forests import ForestClassifier, reweighted
from engine.preparation import Dataset, as_validation
from engine.scoring import Model
from engine.trees import Edit, ID3Classifier, carried_over, take_over
from engine.voting import MAJORITY, SMOOTHED
from engine.wording import counted

from . import choices
from .caches import Caches, GrownForest, OpenedModel
from .choice import Choice
from .choices.shared import FOREST, OPENED, TREE, HandEdits, SharedChoices
from .class_choice import class_choice
from .data import FIRST_SAMPLE, Data, Upload
from .fields import Scope
from .forest_work import ForestWork
from .history import History, Loss
from .job import Job
from .memory import Footprint, Memo
from .project import Project
from .settings import ForestSettings, TreeSettings, Weighting
from .streamlit_internals import is_in_a_run
from .tree_size import sized_afresh, usual_tree_settings

T = TypeVar("T")

Settings = Literal["tree_settings", "forest_settings", "weighting"]


class Workspace(History):
    """`project` is the state. `data`, the caches and `jobs` follow from it."""

    def __init__(self, data: Data, project: Project | None = None) -> None:
        super().__init__(project or Project(data.origin, usual_tree_settings(data)))
        self.data = data
        self.caches = Caches()
        self.jobs: dict[str, Job] = {}
        self.address: dict[str, str] = {}  # the query that the browser was last given
        self.is_first_visit = False
        self.is_unkept = False  # whether the last attempt to save it to the server's folder failed
        self._opened: OpenedModel | None = None
        self._measured = -1, Footprint()
        self._salt = secrets.randbits(64)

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

    def use(self, data: Data) -> None:
        """Switch to other data, and drop everything that depended on the old."""
        with self._lock:
            if self._is_stale():
                self._unsaved = {}  # among them any further changes that this tab has asked for
                return
            project = self.project.changed(origin=data.origin)
            if project.stamp("table") != self.stamp("table"):
                project = project.changed(tree_settings=sized_afresh(self.tree_settings, usual_tree_settings(data)))
            self._switch(data, project)

    def undo_loss(self) -> None:
        """Put the project back as it was before the last loss. Whatever that displaces is the next loss."""
        if (loss := self.loss) is None:
            return
        data = Data.from_origin(loss.before.origin, self.data)
        with self._lock:
            self.loss, self._salt = None, secrets.randbits(64)
            self._switch(data, loss.undone(self.project))

    def _switch(self, data: Data, project: Project) -> None:
        if data is not self.data:
            self.cancel_jobs()
            self.data, self.caches, self.is_first_visit = data, Caches(), False
        self._become(project)

    def _files_replaced(self) -> None:
        self.drop_results()
        if self._opened and self._opened.file != self.shared.opened_file.value:
            self._opened = None

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    def key(self, name: str, scope: Scope = "data") -> str:
        """A key to reset a widget that cannot be set, such as an editor. It changes with its scope and the project."""
        return f"{name}-{hash((self._salt, self.stamp(scope))) % 16**12:x}"

    def memo(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for as long as its scope and the data are unchanged and there is room."""
        return self.caches.results.get((self.stamp(scope), key), compute)

    def drop_job(self, label: str) -> None:
        if job := self.jobs.pop(label, None):
            job.cancel()

    def cancel_jobs(self) -> None:
        for label in list(self.jobs):
            self.drop_job(label)

    # Memory

    @property
    def work_footprints(self) -> list[Footprint]:
        """The memory that cannot be freed without dropping the workspace."""
        if self._measured[0] != self.version:
            self._measured = self.version, Footprint.of((self.project, self.loss))
        return [self.data.footprint, self._measured[1]]

    @property
    def footprints(self) -> list[Footprint]:
        holders = [*self.jobs.values(), self._opened]
        return [*self.work_footprints, *self.caches.footprints, *(each.footprint for each in holders if each)]

    @property
    def derived_bytes(self) -> int:
        return Footprint.union(self.footprints).nbytes - Footprint.union(self.work_footprints).nbytes

    def drop_results(self) -> None:
        self.caches.results = Memo()

    def drop_models(self) -> None:
        """Drop all that has been worked out, but let running jobs go on."""
        self.caches, self._opened = Caches(), None
        for label, job in list(self.jobs.items()):
            if job.wait() and not job.cancelled:
                self.drop_job(label)

    def stop_growing(self) -> None:
        for job in list(self.jobs.values()):
            if job.footprint.nbytes and not job.wait():
                job.was_stopped_for_room = True
                job.cancel()

    def close(self) -> None:
        """Let go of everything. An open tab's widgets may go on referring to the workspace for hours."""
        with self._lock:
            data = Data.from_sample(FIRST_SAMPLE)
            self._switch(data, Project(data.origin))
            self.cancel_jobs()
            self.caches, self.loss, self._unsaved = Caches(), None, {}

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

    def setting(self, settings: Settings, field: str) -> Choice:
        """One field of a model's settings, for a widget."""
        return Choice(
            f"{settings}.{field}",
            lambda: getattr(getattr(self, settings), field),
            lambda value: setattr(self, settings, replace(getattr(self, settings), **{field: value})),
        )

    # The choices that hold on every page

    @property
    def model_kinds(self) -> list[str]:
        return [TREE, FOREST, OPENED] if self.shared.opened_file.value else [TREE, FOREST]

    @property
    def model_kind(self) -> Choice[str]:
        """The model that the matrix, Explain and Predict are about: TREE, FOREST or OPENED."""
        return self._decided(self.shared.model_kind, self.project.first_model_kind, self.model_kinds)

    @property
    def voting(self) -> Choice[str]:
        """The rule of the visitor's own forest."""
        return self._decided(self.shared.voting, SMOOTHED.name if self.project.is_for_analysis else MAJORITY.name)

    @property
    def class_of_interest(self) -> Choice[Any]:
        """One of the data's classes. It starts as the rarest in training, and of equals as the last."""
        return class_choice(self.shared.class_of_interest, self.dataset.classes, self.dataset.rarest_class, self.cutoff)

    @property
    def cutoff(self) -> Choice[float | None]:
        """The share from which the tree and the forest answer the class of interest; None lets the greatest win."""
        return self.shared.cutoff

    @staticmethod
    def _decided(choice: Any, default: T, among: Container | None = None) -> Choice[T]:
        choice = choice.starting_at(default)
        return choice if among is None else choice.among(among)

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
