"""ID3 as the textbook has it: slow, recursive and short enough to trust by eye. The kernels must agree with it.

A row is a (cells, label, weight) triple, a missing cell is None, and a category is text.
"""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

TIE = 1e-12


def weight(rows, label=None):
    return sum(row[2] for row in rows if label is None or row[1] == label)


def shares(rows):
    return [weight(rows, label) / weight(rows) for label in {row[1] for row in rows}]


def entropy(shares):
    return -sum(p * math.log2(p) for p in shares)


def gini(shares):
    return 1 - sum(p * p for p in shares)


def mean(rows, power=1):
    """Exactly, with each label as it is written."""
    return Fraction(sum(Decimal(str(row[1])) ** power * Decimal(str(row[2])) for row in rows)) / Fraction(weight(rows))


def variance(rows):
    return mean(rows, 2) - mean(rows) ** 2


def commonest(rows):
    return max(sorted({row[1] for row in rows}), key=lambda label: round(weight(rows, label), 9))


@dataclass
class Split:
    column: int
    parts: list
    threshold: float = math.nan
    charge: float = 0.0

    @property
    def sizes(self):
        total = sum(map(weight, self.parts))
        return [weight(part) / total for part in self.parts]

    def left_over(self, impurity=entropy):
        return sum(size * impurity(shares(part)) for size, part in zip(self.sizes, self.parts, strict=True))

    def gain(self, impurity=entropy):
        return impurity(shares([row for part in self.parts for row in part])) - self.left_over(impurity)

    @cached_property
    def reduction(self):
        rows = [row for part in self.parts for row in part]
        left_over = sum(Fraction(weight(part)) * variance(part) for part in self.parts)
        return variance(rows) - left_over / Fraction(weight(rows))

    @property
    def ratio(self):
        return self.gain() / entropy(self.sizes)


def first_best(options, score):
    top = max(map(score, options))
    return next(option for option in options if score(option) >= top - TIE)


def splits_of_numbers(rows, column):
    missing = [row for row in rows if row[0][column] is None]
    known = [row for row in rows if row[0][column] is not None]
    values = sorted({row[0][column] for row in known})
    if len(values) == 1 and missing:
        yield Split(column, [known, missing], math.inf)
    for below, above in pairwise(values):
        left = [row for row in known if row[0][column] <= below]
        right = [row for row in known if row[0][column] > below]
        sides = [[left + missing, right], [left, right + missing]]
        if 2 * weight(left + missing) < weight(rows) - 1e-9:  # a tie goes to the side that then is the larger
            sides.reverse()
        yield from (Split(column, parts, (below + above) / 2) for parts in sides)


def splits_of_categories(rows, column, multiway, by_mean=False):
    values = sorted({row[0][column] for row in rows}, key=lambda value: (value is None, value))
    groups = [[row for row in rows if row[0][column] == value] for value in values]
    if multiway and len(groups) > 1:
        yield Split(column, groups)
    elif not multiway:
        if len(groups) > 2 and by_mean:
            groups.sort(key=mean)
        elif len(groups) > 2:
            label = commonest(rows)
            groups.sort(key=lambda group: Fraction(weight(group, label)) / Fraction(weight(group)))
        for cut in range(1, len(groups)):
            yield Split(column, [[row for group in side for row in group] for side in (groups[:cut], groups[cut:])])


@dataclass
class Node:
    rows: list
    candidates: list
    split: Split | None = None
    children: list = field(default_factory=list)


@dataclass
class Oracle:
    numeric: list
    criterion: str = "information_gain"
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    category_penalty: float = 0.0
    charged: tuple = ()  # the columns that have over 20 categories in the whole table

    def gain(self, split):
        if self.criterion == "variance":
            return split.reduction
        return split.gain(gini if self.criterion == "gini" else entropy)

    def candidates(self, rows, columns):
        """Each column's best split, where it has one."""
        best = []
        for column in columns:
            if self.numeric[column]:
                splits = splits_of_numbers(rows, column)
            else:
                splits = splits_of_categories(
                    rows, column, self.categorical_split == "multiway", self.criterion == "variance"
                )
            if allowed := [split for split in splits if min(map(len, split.parts)) >= self.min_samples_leaf]:
                best.append(first_best(allowed, self.gain))
                best[-1].charge = self.charge(rows, column)
        return best

    def charge(self, rows, column):
        if column not in self.charged:
            return 0.0
        spread = variance(rows) if self.criterion == "variance" else gini(shares(rows))
        bit = 2 * math.log(2) * spread if self.criterion in ("gini", "variance") else 1
        return self.category_penalty * (len({row[0][column] for row in rows}) - 2) * bit / weight(rows)

    def net_gain(self, split):
        return self.gain(split) - split.charge

    def choose(self, candidates):
        if self.criterion != "gain_ratio":
            return first_best(candidates, self.net_gain)
        mean = sum(map(self.net_gain, candidates)) / len(candidates)
        eligible = [split for split in candidates if self.net_gain(split) >= mean - TIE]
        return first_best(eligible, lambda split: self.net_gain(split) / entropy(split.sizes))

    def grow(self, rows, columns_at=None, turns=()):
        """`columns_at(turns)` gives the columns to try at a node; by default, all."""
        node = Node(rows, self.candidates(rows, columns_at(turns) if columns_at else range(len(self.numeric))))
        if len(shares(rows)) > 1 and len(turns) != self.max_depth and node.candidates:
            split = self.choose(node.candidates)
            if self.gain(split) >= self.min_gain - TIE:
                node.split = split
                node.children = [self.grow(part, columns_at, (*turns, i)) for i, part in enumerate(split.parts)]
        return node


def breadth_first(root):
    nodes = [root]
    for node in nodes:
        nodes.extend(node.children)
    return nodes
