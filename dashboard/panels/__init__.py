"""Panels about the selected model and row that several pages show."""
