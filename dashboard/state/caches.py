"""What has been worked out from a project. All of it can be dropped, and is then worked out again."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from engine.forests import ForestClassifier

from .memory import Memo
from .settings import ForestSettings


@dataclass(frozen=True)
class GrownForest:
    settings: ForestSettings
    forest: ForestClassifier
    nbytes: int


@dataclass
class Caches:
    """The results that depend on one `Data`."""

    results: Memo = field(default_factory=Memo)
    trees: Memo = field(default_factory=lambda: Memo(most=4, fewest=2))
    grown: GrownForest | None = None
    reweighted: tuple[Hashable, ForestClassifier] | None = None

    @property
    def nbytes(self) -> int:
        return self.results.nbytes + self.trees.nbytes + (self.grown.nbytes if self.grown else 0)
