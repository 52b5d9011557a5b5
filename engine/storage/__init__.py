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
