"""Parquet files."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, check_unpacked, check_width
from ..roles import IDENTIFIER
from .stored import arrow_column, stored_cells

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
        options = {"read_dictionary": set(usable) - _delta_encoded(file.metadata), "coerce_int96_timestamp_unit": "us"}
        table = parquet.ParquetFile(pa.BufferReader(data), **options).read(list(dict.fromkeys(usable)))
        # A name such as "s.b" also brings in the field b of a record s.
        table = table.select([index for index, field in enumerate(table.schema) if _holds_plain_values(field.type)])
        table.validate(full=True)
        if limited:
            check_unpacked(sum(_spelled_out_size(column) for column in table.columns))
        table, identifiers = _with_identifiers(table, schema)
        categorical = _categorical_names(schema)
        columns = [
            arrow_column(column, _categories(column) if name in categorical else None)
            for name, column in zip(table.column_names, table.columns, strict=True)
        ]
        skipped = [field.name for field in fields if not _holds_plain_values(field.type)]
        cells = stored_cells(table.column_names, columns, skipped)
        return replace(cells, left_out=dict.fromkeys(identifiers, IDENTIFIER))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("The Parquet file is damaged or cut short: save or download it again.") from error


def _delta_encoded(metadata: parquet.FileMetaData) -> set[str]:
    """The columns that Arrow cannot read as dictionaries."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(group.num_columns))
    return {chunk.path_in_schema for chunk in chunks if any(each.startswith("DELTA") for each in chunk.encodings)}


def _with_identifiers(table: pa.Table, schema: pa.Schema) -> tuple[pa.Table, list[str]]:
    """The table with its UUIDs as text and with pandas's named index, and the names of those that tell rows apart."""
    names = []
    for index, field in enumerate(table.schema):
        if field.type == pa.uuid():
            texts = pa.array([each and str(each) for each in table[index].to_pylist()], pa.string())
            table = table.set_column(index, field.name, texts)
            names.append(field.name)
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, str):
            names.append(index)
            continue
        numbers = range(index["start"], index["stop"], index["step"])
        if index["name"] is not None and len(numbers) == len(table):
            names.append(str(index["name"]))
            table = table.add_column(0, names[-1], pa.array(numbers, pa.int64()))
    return table, [name for name in names if table.column_names.count(name) == 1 and _tells_rows_apart(table[name])]


def _tells_rows_apart(column: pa.ChunkedArray) -> bool:
    is_measure = pa.types.is_temporal(column.type) or pa.types.is_floating(column.type)
    return not is_measure and len(column.unique()) == len(column)


def _categorical_names(schema: pa.Schema) -> set[str]:
    """Parquet itself keeps only categories of text as such; pandas notes the others."""
    noted = (schema.pandas_metadata or {}).get("columns", [])
    names = {column["field_name"] for column in noted if column["pandas_type"] == "categorical"}
    return names | {field.name for field in schema if pa.types.is_dictionary(field.type)}


def _holds_plain_values(kind: pa.DataType) -> bool:
    is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)
    return kind == pa.uuid() or not (is_bytes or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _spelled_out_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return sum(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in column.chunks)


def _categories(column: pa.ChunkedArray) -> list[str]:
    if not pa.types.is_dictionary(column.type):
        return []
    values = (value for chunk in column.chunks for value in chunk.dictionary.cast(pa.string()).to_pylist())
    return list(dict.fromkeys(values))
