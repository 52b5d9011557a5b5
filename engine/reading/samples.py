"""The tables that come with Glasswood. Their credits are in data/README.md."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ..wording import require_name
from .cells import Cells
from .churn import churn_table
from .orders import orders_table
from .reading import read_table
from .roles import IDENTIFIER
from .settings import DEFAULT_MISSING, ReadingSettings
from .table import Conventions, Table


@dataclass(frozen=True)
class SampleTable:
    """A bundled table's name in links, its title, its target and what it teaches.

    identifier: the column that names each row.
    group: the column whose rows must stay together when the table is split.
    unit: that of a numeric target.
    is_for_analysis: whether it stands for a user's own table, and is not there to teach the algorithm.
    """

    name: str
    title: str
    target: str
    lesson: str
    identifier: str | None = None
    group: str | None = None
    unit: str | None = None
    is_for_analysis: bool = False


SAMPLES = {
    sample.name: sample
    for sample in (
        SampleTable(
            "play_football", "Play Football", "Play Football", "The textbook table: check every gain on paper."
        ),
        SampleTable(
            "xor", "XOR", "A xor B", "Neither column gains anything alone, yet together they decide every row."
        ),
        SampleTable(
            "identifier",
            "Identifier trap",
            "Play Football",
            "Day has the highest gain, and says nothing about a new day.",
        ),
        SampleTable(
            "tic_tac_toe", "Tic-tac-toe", "x wins", "No one square tells much, so a forest beats a single tree."
        ),
        SampleTable("penguins", "Palmer penguins", "species", "Numbers, categories and missing values in one table."),
        SampleTable("iris", "Iris", "species", "Numeric thresholds: one cut parts setosa from the other two."),
        SampleTable("digits", "Handwritten digits", "digit", "Ten classes: see which digits get mistaken for which."),
        SampleTable(
            "churn",
            "Customer churn (made up)",
            "churn",
            "Made-up customers with known reasons for leaving: a monthly contract, the more so with a charge over 70; "
            "the first 6 months; 3 or more support calls. Automatic payment keeps them. Nothing else matters.",
            identifier="customer_id",
            is_for_analysis=True,
        ),
        SampleTable("moons", "Two moons (made up)", "moon", "Two numbers a row, so the map shows every cut."),
        SampleTable(
            "rents",
            "Holiday rents (made up)",
            "Rent",
            "Twelve flats to work by hand. The location sets a night's rent, and a large flat costs $30 more.",
            unit="$",
        ),
        SampleTable(
            "orders",
            "Order values (made up)",
            "order_value",
            "Made-up orders with known causes: $20 an item; $60 more from a shop and $200 wholesale; $50 more in "
            "November and December; $30 less with a coupon. Wholesale orders vary most. Nothing else matters.",
            identifier="order_id",
            group="customer_id",
            unit="$",
            is_for_analysis=True,
        ),
    )
}

SQUARES = [f"{row} {column}" for row in ("top", "middle", "bottom") for column in ("left", "centre", "right")]
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
BLANK = "blank"
# The penguins come from R, whose NA means "not recorded" in a column of text too.
R_MISSING = "NA"


def load_sample(name: str) -> Table:
    """A bundled table.

    These have classes: play_football, xor, identifier, tic_tac_toe, penguins, iris, digits, churn and moons.
    These have a numeric target: rents and orders.
    """
    require_name(name, list(SAMPLES), "sample")
    sample = SAMPLES[name]
    generated = {
        "tic_tac_toe": _endgames,
        "iris": _iris,
        "digits": _digits,
        "churn": churn_table,
        "moons": _moons,
        "orders": orders_table,
    }
    frame = generated[name]() if name in generated else _bundled(name)
    missing = (*DEFAULT_MISSING, R_MISSING) if name == "penguins" else DEFAULT_MISSING
    units = {sample.target: sample.unit} if sample.unit else {}
    return Table(
        frame,
        name=sample.title,
        # Only a declared identifier starts left out: the identifier trap's lesson is what happens when one is kept.
        left_out=dict.fromkeys(filter(None, [sample.identifier, sample.group]), IDENTIFIER),
        target=sample.target,
        conventions=Conventions(missing=missing),
        identifier=sample.identifier,
        settings=ReadingSettings(missing, identifier=sample.identifier, units=tuple(units.items())),
        _cells=replace(Cells.from_frame(frame), units=units) if units else None,
    )


def _bundled(name: str) -> pd.DataFrame:
    package = Path(__file__).parents[1]
    in_checkout, in_wheel = (folder / f"{name}.csv" for folder in (package.parent / "data", package / "_data"))
    return read_table(in_wheel if in_wheel.exists() else in_checkout, missing=[R_MISSING]).frame


def _endgames() -> pd.DataFrame:
    """Every board on which a game of tic-tac-toe can end, x moving first."""
    playing: set[tuple[str, ...]] = {(BLANK,) * 9}
    ended: set[tuple[str, ...]] = set()
    for player in "xoxoxoxox":
        boards = {
            (*board[:square], player, *board[square + 1 :])
            for board in playing
            for square in range(9)
            if board[square] == BLANK
        }
        ended |= {board for board in boards if _has_line(board, player) or BLANK not in board}
        playing = boards - ended
    rows = [(*board, "yes" if _has_line(board, "x") else "no") for board in sorted(ended)]
    return pd.DataFrame(rows, columns=[*SQUARES, "x wins"]).astype("category")


def _has_line(board: tuple[str, ...], player: str) -> bool:
    return any(board[a] == board[b] == board[c] == player for a, b, c in LINES)


# scikit-learn takes a second to import, and only these samples need it.
def _iris() -> pd.DataFrame:
    from sklearn.datasets import load_iris

    iris = load_iris(as_frame=True)
    return iris.data.assign(species=pd.Categorical.from_codes(iris.target, iris.target_names.tolist()))


def _moons() -> pd.DataFrame:
    from sklearn.datasets import make_moons

    points, moons = make_moons(200, noise=0.25, random_state=0)
    frame = pd.DataFrame(points.round(2) + 0.0, columns=["x", "y"])  # adding zero clears -0.0
    return frame.assign(moon=pd.Categorical.from_codes(moons, ["upper", "lower"]))


def _digits() -> pd.DataFrame:
    from sklearn.datasets import load_digits

    digits = load_digits(as_frame=True)
    return digits.data.assign(digit=digits.target).astype("int64")
