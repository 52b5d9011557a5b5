"""Pieces of a page that more than a chart or a widget goes into."""
