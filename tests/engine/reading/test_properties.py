import csv
import io
import unicodedata
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from tests.engine.reading.reading import read, rows
from tests.engine.reading.test_formats import ARFF, WRITERS, saved

WORDS = ["red", "dark blue", "café", "a,b", "x;y", 'say "hi"', "it's", "None", "<=50K", "晴", "p|q"]
CELLS = {
    "word": st.sampled_from(WORDS),
    "whole": st.integers(-5000, 5000),
    "fraction": st.integers(-99_999, 99_999).map(lambda hundredths: hundredths / 100),
}
VALID = [ARFF.encode(), b'a,b\n1,"x"\n2.5,y\n', b'[{"a":1,"b":{"c":"x"}},{"a":"2"}]', *map(saved, WRITERS.values())]
FRAGMENTS = [*",;\t| \n\n\r\"'.-e%$(){}?\0\xa0é", "1", "23", "007", "a", "Total", "NA", "sep=", "\n\n", "1,234"]


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(list(CELLS)), min_size=2, max_size=5))
    body = draw(st.lists(st.tuples(*(CELLS[kind] for kind in kinds)), min_size=4, max_size=12))
    return [f"{kind} {position}" for position, kind in enumerate(kinds)], [list(row) for row in body]


@st.composite
def spellings(draw, names, body):
    separator = draw(st.sampled_from(",;\t|"))
    decimal, point_zero, pad = (draw(st.sampled_from(each)) for each in (".,", ["", ".0"], ["", " ", "\xa0"]))
    form, line_end = draw(st.sampled_from(["NFC", "NFD"])), draw(st.sampled_from(["\n", "\r\n", "\r"]))

    def written(cell):
        if not isinstance(cell, str):
            cell = f"{cell}{point_zero * isinstance(cell, int)}".replace(".", decimal)
        return pad + unicodedata.normalize(form, cell) + pad

    empty_columns = [""] * draw(st.integers(0, 2))
    lines = [[*map(written, row), *empty_columns] for row in [names, *body]]
    for _ in range(draw(st.integers(0, 2))):
        lines.insert(draw(st.integers(0, len(lines))), draw(st.sampled_from([[], [""] * len(names)])))
    file = io.StringIO()
    file.write(draw(st.sampled_from(["", f"sep={separator}{line_end}", f"Quarterly report{line_end * 2}"])))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(lines)
    return file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


@settings(max_examples=60)
@given(st.data())
def test_a_table_reads_back_the_same_however_it_is_written(data):
    names, body = data.draw(tables())
    table = read(data.draw(spellings(names, body)))
    assert list(table.frame) == names
    assert rows(table) == body


@st.composite
def damaged(draw):
    content = bytearray(draw(st.sampled_from(VALID)))
    for _ in range(draw(st.integers(1, 3))):
        content[draw(st.integers(0, len(content) - 1))] = draw(st.integers(0, 255))
    return bytes(content)


@settings(max_examples=150)
@given(st.binary(max_size=200) | st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join) | damaged())
def test_any_bytes_give_a_table_or_an_input_error(content):
    with suppress(InputError):
        table = read(content)
        assert not table.frame.empty and table.frame.columns.is_unique
        assert table.cells.as_typed().shape == table.frame.shape
