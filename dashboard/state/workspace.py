"""One visitor's work: a project, and the models that follow from it."""

import secrets
from collections.abc import Callable, Hashable
from io import BytesIO
from typing import TypeVar

from msgspec import structs

from engine import InputError
from engine.models import Edit, FittedModel, reweighted
from engine.preparation import Dataset, Rows, as_validation
from engine.rendering import Words
from engine.storage import read_model
from engine.trees import Tree

from . import page_choices
from .caches import CachedModel, Caches
from .choice import Choice
from .data import FIRST_SAMPLE, Data, Upload
from .fields import Scope
from .forest_work import GrowingWork, growing_forest
from .history import History
from .jobs import Jobs
from .model_choices import ModelChoices, ModelKind, OpenedChoices, SharedChoices, TypedCells
from .model_controls import ModelControls, opened_controls, own_controls
from .project import Project
from .settings import Controls, ForestSettings, TreeSettings, Weighting, WeightRows
from .single_tree import SingleTree

T = TypeVar("T")


class Workspace:
    """What a page works with. `history` holds the project; `data`, `caches` and `jobs` follow from that."""

    def __init__(self, data: Data, project: Project | None = None) -> None:
        self.data = data
        self.history = history = History(project or Project.starting_on(data), self._free_files)
        self.caches = Caches(data)
        self.jobs = Jobs()
        self.address: dict[str, str] = {}  # the query that the browser was last given
        self.notices: list[str] = []  # on opening its project; they are shown once
        self.is_first_visit = False
        self.is_unkept = False  # whether the last attempt to save it to the server's folder failed
        self._salt = secrets.randbits(64)

        self.tree_controls = Controls(
            Choice("tree_settings", lambda: self.tree_settings, lambda new: history.change(tree_settings=new))
        )
        self.forest_controls = Controls(
            Choice("forest_settings", lambda: self.forest_settings, lambda new: history.change(forest_settings=new))
        )
        self.weighting_controls = Controls(
            Choice("weighting", lambda: self.weighting, lambda new: history.change(weighting=new))
        )
        self.shared = SharedChoices(history)
        self.data_page = page_choices.DataChoices(history)
        self.grow = page_choices.GrowChoices(history)
        self.practice = page_choices.PracticeChoices(history)
        self.explore = page_choices.ExploreChoices(history)
        self.forest_page = page_choices.ForestChoices(history)
        self.matrix = page_choices.MatrixChoices(history)
        self.explain = page_choices.ExplainChoices(history)
        self.predict = page_choices.PredictChoices(history)

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    def copy(self) -> "Workspace":
        """A workspace that starts as this one is now, and shares its table and its opened model."""
        with self.history.lock:
            other = Workspace(self.data, self.project)
        other.caches.opened, other.address = self.caches.opened, self.address
        other.notices = list(self.notices)
        return other

    def widget_key(self, name: str, scope: Scope = Scope.DATA) -> str:
        """A key to reset a widget that cannot be set, such as an editor. It changes with its scope and on Undo."""
        return f"{name}-{hash((self._salt, self.project.scope_key(scope))) % 16**12:x}"

    def memo(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for as long as its scope and the data are unchanged and there is room."""
        return self.caches.results.get(scope, self.project.scope_key(scope), key, compute)

    # Changing the data

    def use(self, data: Data) -> None:
        """Switch to other data, and drop every result that depended on the old."""
        with self.history.lock:
            if self.history.is_stale():
                self.history.drop_unsaved()  # among them any further changes that this tab has asked for
                return
            self._switch(data, self.project.with_data(data))

    def undo(self) -> None:
        """Put the project back as it was at the undo point. Whatever that displaces makes the next one."""
        if (point := self.history.undo_point) is None:
            return
        data = Data.from_origin(point.before.origin, self.data)
        with self.history.lock:
            self.history.undo_point, self._salt = None, secrets.randbits(64)
            self._switch(data, point.undone(self.project))

    def close(self) -> None:
        """Let go of everything. An open tab's widgets may go on referring to the workspace for hours."""
        with self.history.lock:
            data = Data.from_sample(FIRST_SAMPLE)
            self._switch(data, Project(data.origin))
            self.jobs.drop_all()
            self.history.drop_unsaved()
            self.caches, self.history.undo_point = Caches(data), None

    def _switch(self, data: Data, project: Project) -> None:
        if data is not self.data:
            self.jobs.drop_all()
            self.data, self.caches, self.is_first_visit = data, Caches(data, self.caches.opened), False
        self.history.commit(project)

    def _free_files(self) -> None:
        self.caches.drop_results()
        if (opened := self.caches.opened) and opened.source != self.shared.opened_file.value:
            self.caches.opened = None

    # Memory. Sizes are keyed by their objects' identities, so that what visitors share can be counted once.

    @property
    def work_sizes(self) -> dict[int, int]:
        """The bytes of the tables and the uploads, which are freed only with the workspace."""
        point = self.history.undo_point
        files = [*self.project.files, *(point.before.files if point else ())]
        return {id(self.data): self.data.nbytes} | {id(content): len(content) for _, content in files}

    @property
    def sizes(self) -> dict[int, int]:
        """Those, and the bytes of the forests, grown or growing."""
        holders = self.caches.forest, self.caches.on_all_rows, self.caches.opened, self.jobs
        return self.work_sizes | {id(each): each.nbytes for each in holders if each}

    def drop_caches(self) -> None:
        self.caches = Caches(self.data)
        self.jobs.free_memory()

    # Settings

    @property
    def tree_settings(self) -> TreeSettings:
        return self.project.tree_settings

    @tree_settings.setter
    def tree_settings(self, settings: TreeSettings) -> None:
        self.history.change(tree_settings=settings)

    @property
    def forest_settings(self) -> ForestSettings:
        return self.project.forest_settings

    @forest_settings.setter
    def forest_settings(self, settings: ForestSettings) -> None:
        self.history.change(forest_settings=settings)

    @property
    def weighting(self) -> Weighting:
        """Under a split by time, out-of-bag rows flatter, so the trees are weighed on validation rows."""
        weighting = self.project.weighting
        return weighting if self.dataset.split.has_fair_bags else structs.replace(weighting, rows=WeightRows.VALIDATION)

    @weighting.setter
    def weighting(self, weighting: Weighting) -> None:
        self.history.change(weighting=weighting)

    # The selected model, and each model's choices

    @property
    def model_kinds(self) -> list[ModelKind]:
        return list(ModelKind) if self.shared.opened_file.value else [ModelKind.TREE, ModelKind.FOREST]

    @property
    def model_kind(self) -> Choice[ModelKind]:
        """The model that the matrix, Explain and Predict are about."""
        return self.shared.model_kind.starting_at(self.project.first_model_kind).among(self.model_kinds)

    @property
    def training_rows(self) -> Rows | None:
        """The rows that the selected model learned from. A model file holds none."""
        return None if self.model_kind.value == ModelKind.OPENED else self.dataset.training

    def rows_behind(self, tree: Tree) -> Rows:
        """The rows that any of the visitor's own trees grew on."""
        kept = self.caches.on_all_rows
        return self.dataset.all_rows() if kept and tree in kept.model.trees else self.dataset.training

    def controls_of(self, kind: ModelKind) -> ModelControls:
        return opened_controls(self.history, self.opened_model) if kind == ModelKind.OPENED else self.own

    @property
    def target_kind(self) -> str:
        """That of the selected model's target: "classes" or "number"."""
        return self.controls_of(self.model_kind.value).target_kind

    @property
    def words(self) -> Words:
        """The words for the selected model's kind of target, with the user's own names."""
        return self.controls_of(self.model_kind.value).words

    @property
    def typed_rows(self) -> list[Choice[TypedCells]]:
        """The cells that were typed over the selected row, for each model."""
        return [choices(self.history).typed_row for choices in (ModelChoices, OpenedChoices)]

    @property
    def own(self) -> ModelControls:
        """The choices of the visitor's tree and forest."""
        return own_controls(self.history, self.dataset)

    @property
    def shown_index(self) -> Choice[int | None]:
        """Which of the selected model's trees the stepper and the viewer show; None for the single tree."""
        return self.controls_of(self.model_kind.value).tree_index

    @property
    def shows_single_tree(self) -> bool:
        return self.shown_index.value is None

    # The single tree

    @property
    def single_tree(self) -> SingleTree:
        return SingleTree(self.history, self.dataset, self.caches)

    @property
    def edits(self) -> Choice[tuple[Edit, ...]]:
        """The splits that the learner has forced, in order. `edits.set(edits.value[:-1])` undoes the last."""
        return Choice("edits", lambda: self.single_tree.edits_that_apply(), lambda new: self.single_tree.set_edits(new))

    def edit(self, edit: Edit) -> None:
        """Take over at a node. An edit that the engine refuses is not kept."""
        edits = (*self.edits.value, edit)
        self.single_tree.with_edits(edits)
        self.edits.set(edits)

    @property
    def tree(self) -> FittedModel:
        """ID3's tree with the learner's edits: the one that predicts, is scored and is exported."""
        return self.single_tree.with_edits(self.edits.value)

    # The forest

    @property
    def forest(self) -> FittedModel | None:
        """The forest for the present settings and weighting, if it has been grown."""
        caches, grown, weighting = self.caches, self.caches.forest, self.weighting
        if grown is None or grown.source != self.forest_settings:
            return None
        if weighting == Weighting():
            return grown.model
        if caches.reweighted is None or caches.reweighted[0] != weighting:
            validation = as_validation(self.dataset.validation if weighting.rows == WeightRows.VALIDATION else None)
            caches.reweighted = weighting, reweighted(grown.model, validation, weighting.power)
        return caches.reweighted[1]

    def forest_work(self) -> GrowingWork[FittedModel]:
        """Growing the forest, as work that no longer reads the workspace."""
        return growing_forest(self.forest_settings, self.dataset)

    def keep_forest(self, forest: FittedModel) -> None:
        self.caches.forest, self.caches.reweighted = CachedModel(self.forest_settings, forest), None
        self.history.forest_changes.clear()

    # A model from a file

    def open_model(self, file: Upload) -> None:
        """Make a model file the selected model. One that is refused changes nothing."""
        opened = CachedModel(file, read_model(BytesIO(file.content)))
        self.shared.opened_file.set(file)
        self.model_kind.set(ModelKind.OPENED)
        self.caches.opened = opened

    @property
    def opened_model(self) -> FittedModel:
        """The model as its file has it. It does not depend on the data."""
        if (file := self.shared.opened_file.value) is None:
            raise InputError("No model has been opened.")
        if (opened := self.caches.opened) is None or opened.source != file:
            opened = self.caches.opened = CachedModel(file, read_model(BytesIO(file.content)))
        return opened.model
