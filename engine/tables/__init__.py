"""Files in, typed tables out."""

from .reading import read_table
from .samples import SAMPLES, Sample, load_sample
from .table import Kind, Layout, Table, kind_of

__all__ = ["SAMPLES", "Kind", "Layout", "Sample", "Table", "kind_of", "load_sample", "read_table"]
