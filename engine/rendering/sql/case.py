"""A tree as one SQL CASE expression."""

from collections import defaultdict
from collections.abc import Iterator

from ...dialects import STANDARD, Dialect, dialect_named
from ...encoding import Column
from ...errors import InputError
from ...models import Predictor
from ...targets import Classes
from ...trees import Side, Tree
from ...wording import named, printable, quoted
from ..cutoffs import cutoff_text
from .cells import Cells
from .literals import estimate, identifier, literal

MOST_NESTED = 9  # a cell may add one more, for SQL Server's limit of ten; SQLite's parser gives up at about 16
INDENT = "  "
# Only MySQL and MariaDB read such a comment, and fail on it. They would take names in double quotes for text.
NOT_FOR_MYSQL = "/*! Standard SQL is not for MySQL or MariaDB: ask for the mysql dialect. */"


def to_sql(predictor: Predictor, dialect: str = STANDARD.name) -> str:
    """The expression that gives each row the model's answer, under its cut-off and its words for a missing value."""
    writer = _CaseWriter(predictor, dialect_named(dialect))
    if clash := why_no_sql(predictor.model.tree):
        raise InputError(clash)
    return writer.whole()


def why_no_sql(tree: Tree) -> str:
    """A sentence on columns that a database would take for each other, or nothing."""
    alike = defaultdict(list)
    for name in tree.schema.names:
        alike[name.lower()].append(name)
    clash = next((names for column in _tested(tree) if len(names := alike[column.name.lower()]) > 1), None)
    return f"Databases ignore the case of names, so they cannot tell {named(clash)} apart: rename one." if clash else ""


def _tested(tree: Tree) -> list[Column]:
    return [tree.schema.columns[index] for index in tree.columns_tested]


class _CaseWriter:
    def __init__(self, predictor: Predictor, dialect: Dialect) -> None:
        self._tree, self._target = predictor.model.tree, predictor.target
        self._dialect, self._cells = dialect, Cells(dialect)
        self._literal = literal if isinstance(self._target, Classes) else estimate
        self._answers = self._target.decode(self._tree.answers(self._target)).tolist()

    def whole(self) -> str:
        opening = [NOT_FOR_MYSQL] if self._dialect is STANDARD else []
        if self._tree.is_leaf(0):
            return _case([*opening, f"WHEN 1 = 1 THEN {self._answer(0)}"], 1)
        if cutoff := cutoff_text(self._target):
            opening.append(f"-- Cut-off: {printable(cutoff)}.")
        if self._dialect is STANDARD:
            opening += self._name_check()
        return _case([*opening, *self._cell_check(), *self._arms(0, 1)], 1)

    def _name_check(self) -> list[str]:
        """Lines that make SQLite refuse a table that lacks a column, and that are a comment in standard SQL.

        SQLite takes an unknown name in double quotes for text, but not one in backticks. Other databases refuse those,
        but they nest comments and SQLite does not. A name that would open or close a comment has to go unchecked.
        """
        names = [column.name for column in _tested(self._tree)]
        checked = [identifier(name, dialect_named("sqlite")) for name in names if "/*" not in name and "*/" not in name]
        return [
            "/* Only SQLite reads the next line, which makes a misnamed column an error there. /**/",
            f"WHEN NULL IN ({', '.join(checked or ['NULL'])}) THEN NULL -- */",
        ]

    def _cell_check(self) -> list[str]:
        """Lines that raise an error for a cell that would be misread, as $1,200 would be as 0."""
        lines = []
        for column in _tested(self._tree):
            if faults := self._cells.faults(column):
                number = "a finite number in double precision" if self._dialect.narrow else "a finite number"
                wanted = "an ISO date" if column.kind == "date" else number
                message = literal(printable(f"A cell of {quoted(column.name)} is not {wanted}"), self._dialect)
                failure = self._dialect.error.format(f"CASE WHEN {' OR '.join(faults)} THEN {message} END")
                lines.append(f"WHEN {failure} THEN NULL")
        return ["-- A cell that would be misread raises an error.", *lines, "-- The tree:"] if lines else []

    def _expression(self, node: int, level: int) -> str:
        return self._answer(node) if self._tree.is_leaf(node) else _case(self._arms(node, level), level)

    def _arms(self, node: int, level: int) -> list[str]:
        return list(self._nested_arms(node, level) if level < MOST_NESTED else self._flat_arms(node))

    def _nested_arms(self, node: int, level: int) -> Iterator[str]:
        branches = dict(zip(self._tree.children(node), self._tree.branches(node), strict=True))
        # Every number takes one of the two branches, but a category without a branch stops here.
        last = next((child for child, side in branches.items() if isinstance(side, Side) and side.takes_missing), None)
        for child, branch in branches.items():
            if child != last:
                yield f"WHEN {self._cells.test(branch)} THEN {self._expression(child, level + 1)}"
        yield f"ELSE {self._answer(node) if last is None else self._expression(last, level + 1)}"

    def _flat_arms(self, top: int) -> Iterator[str]:
        """The arms of a whole subtree, without nesting.

        The first arm that fits wins, so a node's last branch needs no test of its own. The largest goes last, which
        leaves at most log2(nodes) tests in an arm, however deep the tree.
        """
        tree, test = self._tree, self._cells.test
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
            if not isinstance(last, Side):  # NOT would not do, since it lets no NULL through
                waiting.append((node, (*tests, f"({test(last)}) IS NOT TRUE"), True))
            waiting += [(child, (*tests, test(branch)), False) for child, branch in reversed(branches.items())]

    def _answer(self, node: int) -> str:
        return self._literal(self._answers[node], self._dialect)


def _case(lines: list[str], level: int) -> str:
    return "".join(["CASE\n", *(f"{INDENT * level}{line}\n" for line in lines), INDENT * (level - 1), "END"])
