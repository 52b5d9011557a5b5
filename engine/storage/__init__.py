"""The files that Glasswood writes and opens again."""

from .files import check_writable, replacing
from .model_file import read_model, write_model
from .project_file import (
    PROJECT_ENDING,
    DamagedProject,
    NewerProject,
    is_project,
    peek_project,
    read_project,
    write_project,
)
from .table_file import pack_table, unpack_table

__all__ = [
    "PROJECT_ENDING",
    "DamagedProject",
    "NewerProject",
    "check_writable",
    "is_project",
    "pack_table",
    "peek_project",
    "read_model",
    "read_project",
    "replacing",
    "unpack_table",
    "write_model",
    "write_project",
]
