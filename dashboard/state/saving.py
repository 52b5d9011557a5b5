"""A project as a file. What is written, and what is accepted, follow from the fields' types."""

import logging
from dataclasses import asdict, dataclass, fields
from io import BytesIO
from typing import IO, Any

import msgspec
import numpy as np

from engine import InputError
from engine.reading import SAMPLES
from engine.storage import DamagedProject, NewerProject, peek_project, read_project, write_project

from .choices.shared import SharedChoices
from .controls import ALLOWED
from .data import Data
from .fields import FIELDS
from .links import MOST_EDITS, query_of
from .project import Project
from .workspace import Workspace


@dataclass(frozen=True)
class Summary:
    """What a list of projects needs to know of one without opening it. `address` is the query of its view."""

    title: str
    address: dict[str, str]
    has_own_work: bool

    @classmethod
    def of(cls, workspace: Workspace) -> "Summary":
        return cls(workspace.data.table.name, workspace.address, workspace.project.has_own_work)


def save(file: IO[bytes], project: Project, summary: Summary, compress: bool = True) -> None:
    parts = {each.name: _plain(getattr(project, each.name)) for each in fields(project) if each.name != "choices"}
    choices = {}
    for field, value in sorted(project.choices.items(), key=lambda item: item[0].name):
        try:
            choices[field.name] = _plain(_typed(_plain(value), field.value_type, field.name))
        except InputError:  # one odd value must not make a file that cannot be opened
            logging.getLogger("glasswood").exception("A choice was left out of a project")
    write_project(file, {"summary": _plain(summary), **parts, "choices": choices}, compress)


def saved_bytes(workspace: Workspace) -> bytes:
    file = BytesIO()
    save(file, workspace.project, Summary.of(workspace))
    return file.getvalue()


def summary_in(file: IO[bytes]) -> Summary:
    return _typed(peek_project(file).get("summary"), Summary, "summary")


def load(file: IO[bytes]) -> Project:
    """Return the project in a file, with every value of its declared type and within its range."""
    manifest = read_project(file)
    _typed(manifest.pop("summary", None), Summary, "summary")
    choices = {}
    for name, value in _typed(manifest.pop("choices", {}), dict[str, Any], "choices").items():
        if name not in FIELDS or not FIELDS[name].saved:
            raise NewerProject(f"this one has no choice “{name}”")
        field = FIELDS[name]
        renamed = field.formerly.get(value, value) if isinstance(value, str) else value
        choices[field] = _typed(renamed, field.value_type, name)
        if field.among is not None and choices[field] != field.default and choices[field] not in field.among:
            raise DamagedProject(f"{name} is out of range")
    kinds = {each.name: each.type for each in fields(Project)}
    if unknown := manifest.keys() - kinds.keys():
        raise NewerProject(f"this one has no part “{min(unknown)}”")
    manifest.setdefault("origin", None)
    project = Project(**{name: _typed(value, kinds[name], name) for name, value in manifest.items()}, choices=choices)
    _check_ranges(project)
    return project


def workspace_of(project: Project, known: Data | None = None) -> Workspace:
    """Return a workspace whose table, opened model and edits are known to work. `known` is data that may be shared."""
    try:
        workspace = Workspace(Data.from_origin(project.origin, known), project)
        _ = workspace.opened_model
        workspace.address = query_of(workspace)
        if project[SharedChoices.hand_edits]:
            _ = workspace.tree
    except InputError as error:
        raise InputError(f"The project cannot be opened. {error}") from error
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise DamagedProject("its options do not fit its table") from error
    return workspace


def _check_ranges(project: Project) -> None:
    if isinstance(source := project.origin.source, str) and source not in SAMPLES:
        raise NewerProject(f"this one has no sample “{source}”")
    settings = [project.tree_settings, project.forest_settings, project.weighting]
    if made := project[SharedChoices.hand_edits]:
        settings.append(made.settings)
        if len(made.edits) > 10 * MOST_EDITS:
            raise DamagedProject("it has too many hand edits")
    for each in settings:
        for name, value in asdict(each).items():  # type: ignore[call-overload]
            if value not in ALLOWED[name]:
                raise DamagedProject(f"{name} is out of range")


def _plain(value: Any) -> Any:
    """`value` as JSON's types and bytes."""

    def unwrapped(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        raise DamagedProject(f"a {type(item).__name__} cannot be saved")

    return msgspec.to_builtins(value, builtin_types=(bytes,), str_keys=True, enc_hook=unwrapped)


def _typed(plain: Any, kind: Any, name: str) -> Any:
    try:
        value = msgspec.convert(plain, kind, builtin_types=(bytes,), str_keys=True)
    except (msgspec.ValidationError, InputError):
        raise DamagedProject(f"{name} is not valid") from None
    if unknown := _unknown_key(plain, _plain(value)):
        raise NewerProject(f"this one has no “{unknown}” in {name}")
    return value


def _unknown_key(given: Any, understood: Any) -> str | None:
    """A key that was passed over in reading `given`."""
    if isinstance(given, dict):
        if unknown := given.keys() - understood.keys():
            return str(min(unknown))
        pairs = [(part, understood[key]) for key, part in given.items()]
    else:
        pairs = list(zip(given, understood, strict=False)) if isinstance(given, list) else []
    return next(filter(None, (_unknown_key(*pair) for pair in pairs)), None)
