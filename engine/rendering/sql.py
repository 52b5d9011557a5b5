"""A tree as one SQL CASE expression. A missing value is NULL."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ..trees.branches import Branch, Categories, number_text
from ..trees.tree import Tree

MOST_NESTED = 10  # SQL Server's limit on CASE within CASE; SQLite's parser gives up at about 16
INDENT = "  "


def to_sql(tree: Tree) -> str:
    if tree.is_leaf(0):
        return f"CASE WHEN 1 = 1 THEN {_answer(tree, 0)} END"
    return _expression(tree, 0, 1).replace("\n", f"\n{_name_check(tree)}", 1)


def _name_check(tree: Tree) -> str:
    """Lines that make SQLite refuse a table that lacks a column, and that are a comment in standard SQL.

    SQLite takes an unknown name in double quotes for text, but not one in backticks. Other databases refuse backticks,
    but they nest comments and SQLite does not. A name that would open or close a comment has to go unchecked.
    """
    names = dict.fromkeys(tree.column(node).name for node in np.flatnonzero(~tree.leaves).tolist())
    checked = ["`" + name.replace("`", "``") + "`" for name in names if "/*" not in name and "*/" not in name]
    return (
        f"{INDENT}/* Only SQLite and MySQL read the next line. It makes a misnamed column an error in SQLite. /**/\n"
        f"{INDENT}WHEN NULL IN ({', '.join(checked or ['NULL'])}) THEN NULL -- */\n"
    )


def _expression(tree: Tree, node: int, level: int) -> str:
    if tree.is_leaf(node):
        return _answer(tree, node)
    arms = _nested_arms(tree, node, level) if level < MOST_NESTED else _flat_arms(tree, node)
    return "".join(["CASE\n", *(f"{INDENT * level}{arm}\n" for arm in arms), INDENT * (level - 1), "END"])


def _nested_arms(tree: Tree, node: int, level: int) -> Iterator[str]:
    tests = [_test(branch) for branch in tree.branches(node)]
    results = [_expression(tree, child, level + 1) for child in tree.children(node)]
    # Every number takes one of the two branches, but a category without a branch stops here.
    otherwise = results.pop() if tree.column(node).numeric else _answer(tree, node)
    yield from (f"WHEN {test} THEN {result}" for test, result in zip(tests, results, strict=False))
    yield f"ELSE {otherwise}"


def _flat_arms(tree: Tree, top: int) -> Iterator[str]:
    """A whole subtree without nesting.

    The first arm that fits wins, so a node's last branch needs no test of its own. The largest goes last, which
    leaves at most log2(nodes) tests in an arm, however deep the tree.
    """
    waiting: list[tuple[int, tuple[str, ...], bool]] = [(top, (), False)]
    while waiting:
        node, tests, stops = waiting.pop()
        if stops or tree.is_leaf(node):
            answer = _answer(tree, node)
            yield f"WHEN {' AND '.join(tests)} THEN {answer}" if tests else f"ELSE {answer}"
            continue
        branches = dict(zip(tree.children(node), tree.branches(node), strict=True))
        largest = max(branches, key=tree.sizes.__getitem__)
        last = branches.pop(largest)
        waiting.append((largest, tests, False))
        if isinstance(last, Categories):
            waiting.append((node, (*tests, _test_against(last)), True))
        waiting += [(child, (*tests, _test(branch)), False) for child, branch in reversed(branches.items())]


def _test(branch: Branch) -> str:
    column = _identifier(branch.feature)
    if isinstance(branch, Categories):
        test, takes_missing = _membership(branch, "=", "IN"), None in branch.values
    elif math.isinf(branch.threshold):
        test, takes_missing = None if branch.above else f"{column} IS NOT NULL", branch.takes_missing
    else:
        test = f"{column} {'>' if branch.above else '<='} {_literal(branch.threshold)}"
        takes_missing = branch.takes_missing
    return _or_null(test, column) if takes_missing or test is None else test


def _test_against(branch: Categories) -> str:
    """True for the rows that do not take a branch. NOT would not do, since it lets no NULL through."""
    column, test = _identifier(branch.feature), _membership(branch, "<>", "NOT IN")
    return (test or f"{column} IS NOT NULL") if None in branch.values else _or_null(test, column)


def _membership(branch: Categories, to_one: str, to_many: str) -> str | None:
    values = [_literal(value) for value in branch.values if value is not None]
    if not values:
        return None
    column = _identifier(branch.feature)
    return f"{column} {to_one} {values[0]}" if len(values) == 1 else f"{column} {to_many} ({', '.join(values)})"


def _or_null(test: str | None, column: str) -> str:
    return f"({test} OR {column} IS NULL)" if test else f"{column} IS NULL"


def _answer(tree: Tree, node: int) -> str:
    return _literal(tree.prediction(node))


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return _number(value)
    return "'" + str(value).replace("'", "''").replace("\0", "' || char(0) || '") + "'"


def _number(number: float) -> str:
    if math.isinf(number):
        return "9e999" if number > 0 else "-9e999"
    # SQLite rounds twice in reading a number, and can misread one that is almost midway between two floats.
    text = number_text(number)
    is_near_midway = abs(Fraction(text) - Fraction(number)) > 0.499 * math.ulp(number)
    return f"{number:.18g}" if is_near_midway else text
