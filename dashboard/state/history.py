"""Changing a project. A stale tab's change is refused, and a change that displaces work can be undone."""

import threading
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from engine.wording import counted, listed

from .data import Upload
from .fields import Field, Scope
from .model_choices import ModelChoices, SharedChoices
from .project import Project
from .settings import ForestSettings
from .visit import Visit, this_visit

T = TypeVar("T")


@dataclass
class UndoPoint:
    """The project before a change that displaced something made or uploaded, which `what` names.

    `page` is where the visitor was first told.
    """

    what: str
    before: Project
    page: str | None = None

    def undone(self, present: Project) -> Project:
        """The project as it was. Later choices that never lapse are kept, unless they would replace a file."""
        since = {
            field: value
            for field, value in present.choices.items()
            if field.scope is Scope.NONE and not isinstance(self.before[field], Upload)
        }
        return replace(self.before, choices={**self.before.choices, **since})


@dataclass
class ForestChange:
    """All that one click changed, if it changed the forest's settings. `unsaved` holds the unsaved fields before it."""

    click: Hashable
    before: Project
    after: Project
    unsaved: dict[Field, tuple[Hashable, Any]]

    def undone(self, present: Project) -> Project:
        """The project without this click's changes. Whatever has been chosen since is kept."""
        before, after = self.before, self.after
        weighting = before.weighting if present.weighting == after.weighting else present.weighting
        project = present.changed(forest_settings=before.forest_settings, weighting=weighting)
        untouched = {field for field in before.choices.keys() | after.choices.keys() if project[field] == after[field]}
        since = {field: value for field, value in project.choices.items() if field not in untouched}
        earlier = {field: value for field, value in before.choices.items() if field in untouched}
        merged = replace(project, choices=earlier | since)
        lapsed = {field for field in earlier if merged.scope_key(field.scope) != before.scope_key(field.scope)}
        return replace(project, choices={each: value for each, value in merged.choices.items() if each not in lapsed})


