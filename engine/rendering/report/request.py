"""What a report is made from, besides its models and their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...evaluation import Outcomes
from ...explaining import Lever
from ...metrics import Capacity, Costs
from ...reading import Table
from ...scoring import Batch, RankBy


@dataclass(frozen=True, eq=False)
class ReportSource:
    """The data behind a report. `table` is the one that the scored rows are of, and `seed` that of the split, if any.

    `warnings` come before the scores, and `remarks` after them. `notes` are about the reading, and close the report.
    """

    name: str
    table: Table
    notes: Sequence[str] = ()
    seed: int | None = None
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Rival:
    """Another model's outcomes on the scored rows, with any caution that it may have learned from them."""

    name: str
    outcomes: Outcomes
    caution: str = ""


@dataclass(frozen=True, eq=False)
class ReportRequest:
    """What the user has asked a report to hold.

    pulls_listed: whether the lever is pulled for the listed rows, and not for the scored ones.
    by: the column of the source's table by which to break the errors down.
    listed: the rows whose first `n_top` are named, in `order`. If they are `is_new`, they are compared with training's.
    """

    title: str = ""
    note: str = ""
    lever: Lever | None = None
    pulls_listed: bool = False
    by: str | None = None
    listed: Batch | None = None
    is_new: bool = False
    n_top: int = 0
    order: int | RankBy | None = None
    rival: Rival | None = None
    policy: Capacity | Costs | None = None  # what the cut-off is there to do
