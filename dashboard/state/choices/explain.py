"""The choices of the Explain page."""

from ..fields import Choices, Field

OVERALL, ONE_ROW, WHAT_IF = TABS = "Overall", "One row", "What would change it"
CONTRIBUTIONS, IMPORTANCE = MEASURES = "Contributions", "Importance"


class ExplainChoices(Choices):
    group = "explain"

    tab: Field[str] = Field(OVERALL, "visit", link="explain", among=TABS)
    measure: Field[str] = Field(CONTRIBUTIONS, "visit", link="measure", among=MEASURES)
    effect_column: Field[str] = Field("", "table", link="effect")

    sought: Field[str] = Field("", "visit", saved=False)  # an identifier that was typed and is not yet looked up
    sought_origin: Field[str] = Field("", "visit", saved=False)  # likewise, a file whose first row is to be found
    asks_why_not: Field[bool] = Field(False, "target", link="why_not")
    split_column: Field[str] = Field("", "table", link="splits_on")
    opened_split: Field[tuple[int, int] | None] = Field(None, "model", saved=False)  # a tree and a node

    wanted_class: Field[str] = Field("", "target", link="become")  # empty for any class but the row's own
    locked: Field[tuple[str, ...]] = Field((), "table", link="locked")
