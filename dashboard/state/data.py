"""A visitor's table, where it came from, and the rows made of it."""

from dataclasses import InitVar, dataclass, field, replace
from functools import cache, cached_property
from io import BytesIO
from typing import Any

from engine.preparation import Dataset, Recipe, prepare, read_test_table, suggest_recipe
from engine.reading import Kind, Table, load_sample, read_table, with_kinds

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


@dataclass(frozen=True, eq=False)
class Data:
    """A table and its training, validation and test rows. Making one raises if the rows cannot be prepared."""

    source: Upload | str
    table: Table
    recipe: Recipe
    test_file: Upload | None = None
    saved_test_table: InitVar[Table | None] = None  # the test file as a project holds it, which is then not read
    test_table: Table | None = field(init=False)
    dataset: Dataset = field(init=False)

    def __post_init__(self, saved_test_table: Table | None) -> None:
        test_table = (saved_test_table or self.read_as_test(self.test_file)) if self.test_file else None
        object.__setattr__(self, "test_table", test_table)
        object.__setattr__(self, "dataset", prepare(self.table, self.recipe, test_table))

    @cached_property
    def origin(self) -> Origin:
        return Origin(self.source, self.recipe, dict(self.table.conventions.kinds), self.test_file)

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
        source = origin.source
        if isinstance(source, str) and not (known and known.origin == origin):
            known = Data.from_sample(source)
        if known and known.origin == origin:
            return known
        if known and known.source == source and known.origin.kinds.keys() <= origin.kinds.keys():
            table = known.table
        else:
            table = load_sample(source) if isinstance(source, str) else source.read()
        if origin.kinds != table.conventions.kinds:
            table = with_kinds(table, {name: kind for name, kind in origin.kinds.items() if name in table.frame})
        return Data(source, table, origin.recipe, origin.test_file)

    @staticmethod
    @cache
    def from_sample(name: str) -> "Data":
        """Nothing changes a `Data`, so all visitors share a sample's."""
        table = load_sample(name)
        return Data(name, table, suggest_recipe(table))

    @staticmethod
    def from_upload(upload: Upload) -> "Data":
        table = upload.read()
        return Data(upload, table, suggest_recipe(table))

    def read_as_test(self, file: Upload) -> Table:
        return read_test_table(BytesIO(file.content), self.table, self.recipe, name=file.name, **file.options)

    def with_recipe(self, **changes: Any) -> "Data":
        return replace(self, recipe=replace(self.recipe, **changes))
