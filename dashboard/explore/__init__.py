"""Panels of the page Explore the tree."""
