"""What has been worked out from a project. All of it can be dropped, and is then worked out again."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from engine.forests import ForestClassifier

from .memory import Footprint, Memo
from .settings import ForestSettings


@dataclass(frozen=True)
class GrownForest:
    settings: ForestSettings
    forest: ForestClassifier
    footprint: Footprint


@dataclass
class Caches:
    results: Memo = field(default_factory=Memo)
    trees: Memo = field(default_factory=lambda: Memo(most=6, fewest=3))
    grown: GrownForest | None = None
    reweighted: tuple[Hashable, ForestClassifier] | None = None

    @property
    def footprints(self) -> list[Footprint]:
        grown = self.grown
        return [self.results.footprint, self.trees.footprint, grown.footprint if grown else Footprint()]
