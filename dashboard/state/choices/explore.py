"""The choices of the Explore page."""

from ..fields import Choices, Field


class ExploreChoices(Choices):
    group = "explore"

    tab: Field[str] = Field(
        "", "visit", link="about", formerly={"Rules": "Segments", "This node's rows": "Rows at this node"}
    )
    shaded: Field[bool | None] = Field(None, "table", link="shaded", among=(False, True))
    node: Field[int] = Field(0, "shown", link="node")
    place: Field[tuple[str, tuple] | None] = Field(None, "data", saved=False)  # as on the Grow page
    root: Field[int] = Field(0, "shown", link="root")
    levels: Field[int] = Field(0, "shown", link="levels")
    row: Field[int | None] = Field(None, link="row")
    cut: Field[int] = Field(-1, "shown", saved=False)
