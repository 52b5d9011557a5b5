"""Panels that Grow a tree and Explore the tree share."""
