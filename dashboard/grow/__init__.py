"""Panels of the page Grow a tree."""
