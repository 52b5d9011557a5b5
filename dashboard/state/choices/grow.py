"""The choices of the Grow page."""

from ..fields import Choices, Field


class GrowChoices(Choices):
    group = "grow"

    tab: Field[str] = Field("", "visit", link="below")
    step: Field[int] = Field(1, "shown", link="step")
    is_playing: Field[bool] = Field(False, "shown", saved=False)
    is_guessing: Field[bool] = Field(False, "visit", link="guess")
    guesses: Field[dict[int, str | None]] = Field({}, "shown")
    worked: Field[dict[tuple[int, bool], str]] = Field({}, "shown", saved=False)
