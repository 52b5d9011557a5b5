"""Grow a tree."""
