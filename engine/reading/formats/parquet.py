"""Parquet files."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, check_unpacked, check_width
from .stored import stored_cells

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
        # A name such as "s.b" also brings in the field b of a record s.
        table = table.select([place for place, field in enumerate(table.schema) if _holds_plain_values(field.type)])
        table.validate(full=True)
        if limited:
            check_unpacked(sum(_spelled_out_size(column) for column in table.columns))
        categorical = _categorical_names(schema)
        declared = {
            position: _categories(column)
            for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True))
            if name in categorical
        }
        skipped = [field.name for field in fields if not _holds_plain_values(field.type)]
        return stored_cells(table.column_names, table.columns, declared, skipped=skipped)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("The Parquet file is damaged or cut short: save or download it again.") from error


def _categorical_names(schema: pa.Schema) -> set[str]:
    """Parquet itself keeps only categories of text as such; pandas notes the others."""
    noted = (schema.pandas_metadata or {}).get("columns", [])
    names = {column["field_name"] for column in noted if column["pandas_type"] == "categorical"}
    return names | {field.name for field in schema if pa.types.is_dictionary(field.type)}


def _holds_plain_values(kind: pa.DataType) -> bool:
    is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)
    return not (is_bytes or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _spelled_out_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return sum(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in column.chunks)


def _categories(column: pa.ChunkedArray) -> list[str]:
    if not pa.types.is_dictionary(column.type):
        return []
    return list(
        dict.fromkeys(value for chunk in column.chunks for value in chunk.dictionary.cast(pa.string()).to_pylist())
    )
