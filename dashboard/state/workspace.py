"""One visitor's project, with the caches and the jobs that are derived from it."""

import threading
from collections.abc import Callable, Container, Hashable
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any, Literal, TypeVar

import streamlit as st

from engine import load_model
from engine.forests import ForestClassifier, reweighted
from engine.preparation import Dataset
from engine.scoring import Model
from engine.trees import Edit, ID3Classifier, take_over
from engine.voting import MAJORITY, SMOOTHED

from . import choices
from .caches import Caches, GrownForest
from .choice import Choice
from .choices.shared import FOREST, OPENED, TREE, HandEdits, SharedChoices
from .data import Data, Upload
from .fields import Field, Scope
from .forest_work import ForestWork
from .job import Job
from .memory import Memo, footprint
from .project import Project
from .settings import ForestSettings, TreeSettings, Weighting

T = TypeVar("T")

Settings = Literal["tree_settings", "forest_settings", "weighting"]


class Workspace:
    """`project` is the state. `data`, the caches and `jobs` follow from it."""

    def __init__(self, data: Data, project: Project | None = None) -> None:
        self.project = project or Project(data.origin)
        self.data = data
        self.caches = Caches()
        self.jobs: dict[str, Job] = {}
        # The query that the browser was last given, and the fields from a link that no page has checked yet.
        self.address: dict[str, str] = {}
        self.unchecked: set[Field] = set()
        self._unsaved: dict[Field, tuple[Hashable, Any]] = {}
        self._opened = Memo(most=1, fewest=1)
        self._data_bytes = footprint(data)
        self._lock = threading.RLock()

        self.shared = SharedChoices(self)
        self.data_page = choices.DataChoices(self)
        self.grow = choices.GrowChoices(self)
        self.practice = choices.PracticeChoices(self)
        self.explore = choices.ExploreChoices(self)
        self.forest_page = choices.ForestChoices(self)
        self.matrix = choices.MatrixChoices(self)
        self.explain = choices.ExplainChoices(self)
        self.predict = choices.PredictChoices(self)

    def use(self, data: Data) -> None:
        """Switch to other data, and drop everything that depended on the old."""
        with self._lock:
            self.cancel_jobs()
            self.data, self.caches, self._data_bytes = data, Caches(), footprint(data)
            self._change(origin=data.origin)

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def nbytes(self) -> int:
        jobs = sum(job.nbytes for job in list(self.jobs.values()))
        return self._data_bytes + self.caches.nbytes + self._opened.nbytes + footprint(self.project.choices) + jobs

    def drop_job(self, label: str) -> None:
        if job := self.jobs.pop(label, None):
            job.cancel()

    def cancel_jobs(self) -> None:
        for label in list(self.jobs):
            self.drop_job(label)

    # Choices and results

    def read(self, field: Field[T], default: T, among: Container | None) -> T:
        """A field's value, or `default` if it is unset or not `among` those given."""
        if field.saved:
            value = self.project.choices.get(field, default)
        else:
            value = self._unsaved.get(field, (None, default))[1]
        if among is None or value in among:
            return value
        if field in self.unchecked:
            self.write(field, default, default)
        return default

    def write(self, field: Field[T], value: T, default: T) -> None:
        with self._lock:
            self.unchecked.discard(field)
            if not field.saved:
                self._unsaved[field] = self.stamp(field.scope), value
                return
            others = {each: kept for each, kept in self.project.choices.items() if each is not field}
            self._change(choices=others if value == default else others | {field: value})

    def _change(self, **changes: Any) -> None:
        with self._lock:
            self.project = self.project.changed(**changes)
            self._unsaved = {each: kept for each, kept in self._unsaved.items() if kept[0] == self.stamp(each.scope)}

    def stamp(self, scope: Scope) -> Hashable:
        return self.project.stamp(scope)

    def key(self, name: str, scope: Scope = "data") -> str:
        """A key that changes with its scope, to reset a widget that cannot be set: an editor or a selection."""
        return f"{name}-{hash(self.stamp(scope)) % 16**12:x}"

    def memo(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for as long as its scope and the data are unchanged and there is room."""
        return self.caches.results.get((self.stamp(scope), key), compute)

    # Settings

    @property
    def tree_settings(self) -> TreeSettings:
        return self.project.tree_settings

    @tree_settings.setter
    def tree_settings(self, settings: TreeSettings) -> None:
        self._change(tree_settings=settings)

    @property
    def forest_settings(self) -> ForestSettings:
        return self.project.forest_settings

    @forest_settings.setter
    def forest_settings(self, settings: ForestSettings) -> None:
        self._change(forest_settings=settings)

    @property
    def weighting(self) -> Weighting:
        return self.project.weighting

    @weighting.setter
    def weighting(self, weighting: Weighting) -> None:
        self._change(weighting=weighting)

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
        return self._decided(self.shared.voting, SMOOTHED.name if self.project.is_upload else MAJORITY.name)

    @property
    def class_of_interest(self) -> Choice[Any]:
        """One of the data's classes. It starts as the rarest in training, and of equals as the last."""
        training = self.dataset.training
        rarest = self.memo("data", "rarest", lambda: training.y.value_counts().sort_index()[::-1].idxmin())
        return class_choice(self.shared.class_of_interest, self.dataset.classes, rarest)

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
            self.shared.hand_edits.set(HandEdits(self.tree_settings, edits) if edits else None)

        return Choice("edits", self._edits_that_apply, set_)

    def _edits_that_apply(self) -> tuple[Edit, ...]:
        made = self.shared.hand_edits.value
        return made.edits if made and made.settings == self.tree_settings else ()

    def edit(self, edit: Edit) -> None:
        """Take over at a node. An edit that the engine refuses is not kept."""
        edits = (*self.edits.value, edit)
        self._edited(edits)
        self.edits.set(edits)

    @property
    def id3_tree(self) -> ID3Classifier:
        settings, rows = self.tree_settings, self.dataset.training
        return self._tree((settings, rows), lambda: ID3Classifier(**asdict(settings)).fit(rows.X, rows.y))

    @property
    def tree(self) -> ID3Classifier:
        """ID3's tree with the learner's edits: the one that predicts, is scored and is exported."""
        return self._edited(self.edits.value)

    def _edited(self, edits: tuple[Edit, ...]) -> ID3Classifier:
        own, rows = self.id3_tree, self.dataset.training
        return self._tree((own, edits), lambda: take_over(own, rows.X, rows.y, edits)) if edits else own

    def _tree(self, key: Hashable, grow: Callable[[], ID3Classifier]) -> ID3Classifier:
        if key in self.caches.trees:
            return self.caches.trees.get(key, grow)
        with st.spinner("Growing the tree", show_time=True):
            return self.caches.trees.get(key, grow)

    # The forest

    @property
    def shown_index(self) -> Choice[int | None]:
        """Which of the forest's trees the stepper and the viewer show, from 0; None for the single tree."""
        return self.shared.shown_index.among(range(self.forest_settings.n_estimators))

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
            X_val, y_val = (rows.X, rows.y) if rows else (None, None)
            caches.reweighted = self.stamp("weights"), reweighted(grown.forest, X_val, y_val, self.weighting.power)
        return caches.reweighted[1]

    def forest_work(self) -> ForestWork:
        """Growing the forest, as work that no longer reads the workspace."""
        return ForestWork(self.forest_settings, self.dataset.training, self.dataset.validation)

    def keep_forest(self, forest: ForestClassifier) -> None:
        self.caches.grown, self.caches.reweighted = GrownForest(self.forest_settings, forest, footprint(forest)), None

    def return_to_grown_forest(self) -> bool:
        """Put the settings back to those of the last forest grown on this data, if there is one."""
        if grown := self.caches.grown:
            self.forest_settings = grown.settings
        return grown is not None

    # A model from a file

    def open_model(self, file: Upload) -> None:
        """Make a model file the chosen model. One that is refused changes nothing."""
        self._loaded(file)
        self.shared.opened_file.set(file)
        self.model_kind.set(OPENED)

    @property
    def opened_model(self) -> Model | None:
        """The model as its file has it. It does not depend on the data."""
        file = self.shared.opened_file.value
        return self._loaded(file) if file else None

    def _loaded(self, file: Upload) -> Model:
        return self._opened.get(file, lambda: load_model(BytesIO(file.content)))


def class_choice(kept: Any, classes: Any, default: Any) -> Choice[Any]:
    """A choice among classes of any type, kept as text."""
    by_text = {str(each): each for each in classes}
    text = kept.starting_at(str(default)).among(by_text)
    return Choice(text.name, lambda: by_text[text.value], lambda label: text.set(str(label)))
