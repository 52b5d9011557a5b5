"""What has been worked out from a project. All of it can be dropped, and is then worked out again."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from io import BytesIO

from engine import load_model
from engine.forests import ForestClassifier
from engine.scoring import Model

from .data import Upload
from .memory import Footprint, Memo
from .settings import ForestSettings


@dataclass(frozen=True)
class GrownForest:
    settings: ForestSettings
    forest: ForestClassifier
    footprint: Footprint


@dataclass(frozen=True)
class OpenedModel:
    file: Upload
    model: Model
    footprint: Footprint

    @classmethod
    def load(cls, file: Upload) -> "OpenedModel":
        model = load_model(BytesIO(file.content))
        return cls(file, model, Footprint.of(model))


@dataclass
class Caches:
    results: Memo = field(default_factory=Memo)
    trees: Memo = field(default_factory=lambda: Memo(most=6, fewest=3))
    grown: GrownForest | None = None
    reweighted: tuple[Hashable, ForestClassifier] | None = None

    @property
    def footprints(self) -> list[Footprint]:
        return [each.footprint for each in (self.results, self.trees, self.grown) if each]
