"""A column once it is read, and the parts that reading each kind of column shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import MOST_LISTED, Note, listed, named, quoted
from .cells import Cells, Texts, as_text, sampled, trimmed
from .dates import DateOrder
from .spellings import tidied

# Only identifiers have more values than this, and sorting them would take longer than reading the file.
MOST_SORTED = 100_000
FEW_TEXTS = 10_000


@dataclass(frozen=True)
class TypedColumn:
    """A column's numbers, dates or categories, with remarks on how they were read.

    `decimal` and `contrary` are as in `ParsedNumbers`, if text was parsed. `left_out` is a reason not to use it.
    """

    values: np.ndarray | pd.Categorical
    remarks: list[str]
    decimal: str | None = None
    contrary: bool = False
    unit: str | None = None
    date_order: DateOrder | None = None
    left_out: str | None = None


@dataclass(frozen=True)
class Declined:
    """Why a column is read as categories after all, where that is worth saying."""

    remark: str | None = None
    left_out: str | None = None


@dataclass(frozen=True)
class Distinct:
    """A column as its distinct texts, so that each is looked at once. `texts[codes]` is the column."""

    texts: pa.Array
    codes: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Distinct":
        cells = as_text(cells)
        sample = sampled(cells)
        texts = sample.unique()
        if len(cells) > MOST_SORTED and len(texts) == len(sample):
            # Hardly any text comes twice, so looking for repeats would save nothing.
            return cls.of_each(cells)
        # Looking cells up among a few known texts is twice as quick as collecting the texts on the way.
        if 10 * len(texts) > len(sample) or (codes := pc.index_in(cells, texts)).null_count:
            encoded = cells.dictionary_encode().combine_chunks()
            texts, codes = encoded.dictionary, encoded.indices
        codes = codes.to_numpy()
        return cls(tidied(trimmed(texts)), codes, np.bincount(codes))

    @classmethod
    def of_each(cls, cells: pa.ChunkedArray) -> "Distinct":
        """Every cell as a text of its own."""
        return cls(tidied(trimmed(cells).combine_chunks()), np.arange(len(cells)), np.ones(len(cells), int))

    def where(self, chosen: np.ndarray) -> list[str]:
        return sorted(set(self.texts.filter(chosen).to_pylist()) - {""})


def among(texts: Texts, words: Iterable[str]) -> Texts:
    """Which texts are among a few words. On a long column, comparing is quicker than hashing every text."""
    if len(texts) < FEW_TEXTS:
        return pc.is_in(texts, pa.array(words, pa.string()))
    return reduce(pc.or_, (pc.equal(texts, word) for word in words))


def missing_remarks(words: list[str]) -> list[str]:
    if not words:
        return []
    return [Note(f"{named(words)} {'is' if len(words) == 1 else 'are'} read as missing", "missing", words=words)]


def stray_remark(read_as: str, distinct: Distinct, stray: np.ndarray, cells: Cells) -> Note:
    text = f"read as {read_as}, so {cells_named(distinct, stray, cells)} counted as missing"
    return Note(text, "strays", words=[distinct.texts[int(stray.argmax())].as_py()])


def cells_named(distinct: Distinct, chosen: np.ndarray, cells: Cells) -> str:
    """`“ten” (line 4) and “tbc” (line 9) are`."""
    rows = np.flatnonzero(chosen[distinct.codes])
    examples = (
        f"{quoted(distinct.texts[distinct.codes[row]].as_py())} ({cells.line_word} {cells.lines[row]})"
        for row in rows[:MOST_LISTED]
    )
    return f"{listed(examples, len(rows))} {'is' if len(rows) == 1 else 'are'}"
