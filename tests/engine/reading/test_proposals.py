import io

import pytest

from engine import InputError
from engine.reading import ReadingSettings, match_table, propose_matching, read_like

from .reading import read, rows

KNOWN = {"Age": None, "Town": ["Ely", "Rye"], "Weekly Hours": None, "Paid": ["No", "Yes"]}
RANGES = {"Age": (18, 90), "Weekly Hours": (1, 60)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b,c,d\n30,Ely,40,Yes.\n", ["a", "b", "c", "d"]),
        ("flag,a,b,c,d\n0,30,Ely,40,No\n", ["a", "b", "c", "d"]),
        ("weekly_hrs,ages,d,b\n40,30,No,Rye\n", ["ages", "b", "weekly_hrs", "d"]),
        ("a,b,c,d\n30000,Leeds,many,Yes\n", [None, None, None, "d"]),
        ("a,b,c,d\n30,Leeds,many,soon\n", [None] * 4),
    ],
)
def test_columns_are_proposed_by_name_or_order_only_if_their_values_fit(content, expected):
    assert list(propose_matching(read(content, header_row=1), KNOWN, RANGES).proposed.values()) == expected


def test_a_wide_file_is_proposed_in_order():
    table = read(",".join(f"v{n}" for n in range(80)) + "\n" + ",".join(["1"] * 80) + "\n")
    known = {f"x{n + 1}": None for n in range(80)}
    assert list(propose_matching(table, known, {}).proposed.values()) == list(table.frame)


def test_only_columns_that_their_names_do_not_find_are_listed_and_an_optional_one_only_if_it_fits():
    matching = propose_matching(read("AGE,town,h,note\n30,Ely,40,late\n"), KNOWN, RANGES, optional=["Paid"])
    assert (matching.proposed, matching.spare) == ({"Weekly Hours": "h"}, {"h": "40", "note": "late"})
    with pytest.raises(InputError, match="Choose a column for “Weekly Hours”"):
        matching.checked({"Weekly Hours": None})


def test_a_match_by_hand_overrules_the_names_and_settles_numbers_as_the_models_column_did():
    settings, known = ReadingSettings(decimal=".", other_decimal=("b",)), {"a": None, "b": None}
    table = read_like(io.BytesIO(b"b\ta\n1.250\t1.250\n"), settings, known, match={"a": "b", "b": "a"})
    assert rows(match_table(table, known)) == [[1.25, 1250]] and list(table.frame) == ["b", "a"]
