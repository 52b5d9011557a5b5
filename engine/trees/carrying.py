"""Carry hand edits over to a tree that grew with other settings."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import InputError
from .classifier import ID3Classifier
from .editing import Edit, take_over
from .tree import Tree


def carried_over(old: ID3Classifier, new: ID3Classifier, X: Any, y: Any, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Return those of the edits to `old` that apply to `new`, numbered for it.

    An edit applies where `new` has a node under the same conditions, and its settings allow the split.
    """
    kept = []
    for edit in edits:
        if (node := _same_node(old.tree_, edit.node, new.tree_)) is not None:
            with suppress(InputError):
                new = take_over(new, X, y, [moved := replace(edit, node=node)])
                kept.append(moved)
        old = take_over(old, X, y, [edit])
    return tuple(kept)


def _same_node(tree: Tree, node: int, other: Tree) -> int | None:
    found = 0
    for turn, condition in zip(tree.turns(node), tree.conditions(node), strict=True):
        children = other.children(found)
        if turn >= len(children) or other.branch_into(children[turn]) != condition:
            return None
        found = children[turn]
    return found
