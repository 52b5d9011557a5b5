"""One HTML file that tells what a model found, how far to trust it and where it fails. It loads nothing."""

from .request import ReportRequest, ReportSource, Rival, read_lever, split_lever
from .writing import report_html

__all__ = ["ReportRequest", "ReportSource", "Rival", "read_lever", "report_html", "split_lever"]
