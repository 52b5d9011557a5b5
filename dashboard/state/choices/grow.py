"""The choices of the Grow page."""

from ..fields import Choices, Field


class GrowChoices(Choices):
    group = "grow"

    tab: Field[str] = Field("", "visit", link="below")
    step: Field[int] = Field(1, "shown", link="step")
    # The single tree that was last stepped through, and the conditions that lead to the node shown.
    place: Field[tuple[str, tuple] | None] = Field(None, "data", saved=False)
    is_presenting: Field[bool] = Field(False, "visit", link="present")
    is_guessing: Field[bool] = Field(False, "visit", link="guess")
    guesses: Field[dict[int, str | None]] = Field({}, "shown")
    worked: Field[dict[int, str]] = Field({}, "shown", saved=False)
    shows_map: Field[bool] = Field(False, "table", link="map")
    map_across: Field[str] = Field("", "table", link="across")
    map_up: Field[str] = Field("", "table", link="up")
