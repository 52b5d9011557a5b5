"""Explore the tree."""
