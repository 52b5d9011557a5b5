"""Saving a workspace as a project file, and opening one."""

import logging
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import IO, Any

import msgspec
import numpy as np
from msgspec import UNSET, structs

from engine import InputError
from engine.preparation import Recipe
from engine.reading import SAMPLES, Table
from engine.storage import (
    DamagedProject,
    NewerProject,
    pack_table,
    peek_project,
    read_project,
    unpack_table,
    write_project,
)

from .data import Data, Origin
from .fields import Field
from .links import query_of
from .project import Project
from .project_format_1 import from_format_1
from .project_schema import CHOICES, Manifest, StoredChoices, StoredOrigin, StoredTable, Summary
from .workspace import Workspace


def summary_of(workspace: Workspace) -> Summary:
    return Summary(workspace.data.table.name, workspace.address, workspace.project.has_own_work)


def save(file: IO[bytes], workspace: Workspace, compress: bool = True) -> None:
    workspace = workspace.copy()  # a page may change it meanwhile
    project, data = workspace.project, workspace.data
    manifest = Manifest(
        summary_of(workspace),
        _typed(_plain(project.origin), StoredOrigin),
        project.tree_settings,
        project.forest_settings,
        project.weighting,
        _stored_choices(project),
        StoredTable(pack_table(data.table)) if project.is_upload else None,
        StoredTable(pack_table(data.test_table)) if data.test_table else None,
    )
    write_project(file, _plain(manifest), compress)


def saved_bytes(workspace: Workspace) -> bytes:
    save(file := BytesIO(), workspace)
    return file.getvalue()


def summary_in(file: IO[bytes]) -> Summary:
    return _typed(peek_project(file).get("summary"), Summary)


def load(file: IO[bytes], known: Data | None = None) -> Workspace:
    """Return a workspace whose table, opened model and edits are known to work. `known` is data that may be shared."""
    manifest, notices = _manifest_in(file)
    stored = manifest.origin
    if isinstance(stored.source, str) and stored.source not in SAMPLES:
        raise NewerProject(f"this one has no sample “{stored.source}”")
    table, test_table = (unpack_table(each.content) if each else None for each in (manifest.table, manifest.test_table))
    try:
        origin = Origin(stored.source, Recipe(**structs.asdict(stored.recipe)), stored.kinds, stored.test_file)
        data = _data(origin, table, test_table, known)
        settings = manifest.tree_settings, manifest.forest_settings, manifest.weighting
        workspace = Workspace(data, Project(data.origin, *settings, _choices(manifest.choices)))
        workspace.address, workspace.notices = query_of(workspace), notices
        if workspace.shared.opened_file.value:
            _ = workspace.opened_model
        if workspace.shared.hand_edits.value:
            _ = workspace.tree
    except InputError as error:
        raise InputError(f"The project cannot be opened. {error}") from error
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise DamagedProject("its options do not fit its table") from error
    return workspace


def _manifest_in(file: IO[bytes]) -> tuple[Manifest, list[str]]:
    version, plain = read_project(file)
    notices: list[str] = []
    if version == 1:
        try:
            plain, notices = from_format_1(plain)
        except InputError as error:
            raise InputError(f"The project cannot be opened. {error}") from error
        except (TypeError, ValueError, LookupError, AttributeError):
            raise DamagedProject("its manifest is not valid") from None
    return _typed(plain, Manifest), notices


def _data(origin: Origin, table: Table | None, test_table: Table | None, known: Data | None) -> Data:
    if known and known.origin == origin and (table is None or table.frame.equals(known.table.frame)):
        return known
    if table is None and test_table is None:
        return Data.from_origin(origin, known)
    table = table or Data.from_origin(replace(origin, test_file=None)).table
    return Data(origin.source, table, origin.recipe, origin.test_file, test_table)


def _stored_choices(project: Project) -> Any:
    choices = {}
    for name, field in CHOICES.items():
        try:
            if field in project.choices:
                choices[name] = _typed(_plain(project[field]), field.value_type)
        except InputError:  # one odd value must not make a file that cannot be opened
            logging.getLogger("glasswood").exception("The choice %s was left out of a project", field.saved_as)
    return StoredChoices(**choices)


def _choices(stored: Any) -> dict[Field, Any]:
    choices = {CHOICES[name]: value for name, value in structs.asdict(stored).items() if value is not UNSET}
    for field in [field for field in choices if field.is_enum]:
        with suppress(ValueError):  # a view that its page no longer has gives way to the usual one
            choices[field] = field.value_type(choices.pop(field))
    return choices


def _plain(value: Any) -> Any:
    """`value` as JSON's types and bytes."""

    def unwrapped(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        raise DamagedProject(f"a {type(item).__name__} cannot be saved")

    return msgspec.to_builtins(value, builtin_types=(bytes,), str_keys=True, enc_hook=unwrapped)


def _typed(plain: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(plain, kind, builtin_types=(bytes,), str_keys=True)
    except (msgspec.ValidationError, InputError) as error:
        fault = str(error).replace("`", "").replace("$.", "")
        raise (NewerProject if "unknown field" in fault else DamagedProject)(fault) from None
