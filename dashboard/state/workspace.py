"""One visitor's data, choices and models."""

from collections.abc import Callable, Container, Hashable
from dataclasses import asdict, replace
from typing import Any, Literal, TypeVar

import streamlit as st

from engine.forests import ForestClassifier, reweighted
from engine.preparation import Dataset
from engine.trees import Edit, ID3Classifier, take_over

from .choice import Choice
from .data import Data
from .forest_work import ForestWork
from .job import Job
from .memory import Memo, footprint
from .settings import VOTING_RULES, ForestSettings, TreeSettings, Weighting

T = TypeVar("T")

# What a choice or a result refers to, and so when it lapses: never; with the data; with ID3's own tree; with the
# edited tree; with the forest's trees; with their weights too; with whichever tree the stepper and the viewer show.
Scope = Literal["visit", "data", "id3", "tree", "forest", "weights", "shown"]
Settings = Literal["tree_settings", "forest_settings", "weighting"]


class Workspace:
    def __init__(self, data: Data) -> None:
        self.tree_settings = TreeSettings()
        self.forest_settings = ForestSettings()
        self.weighting = Weighting()
        self.jobs: dict[str, Job] = {}
        # The query that the browser was last given, and the values in a link that no page has asked for yet.
        self.address: dict[str, str] = {}
        self.requested: dict[str, str] = {}
        self._saved_model: tuple[ID3Classifier | ForestClassifier | None, int] = None, 0
        self._choices: dict[str, tuple[Scope, Hashable, Any, int]] = {}
        self._linked: set[str] = set()
        self._edition = 0
        self.use(data)

    def use(self, data: Data) -> None:
        """Switch to other data, and drop everything that depended on the old."""
        self.cancel_jobs()
        self.data = data
        self._data_bytes = footprint(data)
        self._edition += 1
        self._choices = {name: kept for name, kept in self._choices.items() if kept[0] == "visit"}
        self.requested = {}
        self._results = Memo()
        self._trees = Memo(most=4, fewest=2)
        self._grown: tuple[ForestSettings, ForestClassifier, int] | None = None
        self._reweighted: tuple[Hashable, ForestClassifier] | None = None

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def nbytes(self) -> int:
        held = [self._data_bytes, self._results.nbytes, self._trees.nbytes, self._saved_model[1]]
        held += [kept[3] for kept in list(self._choices.values())] + [job.nbytes for job in list(self.jobs.values())]
        return sum(held) + (self._grown[2] if self._grown else 0)

    def drop_job(self, label: str) -> None:
        if job := self.jobs.pop(label, None):
            job.cancel()

    def cancel_jobs(self) -> None:
        for label in list(self.jobs):
            self.drop_job(label)

    # Choices and results

    def stamp(self, scope: Scope) -> Hashable:
        """Changes whenever the thing that `scope` names does."""
        match scope:
            case "visit":
                return ()
            case "data":
                return self._edition
            case "id3":
                return self._edition, self.tree_settings
            case "tree":
                return self.stamp("id3"), self.edits.value
            case "forest":
                return self._edition, self.forest_settings
            case "weights":
                return self.stamp("forest"), self.weighting
            case "shown":
                index = self.shown_index.value
                return self.stamp("tree") if index is None else (self.stamp("forest"), index)

    def choice(
        self, name: str, default: T, scope: Scope = "data", among: Container | None = None, link: bool = False
    ) -> Choice[T]:
        """A value that is `default` until set, and again once its scope changes or it is no longer `among` those given.

        With `link`, it goes into the address of a sample; `among` must then be a range, or a list of text or numbers.
        """

        def get() -> T:
            kept = self._choices.get(name)
            is_current = kept is not None and kept[1] == self.stamp(scope)
            return kept[2] if kept and is_current and (among is None or kept[2] in among) else default

        def set_(value: T) -> None:
            if link and value == default:
                self._choices.pop(name, None)
            else:
                self._choices[name] = scope, self.stamp(scope), value, footprint(value)

        if link:
            self._linked.add(name)
            if name in self.requested:
                set_(_named_in(self.requested.pop(name), among, default))
        return Choice(name, get, set_)

    def setting(self, settings: Settings, field: str) -> Choice:
        """One field of a model's settings, for a widget."""
        return Choice(
            f"{settings}.{field}",
            lambda: getattr(getattr(self, settings), field),
            lambda value: setattr(self, settings, replace(getattr(self, settings), **{field: value})),
        )

    def key(self, name: str, scope: Scope = "data") -> str:
        """A key that changes with its scope, to reset a widget that cannot be set: an editor, uploader or selection."""
        return f"{name}-{hash(self.stamp(scope)) % 16**12:x}"

    def memo(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for as long as its scope is unchanged and there is room."""
        return self._results.get((self.stamp(scope), key), compute)

    def linked_choices(self) -> dict[str, str]:
        kept = {name: self._choices[name] for name in sorted(self._linked & self._choices.keys())}
        return {name: str(value) for name, (scope, stamp, value, _) in kept.items() if stamp == self.stamp(scope)}

    # The single tree

    @property
    def edits(self) -> Choice[tuple[Edit, ...]]:
        """The splits that the learner has forced, in order. `edits.set(edits.value[:-1])` undoes the last."""
        return self.choice("edits", (), "id3")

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
        if key in self._trees:
            return self._trees.get(key, grow)
        with st.spinner("Growing the tree", show_time=True):
            return self._trees.get(key, grow)

    # The forest

    @property
    def voting(self) -> Choice[str]:
        return self.choice("voting", VOTING_RULES[0], "visit", among=VOTING_RULES, link=True)

    @property
    def shown_index(self) -> Choice[int | None]:
        """Which of the forest's trees the stepper and the viewer show, from 0; None for the single tree."""
        return self.choice("forest_tree", None, "forest", among=range(self.forest_settings.n_estimators), link=True)

    @property
    def forest(self) -> ForestClassifier | None:
        """The forest for the present settings and weighting, if it has been grown."""
        if self._grown is None or self._grown[0] != self.forest_settings:
            return None
        if self.weighting == Weighting():
            return self._grown[1]
        if self._reweighted is None or self._reweighted[0] != self.stamp("weights"):
            rows = self.dataset.validation if self.weighting.rows == "validation" else None
            X_val, y_val = (rows.X, rows.y) if rows else (None, None)
            self._reweighted = self.stamp("weights"), reweighted(self._grown[1], X_val, y_val, self.weighting.power)
        return self._reweighted[1]

    def forest_work(self) -> ForestWork:
        """Growing the forest, as work that no longer reads the workspace."""
        return ForestWork(self.forest_settings, self.dataset.training, self.dataset.validation)

    def keep_forest(self, forest: ForestClassifier) -> None:
        self._grown, self._reweighted = (self.forest_settings, forest, footprint(forest)), None

    def return_to_grown_forest(self) -> bool:
        """Put the settings back to those of the last forest grown on this data, if there is one."""
        if self._grown:
            self.forest_settings = self._grown[0]
        return self._grown is not None

    @property
    def saved_model(self) -> ID3Classifier | ForestClassifier | None:
        """A model opened from a file. It does not depend on the data."""
        return self._saved_model[0]

    @saved_model.setter
    def saved_model(self, model: ID3Classifier | ForestClassifier | None) -> None:
        self._saved_model = model, footprint(model)


def _named_in(text: str, options: Any, default: T) -> T:
    """The option that an address spells as `text`."""
    if isinstance(options, range):
        options = [int(text)] if text.isdecimal() and len(text) < 19 and int(text) in options else []
    return next((option for option in options if str(option) == text), default)
