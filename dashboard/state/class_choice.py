"""The choice of a class of interest."""

from collections.abc import Iterable
from typing import Any, cast

from .choice import Choice
from .fields import FieldChoice
from .history import History


def class_choice(kept: FieldChoice, classes: Iterable, default: Any, cutoff: Choice[float | None]) -> Choice[Any]:
    """A choice among classes of any type, kept as text. A cut-off belongs to its class, so another class clears it."""
    by_text = {str(each): each for each in classes}
    text = kept.starting_at(str(default)).among(by_text)

    def set_(label: Any) -> None:
        if str(label) != text.value:
            history = cast(History, kept.keeper)
            before, had_cutoff = history.project, cutoff.value is not None
            text.set(str(label))
            cutoff.set(None)
            if had_cutoff and cutoff.value is None:
                history.set_aside("the cut-off", before)

    return Choice(text.name, lambda: by_text[text.value], set_)
