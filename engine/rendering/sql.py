"""A tree as one SQL CASE expression. A missing value is NULL."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..models import Predictor
from ..targets import Target
from ..trees.branches import Branch, Categories
from ..trees.tree import Tree
from ..wording import named, number_text
from .caveats import cutoff_text

MOST_NESTED = 10  # SQL Server's limit on CASE within CASE; SQLite's parser gives up at about 16
INDENT = "  "


def to_sql(predictor: Predictor) -> str:
    """The expression that gives each row the model's answer, under its cut-off and its words for a missing value."""
    tree = predictor.model.tree
    writer = _CaseWriter(tree, predictor.target)
    if tree.is_leaf(0):
        return f"CASE WHEN 1 = 1 THEN {writer.expression(0, 1)} END"
    if clash := why_no_sql(tree):
        raise InputError(clash)
    opening = _name_check(tree)
    if cutoff := cutoff_text(predictor.target):
        opening = f"{INDENT}-- Cut-off: {cutoff.replace(chr(0), '')}.\n{opening}"
    return writer.expression(0, 1).replace("\n", f"\n{opening}", 1)


def why_no_sql(tree: Tree) -> str:
    """A sentence on columns that a database would take for each other, or nothing."""
    alike = defaultdict(list)
    for name in tree.schema.names:
        alike[name.lower()].append(name)
    clash = next((names for name in _tested(tree) if len(names := alike[name.lower()]) > 1), None)
    return f"Databases ignore the case of names, so they cannot tell {named(clash)} apart: rename one." if clash else ""


def _tested(tree: Tree) -> list[str]:
    indices = tree.schema.sources[tree.features[~tree.leaves]].tolist()
    return [tree.schema.columns[index].name for index in dict.fromkeys(indices)]


def _name_check(tree: Tree) -> str:
    """Lines that make SQLite refuse a table that lacks a column, and that are a comment in standard SQL.

    SQLite takes an unknown name in double quotes for text, but not one in backticks. Other databases refuse backticks,
    but they nest comments and SQLite does not. A name that would open or close a comment has to go unchecked.
    """
    names = _tested(tree)
    checked = ["`" + name.replace("`", "``") + "`" for name in names if "/*" not in name and "*/" not in name]
    return (
        f"{INDENT}/* Only SQLite and MySQL read the next line. It makes a misnamed column an error in SQLite. /**/\n"
        f"{INDENT}WHEN NULL IN ({', '.join(checked or ['NULL'])}) THEN NULL -- */\n"
    )


class _CaseWriter:
    def __init__(self, tree: Tree, target: Target) -> None:
        self._tree, self._answers = tree, tree.classes.labels[tree.answers(target)].tolist()
        # A cell's own CASE nests too, and NULLIF is one.
        cells = (column.sql(lambda _: "", lambda _: "") for column in tree.schema.columns)
        self._most_nested = MOST_NESTED - max(cell.count("CASE") + cell.count("NULLIF") for cell in cells)

    def expression(self, node: int, level: int) -> str:
        if self._tree.is_leaf(node):
            return self._answer(node)
        arms = self._nested_arms(node, level) if level < self._most_nested else self._flat_arms(node)
        return "".join(["CASE\n", *(f"{INDENT * level}{arm}\n" for arm in arms), INDENT * (level - 1), "END"])

    def _nested_arms(self, node: int, level: int) -> Iterator[str]:
        tree = self._tree
        tests = [self._test(branch) for branch in tree.branches(node)]
        results = [self.expression(child, level + 1) for child in tree.children(node)]
        # Every number takes one of the two branches, but a category without a branch stops here.
        otherwise = results.pop() if tree.column(node).numeric else self._answer(node)
        yield from (f"WHEN {test} THEN {result}" for test, result in zip(tests, results, strict=False))
        yield f"ELSE {otherwise}"

    def _flat_arms(self, top: int) -> Iterator[str]:
        """The arms of a whole subtree, without nesting.

        The first arm that fits wins, so a node's last branch needs no test of its own. The largest goes last, which
        leaves at most log2(nodes) tests in an arm, however deep the tree.
        """
        tree = self._tree
        waiting: list[tuple[int, tuple[str, ...], bool]] = [(top, (), False)]
        while waiting:
            node, tests, stops = waiting.pop()
            if stops or tree.is_leaf(node):
                answer = self._answer(node)
                yield f"WHEN {' AND '.join(tests)} THEN {answer}" if tests else f"ELSE {answer}"
                continue
            branches = dict(zip(tree.children(node), tree.branches(node), strict=True))
            largest = max(branches, key=tree.sizes.__getitem__)
            last = branches.pop(largest)
            waiting.append((largest, tests, False))
            if isinstance(last, Categories):
                waiting.append((node, (*tests, _test_against(last)), True))
            waiting += [(child, (*tests, self._test(branch)), False) for child, branch in reversed(branches.items())]

    def _test(self, branch: Branch) -> str:
        column = branch.column.sql(_identifier, _literal)
        if isinstance(branch, Categories):
            test = _membership(branch, "=", "IN")
            return _or_null(test, column) if None in branch.values or test is None else test
        if math.isinf(branch.threshold):
            test = None if branch.above else f"{column} IS NOT NULL"
        else:
            operator, value = branch.column.sql_side(branch.threshold, branch.above)
            test = f"{column} {operator} {_literal(value)}"
        return _or_null(test, column) if branch.takes_missing or test is None else test

    def _answer(self, node: int) -> str:
        return _literal(self._answers[node])


def _test_against(branch: Categories) -> str:
    """The test for the rows that do not take a branch. NOT would not do, since it lets no NULL through."""
    column, test = branch.column.sql(_identifier, _literal), _membership(branch, "<>", "NOT IN")
    return (test or f"{column} IS NOT NULL") if None in branch.values else _or_null(test, column)


def _membership(branch: Categories, to_one: str, to_many: str) -> str | None:
    values = [_literal(each) for value in branch.values for each in branch.column.sql_values(value)]
    if not values:
        return None
    column = branch.column.sql(_identifier, _literal)
    return f"{column} {to_one} {values[0]}" if len(values) == 1 else f"{column} {to_many} ({', '.join(values)})"


def _or_null(test: str | None, column: str) -> str:
    return f"({test} OR {column} IS NULL)" if test else f"{column} IS NULL"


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
