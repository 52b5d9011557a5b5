"""A visitor's table, where it came from, and the rows made of it."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, InitVar, dataclass, field, replace
from functools import cache, cached_property
from io import BytesIO
from typing import Any

from engine.models import Finding
from engine.pitfalls import FEWEST_ROWS_TO_CHECK, SPLITS, Checked, Overruled, codes_of, run_checks, with_codes_missing
from engine.preparation import Dataset, Recipe, Split, prepare, read_test_table, suggest_recipe
from engine.reading import SAMPLES, Kind, Table, load_sample, read_table, with_kinds

FIRST_SAMPLE = "play_football"


@dataclass(frozen=True)
class Upload:
    """A file's bytes, kept so that it can be read again with other `options`, the keywords of its reader."""

    name: str
    content: bytes = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict, hash=False)

    def read(self) -> Table:
        return read_table(BytesIO(self.content), name=self.name, **self.options)


@dataclass(frozen=True)
class Origin:
    """All that a `Data` is made from, as plain values. `source` is an upload or a sample's name."""

    source: Upload | str
    recipe: Recipe
    kinds: dict[str, Kind] = field(default_factory=dict, hash=False)
    test_file: Upload | None = None
    findings: tuple[Finding, ...] = ()
    overruled: Overruled = field(default_factory=Overruled)
    is_checked: bool = False

    @property
    def files_key(self) -> Hashable:
        """The files, and how the user has them read."""
        return self.source, frozenset(self.kinds.items()), self.test_file

    @property
    def key(self) -> Hashable:
        """All that decides the rows. Checks that change nothing leave it as it was."""
        return self.files_key, self.recipe, codes_of(self.findings)


