"""One HTML file that tells what a model found, how far to trust it and where it fails. It loads nothing."""

from .request import ReportRequest, ReportSource, Rival
from .writing import report_html
