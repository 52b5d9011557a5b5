"""A visitor's table, where it came from, and the rows made of it."""

from dataclasses import dataclass, field, replace
from functools import cache
from io import BytesIO
from typing import Any

from engine.preparation import Dataset, Recipe, prepare, suggest_recipe
from engine.reading import Table, load_sample, read_table


@dataclass(frozen=True, eq=False)
class Upload:
    """A file's bytes, kept so that it can be read again with other `options`, the keywords of `read_table`."""

    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)

    def read(self) -> Table:
        return read_table(BytesIO(self.content), name=self.name, **self.options)


@dataclass(frozen=True, eq=False)
class Data:
    """Making one prepares its rows, so it either exists whole or raises. `source` is an upload or a sample's name."""

    source: Upload | str
    table: Table
    recipe: Recipe
    test_table: Table | None = None
    dataset: Dataset = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "dataset", prepare(self.table, self.recipe, self.test_table))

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

    def with_recipe(self, **changes: Any) -> "Data":
        return replace(self, recipe=replace(self.recipe, **changes))
