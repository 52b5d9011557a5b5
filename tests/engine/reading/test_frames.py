"""A DataFrame is read by a file's rules."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from engine.reading import DATE, ReadingSettings, match_frame, match_typed, read_frame
from engine.reading.roles import IDENTIFIER

from .reading import like, read, rows

CSV = "mail,charge,rate,day,tier\n" + "".join(
    f"p{n}@example.org,{n * 1.5 if n else ' '},{n}%,{n + 10}/01/2020,{['Gold', 'gold', 'Gold', 'Tin'][n % 4]}\n"
    for n in range(20)
)


def test_a_frame_reads_as_its_file_does():
    table, frame = read(CSV), pd.read_csv(io.StringIO(CSV))
    assert_frame_equal(read_frame(frame).frame, table.frame)
    assert read_frame(frame).left_out["mail"] == IDENTIFIER and read_frame(frame).units == {"rate": "%"}
    known = {"charge": None, "rate": None, "day": DATE, "tier": ["Gold", "Tin"]}
    assert_frame_equal(match_frame(frame[1:3], table.settings, known).frame, like(table, CSV).frame[list(known)][1:3])


def test_stored_values_are_kept():
    frame = pd.DataFrame(
        {
            2023: np.array([0.2, 5.1], "float32"),
            "exact": [Decimal("1.250"), None],
            "mixed": [1.25, "2,5"],
            "wait": pd.to_timedelta(["46:53:45", None]),
            "day": [datetime.date(2020, 1, 14), None],
        },
        index=["a", "b"],
    )
    table = read_frame(frame)
    assert rows(table) == [
        [0.2, 1.25, 1.25, 168_825, pd.Timestamp("2020-01-14")],
        [5.1, None, 2.5, None, None],
    ]


def test_a_typed_row_takes_a_picked_or_a_written_date():
    settings = ReadingSettings(date_orders=(("day", "day_first"),))
    for cell in (datetime.date(2020, 2, 1), pd.Timestamp("2020-02-01"), "01/02/2020"):
        assert rows(match_typed({"day": cell}, settings, {"day": DATE})) == [[pd.Timestamp("2020-02-01")]]
    assert rows(match_typed({"day": None}, settings, {"day": DATE})) == [[None]]
