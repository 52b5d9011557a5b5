"""A `Table` as bytes, exactly as it was read: MessagePack of its fields, with its columns as Arrow streams."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from msgspec import msgpack

from ..reading import Table
from ..wording import Note
from .project_file import DamagedProject

NOTE, FRAME, COLUMN, ARRAY = range(4)  # the codes of MessagePack's extension types


def pack_table(table: Table) -> bytes:
    return msgpack.encode(table, enc_hook=_packed)


def unpack_table(content: bytes) -> Table:
    try:
        return msgspec.convert(msgpack.decode(content, ext_hook=_unpacked), Table)
    except (pa.ArrowException, OSError, ValueError, TypeError, LookupError):
        raise DamagedProject("its table cannot be read") from None


def _packed(value: Any) -> Any:
    if isinstance(value, Note):
        return msgpack.Ext(NOTE, msgpack.encode({"text": str(value), **vars(value)}, enc_hook=_packed))
    if isinstance(value, pd.DataFrame):
        return msgpack.Ext(FRAME, _stream(pa.Table.from_pandas(value)))
    if isinstance(value, pa.ChunkedArray | np.ndarray):
        return msgpack.Ext(ARRAY if isinstance(value, np.ndarray) else COLUMN, _stream(pa.table({"values": value})))
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a table's {type(value).__name__} cannot be stored")


def _unpacked(code: int, content: memoryview) -> Any:
    if code == NOTE:
        return Note(**msgpack.decode(content))
    columns = pa.ipc.open_stream(bytes(content)).read_all()
    columns.validate(full=True)
    if code == FRAME:
        frame = columns.to_pandas()
        # Arrow forgets that an empty column's categories are texts.
        empty = [name for name, dtype in frame.dtypes.items() if dtype == "category" and dtype.categories.empty]
        return frame.astype(dict.fromkeys(empty, pd.CategoricalDtype(pd.Index([], dtype="str")))) if empty else frame
    return columns[0] if code == COLUMN else columns[0].to_numpy()


def _stream(columns: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, columns.schema) as writer:
        writer.write_table(columns)
    return sink.getvalue().to_pybytes()
