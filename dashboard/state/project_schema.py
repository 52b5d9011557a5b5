"""The schema of a project file's manifest, which docs/project-file.md describes."""

from typing import Any

from msgspec import UNSET, Struct, defstruct, field

from engine.models import Finding
from engine.pitfalls import Overruled
from engine.preparation import Split
from engine.reading import Kind

from . import model_choices, page_choices  # noqa: F401  (they declare the saved fields)
from .data import Upload
from .fields import SAVED_FIELDS
from .settings import ForestSettings, TreeSettings, Weighting


class Stored(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Summary(Stored, frozen=True):
    """What a list of projects needs to know of one without opening it. `address` is the query of its view."""

    title: str
    address: dict[str, str]
    has_own_work: bool


class StoredRecipe(Stored, frozen=True):
    target: str
    features: tuple[str, ...]
    bands: int | None
    validation_share: float
    test_share: float
    seed: int
    edges: tuple[float, ...] | None
    overruled: tuple[str, ...]
    split: Split
    regression: bool = False
    learns_groups: bool = True  # as every project did that does not say


class StoredOrigin(Stored, frozen=True):
    source: Upload | str
    recipe: StoredRecipe
    kinds: dict[str, Kind]
    test_file: Upload | None
    findings: tuple[Finding, ...] = ()
    overruled: Overruled = field(default_factory=Overruled)
    is_checked: bool = False


class StoredTable(Stored, frozen=True):
    content: bytes


# The saved fields, by their names in `StoredChoices`. The file has their keys in place of those names.
CHOICES = {key.replace(".", "_"): each for key, each in SAVED_FIELDS.items()}
# A tab or a view is stored as text, so that a page can lose or rename one without a new format.
StoredChoices: Any = defstruct(
    "StoredChoices",
    [(name, str if each.is_enum else each.value_type, UNSET) for name, each in CHOICES.items()],
    bases=(Stored,),
    rename=lambda name: CHOICES[name].saved_as,
)


class StoredEarlierTarget(Stored, frozen=True):
    recipe: StoredRecipe
    tree_settings: TreeSettings
    forest_settings: ForestSettings
    choices: StoredChoices


class StoredProject(Stored, frozen=True, kw_only=True):
    origin: StoredOrigin
    tree_settings: TreeSettings
    forest_settings: ForestSettings
    weighting: Weighting
    choices: StoredChoices
    earlier_targets: tuple[StoredEarlierTarget, ...] = ()


class StoredUndoPoint(StoredProject, frozen=True, kw_only=True):
    what: str
    page: str | None


class Manifest(StoredProject, frozen=True, kw_only=True):
    """Format 2. `table` and `test_table` hold the uploads as they were read. A sample needs neither.

    Only a file that a server keeps has `set_aside`.
    """

    summary: Summary
    table: StoredTable | None = None
    test_table: StoredTable | None = None
    set_aside: StoredUndoPoint | None = None