class History:
    """Holds a project, the fields that are not saved with it, and the latest undo point."""

    def __init__(self, project: Project, on_file_removed: Callable[[], None]) -> None:
        self.project, self._on_file_removed = project, on_file_removed
        self.undo_point: UndoPoint | None = None
        self.forest_changes: list[ForestChange] = []  # since a forest was last grown
        self.version = 0
        # The fields that a link has set and no page has checked yet.
        self._unchecked: set[Field] = set()
        self._unsaved: dict[Field, tuple[Hashable, Any]] = {}
        # When the data (None) and each field last changed, and from which tab.
        self._changes: dict[Field | None, tuple[int, object]] = {}
        self.lock = threading.RLock()

    def read(self, field: Field[T], default: T, among: Container | None) -> T:
        """A field's value, or `default` if it is unset or not `among` those given."""
        if field.saved_as:
            value = self.project.choices.get(field, default)
        else:
            value = self._unsaved.get(field, (None, default))[1]
        if among is None or value in among:
            return value
        if field in self._unchecked:
            self.write(field, default, default)
        return default

    def write(self, field: Field[T], value: T, default: T) -> None:
        with self.lock:
            # Two tabs may take turns to step or switch a view; only what a person made is guarded.
            if self.is_stale(field if field.is_work else None):
                return
            self._unchecked.discard(field)
            if not field.saved_as:
                self._unsaved[field] = self.project.scope_key(field.scope), value
            elif value != self.project.choices.get(field, default) or field in self.project.choices:
                others = {each: kept for each, kept in self.project.choices.items() if each is not field}
                self.commit(
                    self.project.changed(choices=others if value == default else others | {field: value}), field
                )

    def change(self, **changes: Any) -> None:
        """Change the project's settings."""
        with self.lock:
            if not self.is_stale():
                self.commit(self.project.changed(**changes))

    def take_from_link(self, choices: dict[Field, Any]) -> None:
        """Set these all at once, since setting one could make another lapse. A page drops any that it cannot show."""
        self.project = replace(self.project, choices={**self.project.choices, **choices})
        self._unchecked = set(choices)

    def drop_unsaved(self) -> None:
        self._unsaved = {}

    def set_aside(self, what: str, before: Project) -> None:
        """Offer a way back to `before`, unless the change was refused."""
        if self.project != before:
            self.undo_point = UndoPoint(what, before)

    def return_to(self, settings: ForestSettings) -> None:
        """Undo the clicks that led away from these settings, and bring back the choices that lapsed with them."""
        with self.lock:
            project, changes, unsaved = self.project, self.forest_changes, self._unsaved
            while changes and project.forest_settings != settings:
                change = changes.pop()
                project, unsaved = change.undone(project), change.unsaved | unsaved
            self._unsaved = unsaved
            self.commit(project.changed(forest_settings=settings))
            changes.clear()

    def is_stale(self, field: Field | None = None) -> bool:
        """Whether another tab has changed the data, or this field, since the tab now running last drew them."""
        if (visit := this_visit()) is None:
            return False
        changes = [self._changes[each] for each in (None, field) if each in self._changes]
        is_stale = any(version > visit.seen and tab not in (None, visit.token) for version, tab in changes)
        visit.was_stale |= is_stale
        return is_stale

    def commit(self, after: Project, chosen: Field | None = None) -> None:
        """Make `after` the project. `chosen` is the field that was set, whose old value is not offered back."""
        before, visit = self.project, this_visit()
        if after == before:
            return
        self.project, self.version = after, self.version + 1
        fields = before.choices.keys() | after.choices.keys()
        changed: list[Field | None] = [
            each for each in fields if before.choices.get(each, ...) != after.choices.get(each, ...)
        ]
        if after.origin.key != before.origin.key:
            changed.append(None)
        self._note_forest_change(before, after, visit)
        self._changes |= dict.fromkeys(changed, (self.version, visit and visit.token))
        self._unsaved = {
            each: kept for each, kept in self._unsaved.items() if kept[0] == self.project.scope_key(each.scope)
        }
        if lost := _lost(before, after, chosen):
            self.undo_point = UndoPoint(listed(lost), before)
        elif self.undo_point and _has_come_back(self.undo_point.before, before, after):
            self.undo_point = None
        if not before.files <= after.files:
            self._on_file_removed()

    def _note_forest_change(self, before: Project, after: Project, visit: Visit | None) -> None:
        # A click's changes all come before its tab draws the page again.
        changes, click = self.forest_changes, (visit.token, visit.seen) if visit else self.version
        if after.origin.key != before.origin.key:
            changes.clear()
        elif changes and changes[-1].click == click:
            changes[-1].after = after
        elif after.forest_settings != before.forest_settings:
            changes.append(ForestChange(click, before, after, self._unsaved))


def _has_come_back(saved: Project, before: Project, after: Project) -> bool:
    """Whether a return to an earlier target has brought back all that was lost since `saved`."""
    is_return = after.scope_key(Scope.TARGET) == saved.scope_key(Scope.TARGET) != before.scope_key(Scope.TARGET)
    return is_return and bool(_lost(saved, before, None)) and not _lost(saved, after, None)


def _lost(before: Project, after: Project, chosen: Field | None) -> list[str]:
    """The names of what has gone, other than the field that was `chosen`."""

    def has_lapsed(field: Field) -> bool:
        return field is not chosen and field in before.choices and field not in after.choices

    gone, table, new = set(before.files - after.files), before.origin.source, after.origin.source
    if isinstance(table, Upload) and not (isinstance(new, Upload) and new.content == table.content):
        gone.add((table.name, table.content))  # though the file may stay on, as the one to score
    lost = sorted(name for name, _ in gone)
    if has_lapsed(SharedChoices.hand_edits) and (made := before[SharedChoices.hand_edits]):
        lost.append(counted(len(made.edits), "hand edit"))
    if has_lapsed(ModelChoices.cutoff):
        lost.append("the cut-off")
    if has_lapsed(ModelChoices.typed_row):
        lost.append("the typed row")
    return lost
