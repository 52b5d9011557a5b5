"""Exercises that mark themselves, shown in a tab of the Grow page."""
