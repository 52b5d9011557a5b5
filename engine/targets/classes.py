"""A target of classes. scikit-learn's estimator checks fix some of the errors' wording."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..criteria import CRITERIA, ENTROPY, Criterion, Impurity
from ..errors import MAX_CLASSES, InputError
from ..metrics import Capacity, Policy, rate_with_interval, with_flags
from ..voting import SOFT, VOTING_RULES, VotingRule
from ..wording import category_text, counted, listed, named, quoted
from .y_checks import as_column, refuse_gaps


@dataclass(frozen=True, eq=False)
class Classes:
    """A target of classes. A class is passed around as its index in `labels`, and outputs are rows by classes."""

    kind: ClassVar[Literal["classes"]] = "classes"
    rules: ClassVar[dict[str, VotingRule]] = VOTING_RULES
    criteria: ClassVar[dict[str, Criterion]] = CRITERIA
    noun: ClassVar[str] = "class"  # what a labelled row has
    impurity: ClassVar[Impurity] = ENTROPY  # the one that is shown whatever the criterion
    tree_rule: ClassVar[VotingRule] = SOFT  # a single tree answers as a forest of one does under this rule
    tree_scores: ClassVar[tuple[str, ...]] = ("accuracy", "information")  # what is measured of a forest's trees
    label_type: ClassVar[type] = np.uint16  # of the encoded rows that kernels grow trees on
    span: ClassVar[float] = 1.0  # of an output, beside which a difference is or is not a rounding error
    score_sign: ClassVar[int] = 1  # of a change for the better in `score`
    lever_sign: ClassVar[int] = -1  # the way in which a suggested lever moves the output of interest

    labels: Array  # ascending
    name: str | None = None  # of the table's column
    cuts: tuple[float, ...] | None = None  # if the classes are bands of a number: the upper ends of all but the last
    positive: int | None = None  # the class of interest, if one was chosen
    cutoff: float | None = None  # the share from which that class is the answer

    @classmethod
    def learn(cls, y: Any, n_rows: int | None) -> tuple[Self, Array]:
        """Return the target of some training labels, and those labels encoded."""
        y = as_column(y, n_rows, "class")
        codes, distinct = _factorize(y)
        classes = (
            np.asarray(distinct) if isinstance(y.dtype, np.dtype) and y.dtype != object else _label_array(distinct)
        )
        if classes.dtype.kind == "c":
            raise InputError("Complex data not supported: the target holds complex numbers.")
        declared = isinstance(y.dtype, pd.CategoricalDtype)
        if (
            classes.dtype.kind == "f"
            and not declared
            and not (np.isfinite(classes) & (classes == classes.round())).all()
        ):
            raise InputError(
                "Unknown label type: the target is continuous. Use ForestRegressor or TreeRegressor, "
                "or make it a category."
            )
        if len(classes) > MAX_CLASSES:
            raise InputError(
                f"The target has {len(classes):,} classes and the limit is {MAX_CLASSES:,}: "
                "it looks like a measurement or an identifier."
            )
        if len(classes) == 1:
            raise InputError(f"The target has only one class, “{classes[0]}”, so there is nothing to tell apart.")
        try:
            order = np.argsort(classes)
        except TypeError:
            raise InputError(
                "Unknown label type: the target mixes text and numbers. Make it all one or the other."
            ) from None
        return cls(classes[order]), np.argsort(order).astype(np.uint16)[codes]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Classes) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple:
        return tuple(self.labels.tolist()), self.name, self.cuts, self.positive, self.cutoff

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def n_totals(self) -> int:
        """The numbers that are added up for each row."""
        return len(self.labels)

    @property
    def as_learned(self) -> "Classes":
        """The target as its trees know it, without a name or anything chosen."""
        return Classes(self.labels)

    def of_column(self, name: str | None, unit: str | None, cuts: tuple[float, ...] | None = None) -> Self:
        """Return the target as a table's column. Bands keep their `cuts`, and a number its `unit`."""
        return replace(self, name=name, cuts=cuts)

    def with_choices_of(self, other: Any) -> Self:
        """Return the target with what was chosen for another of its kind, which may have had fewer classes."""
        if other.positive is None:
            return self
        return self.with_interest(self.index(other.label(other.positive)), other.cutoff)

    @property
    def known(self) -> list[Any] | None:
        """The categories that the reader is to match the target's cells to; None if they hold numbers."""
        return None if self.cuts else pd.Series(self.labels).tolist()

    @property
    def output_labels(self) -> Array:
        return self.labels

    @property
    def summary(self) -> str:
        return counted(len(self), "class", "classes")

    @property
    def names(self) -> list[str]:
        return [category_text(label) for label in self.labels.tolist()]

    def label(self, index: int) -> Any:
        """Return a class as a plain Python value."""
        return self.labels[index : index + 1].tolist()[0]

    def index(self, label: Any, called: str = "The class") -> int:
        """Return a label's index. The error shows the classes' types, since 1 is not "1"."""
        known = self.labels.tolist()
        if label not in known:
            raise InputError(f"{called} {label!r} is unknown: choose from {listed(map(repr, known))}.")
        return int(known.index(label))

    def encode(self, y: Any, n_rows: int) -> Array:
        """Return each row's class. Labels that training never saw get the indices after the last class."""
        codes, distinct = _factorize(as_column(y, n_rows, "class"))
        known = {label: index for index, label in enumerate(self.labels.tolist())}
        return np.array([known.setdefault(label, len(known)) for label in distinct.tolist()], dtype=np.int64)[codes]

    def encode_scored(self, y: Any, n_rows: int) -> Array:
        """`encode`, for rows that a model is to be measured on. Some must have one of its classes."""
        if not n_rows:
            raise InputError("There are no rows to score.")
        actual = self.encode(y, n_rows)
        if not self.is_known(actual).any():
            raise InputError(f"No row has one of the model's classes, which are {named(self.labels)}.")
        return actual

    def is_known(self, actual: Array) -> Array:
        """Return whether a model of this target could answer each encoded row rightly."""
        return actual < len(self)

    def decode(self, answers: Array) -> Array:
        return np.asarray(self.labels[answers])

    def strata(self, actual: Array) -> Array:
        """Return a code a row, by which rows are shared out evenly among folds."""
        return actual

    # The cut-off

    def with_interest(self, positive: int | None, cutoff: float | None = None) -> Self:
        return replace(self, positive=positive, cutoff=None if positive is None else cutoff)

    def with_cutoff_option(self, option: Any) -> Self:
        """Return the target under an estimator's `cutoff`: None, or a dict from one class to its share."""
        if option is None:
            return self if self.cutoff is None else self.with_interest(self.positive)
        label, share = read_cutoff_option(option)
        return self.with_interest(self.index(label, "The cut-off's class"), share)

    @property
    def cutoff_option(self) -> dict[Any, float] | None:
        return None if self.positive is None or self.cutoff is None else {self.label(self.positive): self.cutoff}

    # From totals to answers

    def outputs(self, totals: Array) -> Array:
        """Return the classes' shares of the trees' totals; NaN for a row on which no tree voted."""
        with np.errstate(invalid="ignore"):
            return np.asarray(totals / totals.sum(axis=-1, keepdims=True))

    def shown_outputs(self, totals: Array) -> Array:
        """Return `outputs` as a user is given them. Only a number's differ, since they are held within its range."""
        return self.outputs(totals)

    def leaders(self, totals: Array) -> Array:
        """Return which classes have the best claim to each row, from totals or shares. More than one is a tie.

        The greatest total leads, except that a class with a cut-off leads if and only if its share reaches that.
        """
        if self.cutoff is None:
            return _greatest(totals)
        others, sums = totals.astype(float), totals.sum(axis=-1, keepdims=True)
        others[..., self.positive] = -1
        is_positive = np.arange(totals.shape[-1]) == self.positive
        is_reached = totals[..., is_positive] / np.where(sums > 0, sums, 1) >= self.cutoff - TIE
        return np.where(is_reached, is_positive, _greatest(others))

    def answer(self, totals: Array) -> Array:
        """Return each row's class. A tie goes to the first of the leaders."""
        return np.asarray(np.argmax(self.leaders(totals), axis=-1))

    def answer_list(self, outputs: Array, policy: Policy) -> Array:
        """`answer`, for a whole list of rows. A capacity is filled exactly, which no cut-off can do across a tie."""
        if not isinstance(policy, Capacity) or self.positive is None:
            return self.answer(outputs)
        unflagged = self.with_interest(self.positive, 1.0).answer(outputs)
        return with_flags(unflagged, policy.flags(outputs[:, self.positive]), self.positive)

    def is_tied(self, totals: Array) -> Array:
        return np.asarray(np.count_nonzero(self.leaders(totals), axis=-1) > 1)

    def leads(self, votes: Array) -> Array:
        """Return each winner's lead over the runner-up or, under a cut-off, how many trees the vote is from that.

        Where the cut-off is missed and several other classes compete, the narrower of the two contests counts.
        """
        if self.cutoff is None or self.positive is None:
            return _lead_of_first(votes)
        over = votes[:, self.positive].astype(int) - votes_needed(self.cutoff, votes.sum(axis=1))
        if len(self) == 2:
            return np.asarray(np.abs(over))
        return np.where(over >= 0, over, np.minimum(-over, _lead_of_first(np.delete(votes, self.positive, axis=1))))

    # Losses

    def is_right(self, totals: Array, actual: Array) -> Array:
        return np.asarray(self.answer(totals) == actual)

    def misses(self, outputs: Array, actual: Array) -> Array:
        """Return 1 for each row that is answered wrongly, and 0 for the others."""
        return 1.0 - self.is_right(outputs, actual)

    def losses(self, outputs: Array, actual: Array) -> Array:
        """Return each row's Brier score: the squared distance of its shares from certainty in its class."""
        return np.asarray(((outputs - (actual[:, None] == np.arange(len(self)))) ** 2).sum(axis=-1))

    def observed(self, actual: Array, index: int, groups: Array | None) -> tuple[float, float, float]:
        """Return what some encoded rows really have of one output, and the ends of its 95% interval."""
        return rate_with_interval(actual == index, groups)

    # A single tree's score

    def score_terms(self, answers: Array | float, actual: Array) -> Array:
        """Return each answer's part in the score, which `score` makes of their mean."""
        return np.asarray(answers == actual)

    def score(self, mean_term: Any) -> Any:
        """Return the accuracy."""
        return mean_term

    def baseline_answer(self, actual: Array) -> int:
        """Return the one answer that a model of these encoded rows is to beat."""
        return int(np.bincount(actual).argmax())

    # For a reader

    def answer_text(self, answer: Any) -> str:
        return category_text(self.label(int(answer)))

    def label_text(self, label: Any) -> str:
        """Return what an encoded training row has, in full."""
        return self.answer_text(label)

    def score_text(self, score: float) -> str:
        return f"{score:.1%}"


