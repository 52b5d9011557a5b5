"""The visitor's single tree, and the splits that they have forced in it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from engine.models import Edit, FittedModel, carried_over, take_over
from engine.preparation import Dataset, train_tree
from engine.wording import counted

from .caches import Caches
from .fields import Scope
from .history import History
from .model_choices import HandEdits, SharedChoices
from .settings import TreeSettings


@dataclass(frozen=True)
class SingleTree:
    history: History
    dataset: Dataset
    caches: Caches

    def under(self, settings: TreeSettings) -> FittedModel:
        """ID3's own tree under any settings."""
        return self._cached(settings, lambda: train_tree(self.dataset, settings.options))

    @property
    def unedited(self) -> FittedModel:
        return self.under(self.history.project.tree_settings)

    def with_edits(self, edits: tuple[Edit, ...]) -> FittedModel:
        own, rows = self.unedited, self.dataset.training
        return self._cached((own, edits), lambda: take_over(own, rows.X, rows.y, edits)) if edits else own

    def edits_that_apply(self) -> tuple[Edit, ...]:
        """Under other settings than they were made under, those of the edits that still have their nodes."""
        project, rows = self.history.project, self.dataset.training
        made = project[SharedChoices.hand_edits]
        if made is None or made.settings == project.tree_settings:
            return made.edits if made else ()

        def carry() -> tuple[Edit, ...]:
            return carried_over(self.under(made.settings), self.unedited, rows.X, rows.y, made.edits)

        return self.caches.results.get(Scope.ID3, project.scope_key(Scope.ID3), made, carry)

    def set_edits(self, edits: tuple[Edit, ...]) -> None:
        before, kept = self.history.project, SharedChoices(self.history).hand_edits
        made = kept.value
        n_left_out = len(made.edits) - len(self.edits_that_apply()) if made else 0
        kept.set(HandEdits(before.tree_settings, edits) if edits else None)
        if made and n_left_out and self.history.project is not before:
            self.history.set_aside(counted(n_left_out, "hand edit"), replace(before, tree_settings=made.settings))

    def _cached(self, key: Hashable, grow: Callable[[], FittedModel]) -> FittedModel:
        return self.caches.trees.get(Scope.DATA, self.dataset.training, key, grow)
