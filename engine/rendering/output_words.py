"""How the output that is being explained is written: one class's share in per cents and points, or an estimate."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from ..targets import Classes, Quantity, Target
from ..wording import counted, quoted
from .formats import leaf_share, share_text


class OutputWords(ABC):
    """All of it is plain text that may hold users' own."""

    start: ClassVar[str]  # what contributions are counted from
    noun: ClassVar[str]
    observed: ClassVar[str]  # what labelled rows really had
    loss: ClassVar[str]
    is_share: ClassVar[bool]

    @property
    @abstractmethod
    def name(self) -> str:
        """`share of “Yes”` or `estimate of price`."""

    @property
    @abstractmethod
    def written(self) -> Quantity:
        """A quantity whose `text` writes the output: with a prefix, a suffix and the finest digits worth showing."""

    def level(self, value: float) -> str:
        """`30.1%` or `$180,000`."""
        return self.written.text(value)

    def size(self, change: float, decimals: int | None = None) -> str:
        """`14` points or `$14,250`. A share has the given `decimals`, as a fraction, or else as few as it needs."""
        return self.written.text(abs(change))

    def signed(self, change: float, decimals: int | None = None) -> str:
        """`+14` or `−$14,250`; and `0` for what is too small to show."""
        size = self.size(change, decimals)
        return "0" if size == self.size(0, decimals) else f"{'+' if change > 0 else '−'}{size}"

    def with_unit(self, change: str) -> str:
        """`+14 points`, from `+14`."""
        return change

    def reason(self, change: float) -> str:
        """`+14 points for Yes` or `+$14,250`."""
        return self.signed(change)

    def decimals_for(self, levels: list[float], changes: list[float]) -> int:
        """The decimals with which to write all of a sum's terms."""
        return self.written.places

    def level_in_sum(self, value: float, decimals: int) -> str:
        return self.level(value)

    @property
    def of_node(self) -> str:
        """What a tree's node holds of it."""
        return self.name

    @abstractmethod
    def at_node(self, value: float, n_rows: int | None = None, is_weighted: bool = False) -> str:
        """A node's value, with the training rows behind it if they are given."""


@dataclass(frozen=True)
class _Share(OutputWords):
    start, noun, observed, loss, is_share = "base rate", "share", "actual rate", "Brier score", True

    class_name: str

    @property
    def name(self) -> str:
        return f"share of {quoted(self.class_name)}"

    @property
    def written(self) -> Quantity:
        return Quantity(0, 1, 0.5, decimals=3, suffix="%")

    def size(self, change: float, decimals: int | None = None) -> str:
        points = abs(100 * change)
        return f"{points:.{int(points < 0.95) if decimals is None else decimals - 2}f}"

    def with_unit(self, change: str) -> str:
        return f"{change} point" if change.lstrip("+−") == "1" else f"{change} points"

    def reason(self, change: float) -> str:
        return f"{self.with_unit(self.signed(change))} for {self.class_name}"

    def decimals_for(self, levels: list[float], changes: list[float]) -> int:
        """Whole points, unless they would hide a change, or make a share look certain."""
        is_fine = any(abs(each) < 0.0095 for each in changes) or not all(share_text(x)[0].isdigit() for x in levels)
        return 3 if is_fine else 2

    def level_in_sum(self, value: float, decimals: int) -> str:
        return f"{self.size(value, decimals)}%"

    def at_node(self, value: float, n_rows: int | None = None, is_weighted: bool = False) -> str:
        return share_text(value) if n_rows is None else leaf_share(value, n_rows, is_weighted)


@dataclass(frozen=True)
class _Estimate(OutputWords):
    start, noun, observed, loss, is_share = "average", "estimate", "actual mean", "squared error", False

    target: Quantity

    @property
    def name(self) -> str:
        return f"estimate of {self.target.name}" if self.target.name else "estimate"

    @property
    def written(self) -> Quantity:
        return self.target

    @property
    def of_node(self) -> str:
        return f"mean {self.target.name or ''}".rstrip()

    def at_node(self, value: float, n_rows: int | None = None, is_weighted: bool = False) -> str:
        return self.level(value) + ("" if n_rows is None else f" over {counted(n_rows, 'row')}")


def output_words(target: Target, index: int, outcome: str = "") -> OutputWords:
    """Return the words for the share of the class at `index`, or for a number's estimate, which `outcome` names."""
    if isinstance(target, Classes):
        return _Share(target.names[index])
    return _Estimate(replace(target, name=outcome or target.name))