def read_cutoff_option(option: Any) -> tuple[Any, float]:
    if not isinstance(option, Mapping) or len(option) != 1:
        raise InputError(f"cutoff must be None or one class with its share, such as {{'Yes': 0.25}}, not {option!r}.")
    [(label, share)] = option.items()
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise InputError(f"The cut-off for {quoted(label)} must be a share from 0 to 1, not {share!r}.")
    return label, float(share)


def _greatest(totals: Array) -> Array:
    """The margin makes the result the same in whatever order the votes were added up."""
    return np.asarray(totals >= totals.max(axis=-1, keepdims=True) * (1 - TIE))


def _factorize(y: Any) -> tuple[Array, Any]:
    codes, distinct = pd.factorize(y)
    refuse_gaps(codes < 0)
    return codes, distinct


def _label_array(labels: Any) -> Array:
    """Distinct labels as an array of their own type, with text as objects."""
    return np.array(pd.Series(np.asarray(labels, dtype=object)).infer_objects())


def votes_needed(cutoff: float, n_voters: Any) -> Array:
    return np.asarray(np.ceil((cutoff - TIE) * n_voters), dtype=int)


def _lead_of_first(votes: Array) -> Array:
    second, first = np.partition(votes, -2, axis=1)[:, -2:].T
    return np.asarray(first - second, dtype=int)