@dataclass(frozen=True, eq=False)
class Data:
    """A table and its training, validation and test rows. Making one raises if the rows cannot be prepared.

    `table` and `recipe` include the changes that the `findings` made. Any changed copy needs the checks again, and
    keeps the old findings until they have run.
    """

    source: Upload | str
    table: Table
    recipe: Recipe
    test_file: Upload | None = None
    saved_test_table: InitVar[Table | None] = None  # the test file as a project holds it, which is then not read
    _: KW_ONLY
    findings: tuple[Finding, ...] = ()
    overruled: Overruled = field(default_factory=Overruled)
    was_checked: InitVar[bool] = False
    is_checked: bool = field(init=False)
    test_table: Table | None = field(init=False)
    dataset: Dataset = field(init=False)

    def __post_init__(self, saved_test_table: Table | None, was_checked: bool) -> None:
        object.__setattr__(self, "is_checked", was_checked)
        if isinstance(self.source, str):  # a sample is never checked, and its link holds only its recipe
            object.__setattr__(self, "overruled", Overruled())
        test_table = (saved_test_table or self.read_as_test(self.test_file)) if self.test_file else None
        object.__setattr__(self, "test_table", test_table)
        object.__setattr__(self, "dataset", prepare(self.table, self.recipe, test_table))

    @cached_property
    def origin(self) -> Origin:
        kinds = dict(self.table.conventions.kinds)
        return Origin(self.source, self.recipe, kinds, self.test_file, self.findings, self.overruled, self.is_checked)

    @property
    def needs_checks(self) -> bool:
        if self.is_checked or not isinstance(self.source, Upload):
            return False
        return len(self.table.frame) >= FEWEST_ROWS_TO_CHECK or bool(self.findings)

    @cached_property
    def nbytes(self) -> int:
        """The memory taken by the tables, their cells as the files have them, and the rows made of them."""
        tables = [table for table in (self.table, self.test_table) if table]
        frames = [*(table.frame for table in tables), *(rows.X for rows in self.dataset.parts)]
        cells = sum(column.nbytes for table in tables for column in table.cells.columns.values())
        return cells + sum(int(frame.memory_usage().sum()) for frame in frames)

    @staticmethod
    def from_origin(origin: Origin, known: "Data | None" = None) -> "Data":
        """Return the data of an origin. `known` is data in memory, which is shared as far as it is the same."""
        source, codes = origin.source, codes_of(origin.findings)
        if isinstance(source, str) and not (known and known.origin == origin):
            known = Data.from_sample(source)
        if known and known.origin == origin:
            return known
        if known and known.source == source and known.origin.kinds.keys() <= origin.kinds.keys():
            table = with_codes_missing(known.table, codes, in_place_of=codes_of(known.findings))
        else:
            table = with_codes_missing(load_sample(source) if isinstance(source, str) else source.read(), codes)
        if origin.kinds != table.conventions.kinds:
            table = with_kinds(table, {name: kind for name, kind in origin.kinds.items() if name in table.frame})
        return Data.from_tables(origin, table)

    @staticmethod
    def from_tables(origin: Origin, table: Table, test_table: Table | None = None) -> "Data":
        """Return the data of an origin whose table has been read."""
        checks: dict = {"findings": origin.findings, "overruled": origin.overruled, "was_checked": origin.is_checked}
        return Data(origin.source, table, origin.recipe, origin.test_file, test_table, **checks)

    @staticmethod
    @cache
    def from_sample(name: str) -> "Data":
        """Nothing changes a `Data`, so all visitors share a sample's."""
        table = load_sample(name)
        return Data(name, table, sample_recipe(name, table))

    @staticmethod
    def from_upload(upload: Upload) -> "Data":
        table = upload.read()
        return Data(upload, table, suggest_recipe(table))

    def read_as_test(self, file: Upload) -> Table:
        return read_test_table(BytesIO(file.content), self.table, self.recipe, name=file.name, **file.options)

    def with_recipe(self, **changes: Any) -> "Data":
        return replace(self, recipe=replace(self.recipe, **changes))

    # The checks, and the user's choices that overrule them

    def checked(self) -> "Data":
        """Return the data as the checks leave it."""
        found = run_checks(*Checked(self.table, self.recipe, self.findings).undone(), self.overruled)
        origin = replace(self.origin, recipe=found.recipe, findings=found.findings, is_checked=True)
        if codes_of(found.findings) == codes_of(self.findings):
            return Data.from_tables(origin, self.table, self.test_table if origin.key == self.origin.key else None)
        return Data.from_tables(origin, found.table)

    def undoing(self, finding: Finding) -> "Data":
        return replace(self, overruled=self.overruled.undoing(finding))

    def with_columns(self, chosen: dict[str, bool]) -> "Data":
        """Return the data with these columns used or left out by hand."""
        used, recipe = set(self.recipe.features), self.recipe
        features = tuple(name for name in self.table.frame if chosen.get(name, name in used))
        learns_groups = chosen.get(str(recipe.split.column), recipe.learns_groups)
        kept = tuple(name for name in dict.fromkeys([*self.overruled.columns, *chosen]) if chosen.get(name, True))
        return replace(
            self,
            recipe=replace(recipe, features=features, learns_groups=learns_groups),
            findings=tuple(
                each for each in self.findings if not (each.kind in ("leak", "rests_on") and each.column in chosen)
            ),
            overruled=replace(self.overruled, columns=kept),
        )

    def with_split(self, split: Split) -> "Data":
        """Return the data under a split that was chosen by hand."""
        return replace(
            self,
            recipe=replace(self.recipe, split=split, learns_groups=False),
            findings=tuple(each for each in self.findings if each.kind not in SPLITS),
            overruled=replace(self.overruled, split=split == Split()),
        )


def sample_recipe(name: str, table: Table, target: str | None = None) -> Recipe:
    """The recipe with which a sample starts. No check runs on one, so it declares what a check would find."""
    sample, recipe = SAMPLES[name], suggest_recipe(table, target)
    return recipe if sample.group in (None, target) else replace(recipe, split=Split("group", sample.group))
