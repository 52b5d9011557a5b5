"""A small table's tree as an exercise: the data, blank gain tables, and the worked answers."""

from .content import Worksheet, check_size, make_worksheet
from .writing import to_html, to_latex
