"""Saving a workspace as a project file, and opening one."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import IO, Any
from weakref import WeakKeyDictionary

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
from .history import UndoPoint
from .links import query_of
from .project import EarlierTarget, Project
from .project_format_1 import from_format_1
from .project_schema import (
    CHOICES,
    Manifest,
    StoredChoices,
    StoredEarlierTarget,
    StoredOrigin,
    StoredProject,
    StoredRecipe,
    StoredTable,
    StoredUndoPoint,
    Summary,
)
from .workspace import Workspace

# A kept project is written after every change, and its table is encoded only for the first.
_PACKED: WeakKeyDictionary[Table, bytes] = WeakKeyDictionary()


def summary_of(workspace: Workspace) -> Summary:
    point = workspace.history.undo_point
    has_own_work = workspace.project.has_own_work or bool(point and point.before.has_own_work)
    return Summary(workspace.data.table.name, workspace.address, has_own_work)


def saved_bytes(workspace: Workspace) -> bytes:
    """A project file to pass on. It has nothing that was set aside."""
    write_project(file := BytesIO(), _plain(_manifest(workspace.copy(), pack_table)))
    return file.getvalue()


def keep(file: IO[bytes], workspace: Workspace) -> None:
    """Write a server's own copy, which also has what was set aside, and is quick to write again."""
    with workspace.history.lock:  # a page may change it meanwhile
        summary, point, workspace = summary_of(workspace), workspace.history.undo_point, workspace.copy()
    set_aside = StoredUndoPoint(**_stored(point.before), what=point.what, page=point.page) if point else None
    manifest = structs.replace(_manifest(workspace, _packed_once), summary=summary, set_aside=set_aside)
    write_project(file, _plain(manifest), compress=False)


def packed_sizes(data: Data) -> dict[int, int]:
    """The bytes that `keep` holds for these tables, by their identities."""
    packed = [_PACKED.get(table, b"") for table in (data.table, data.test_table) if table]
    return {id(content): len(content) for content in packed}


def _packed_once(table: Table) -> bytes:
    if table not in _PACKED:
        _PACKED[table] = pack_table(table)
    return _PACKED[table]


def _manifest(workspace: Workspace, pack: Callable[[Table], bytes]) -> Manifest:
    project, data = workspace.project, workspace.data
    return Manifest(
        **_stored(project),
        summary=summary_of(workspace),
        table=StoredTable(pack(data.table)) if project.is_upload else None,
        test_table=StoredTable(pack(data.test_table)) if data.test_table else None,
    )


def _stored(project: Project) -> dict[str, Any]:
    """The fields of a `StoredProject`."""

    def stored_target(target: EarlierTarget) -> StoredEarlierTarget:
        recipe, choices = _typed(_plain(target.recipe), StoredRecipe), _stored_choices(target.choices)
        return StoredEarlierTarget(recipe, target.tree_settings, target.forest_settings, choices)

    return vars(project) | {
        "origin": _typed(_plain(project.origin), StoredOrigin),
        "choices": _stored_choices(project.choices),
        "earlier_targets": tuple(map(stored_target, project.earlier_targets)),
    }


def summary_in(file: IO[bytes]) -> Summary:
    return _typed(peek_project(file).get("summary"), Summary)


def load(file: IO[bytes], known: Data | None = None) -> Workspace:
    """Return a workspace whose table, opened model and edits are known to work. `known` is data that may be shared."""
    manifest, notices = _manifest_in(file)
    if isinstance(source := manifest.origin.source, str) and source not in SAMPLES:
        raise NewerProject(f"this one has no sample “{source}”")
    table, test_table = (unpack_table(each.content) if each else None for each in (manifest.table, manifest.test_table))
    try:
        project = _project(manifest)
        data = _data(project.origin, table, test_table, known)
        workspace = Workspace(data, replace(project, origin=data.origin))
        if point := manifest.set_aside:
            before = _project(point)
            # Someone who comes back is told again of a file that was set aside, on whichever page they arrive.
            page = point.page if before.files <= project.files else None
            workspace.history.undo_point = UndoPoint(point.what, before, page)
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


def _project(stored: StoredProject) -> Project:
    origin = replace(Origin(**structs.asdict(stored.origin)), recipe=_recipe(stored.origin.recipe))
    earlier = tuple(
        EarlierTarget(_recipe(each.recipe), each.tree_settings, each.forest_settings, _choices(each.choices))
        for each in stored.earlier_targets
    )
    settings = stored.tree_settings, stored.forest_settings, stored.weighting
    return Project(origin, *settings, _choices(stored.choices), earlier)


def _recipe(stored: StoredRecipe) -> Recipe:
    return Recipe(**structs.asdict(stored))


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
    return Data.from_tables(origin, table, test_table)


def _stored_choices(chosen: Mapping[Field, Any]) -> Any:
    choices = {}
    for name, field in CHOICES.items():
        try:
            if field in chosen:
                choices[name] = _typed(_plain(chosen[field]), field.value_type)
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
