"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from ...errors import InputError
from ...wording import named
from ..cells import BYTES_A_CELL, Cells, check_unpacked, check_width
from ..header import unique_names

PARQUET_SIGNATURE = b"PAR1\x15"


def is_parquet(data: bytes) -> bool:
    return data.startswith(PARQUET_SIGNATURE) or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def read_parquet(data: bytes, limited: bool) -> Cells:
    try:
        file = parquet.ParquetFile(pa.BufferReader(data))
        schema = file.schema_arrow
        check_width(len(schema))
        if limited:
            stored = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
            check_unpacked(max(stored, file.metadata.num_rows * file.metadata.num_columns * BYTES_A_CELL))
        fields = [field for field in schema if not field.name.startswith("__index_level_")]
        usable = [field.name for field in fields if _holds_plain_values(field.type)]
        # Text is read as a dictionary, so that its full size is known before it is spelled out.
        table = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=usable).read(list(dict.fromkeys(usable)))
        table.validate(full=True)
        if limited:
            check_unpacked(sum(_spelled_out_size(column) for column in table.columns))
        names, notes = unique_names(table.column_names)
        columns = dict(zip(names, map(_numbers_or_text, table.columns), strict=True))
        categorical = {field.name for field in fields if pa.types.is_dictionary(field.type)}
        declared = {
            name: _categories(column)
            for name, stored_name, column in zip(names, table.column_names, table.columns, strict=True)
            if stored_name in categorical
        }
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("The Parquet file is damaged or cut short: save or download it again.") from error
    if skipped := [field.name for field in fields if not _holds_plain_values(field.type)]:
        notes.append(f"Skipped {named(skipped)}: lists, records and raw bytes cannot be used.")
    return Cells(columns, np.arange(1, table.num_rows + 1), notes=tuple(notes), declared=declared)


def _holds_plain_values(kind: pa.DataType) -> bool:
    is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)
    return not (is_bytes or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _spelled_out_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return sum(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in column.chunks)


def _numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    return column.cast(pa.string()).fill_null("")


def _categories(column: pa.ChunkedArray) -> list[str]:
    return list(dict.fromkeys(value for chunk in column.chunks for value in chunk.dictionary.to_pylist()))
