"""The parts of a report that differ by the kind of target."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, cast

import numpy as np
import pandas as pd

from ...encoding.profiles import FEWEST_ROWS_SHOWN
from ...evaluation import Assessment, ClassScore, NumberScore, Segments
from ...metrics import Capacity, Costs, rate_interval, saving
from ...metrics.summaries import most_confused, normalised
from ...models import Predictor
from ...preparation import class_balance
from ...scoring import Batch
from ...wording import category_text, quoted
from ..cutoffs import capacity_text, cutoff_offer, policy_text, saving_sentence
from ..formats import SMALL_LEAF, figure_text, range_text, ratio_text, share_text
from ..mistakes import heading, measure_texts
from ..scores import (
    NOT_PROMISED,
    bias_sentence,
    coverage_sentence,
    error_sentence,
    flagging_sentence,
    found_sentence,
    score_sentences,
)
from ..segments import segment_sentence, segment_table, value_segment_sentence, value_segments
from ..words import Words, words_of
from .blocks import Bar, Grid

MOST_CLASSES = 30


def model_title(predictor: Predictor) -> str:
    return f"Forest, {predictor.voting} voting" if predictor.voting else "Single tree"


@dataclass(frozen=True, eq=False)
class KindSections(ABC):
    reasons_note: ClassVar[str] = ""

    found: Assessment

    @cached_property
    def words(self) -> Words:
        return words_of(self.found.lead.model)

    @property
    def target_name(self) -> str:
        return str(self.found.lead.target.name or self.found.rows.y.name or "y")

    def score_sentences(self) -> list[str]:
        return score_sentences(self.found.scores[0], f"The {self.found.lead.model.kind}", self.words)

    @cached_property
    def segments(self) -> pd.DataFrame:
        """Those that may be shown, the highest first."""
        if self.found.segments is None:
            return pd.DataFrame()
        table = self._segment_table(self.found.segments)
        return table[table[["n_rows", "training_rows"]].min(axis=1) >= FEWEST_ROWS_SHOWN]

    @property
    @abstractmethod
    def title(self) -> str:
        """The report's, unless the user gives one."""

    @property
    @abstractmethod
    def figure(self) -> str:
        """What a bar measures, such as `the percentage that left`."""

    @abstractmethod
    def level(self, value: float) -> str: ...

    @abstractmethod
    def bar_ends(self, actual: np.ndarray, index: int) -> tuple[float, float]:
        """Return the overall figure of some rows, and where their bars start."""

    @abstractmethod
    def overview(self) -> str:
        """Return a sentence on the target itself, in all the labelled rows."""

    @abstractmethod
    def trust(self, policy: Capacity | Costs | None) -> list[str]: ...

    @abstractmethod
    def batch_sentence(self, batch: Batch) -> str: ...

    @abstractmethod
    def batch_score(self, batch: Batch) -> str:
        """Return how the model did on a new file that has the target's column too; or nothing."""

    @abstractmethod
    def _segment_table(self, segments: Segments) -> pd.DataFrame: ...

    @abstractmethod
    def top_segment(self, segments: Segments) -> str: ...

    @abstractmethod
    def segment_bars(self) -> tuple[list[Bar], tuple[str, str]]:
        """Return a bar for each of `segments`, and the headings of its text and its detail."""

    @abstractmethod
    def errors(self, model: int) -> Grid: ...

    @abstractmethod
    def scores(self) -> list[Grid]:
        """Return the appendix's tables of figures."""


class OfClasses(KindSections):
    reasons_note = "Each reason is in percentage points."

    @property
    def _scores(self) -> list[ClassScore]:
        return cast(list[ClassScore], self.found.scores)

    @property
    def _label(self) -> str:
        return self.found.lead.classes.names[self.found.index]

    @property
    def title(self) -> str:
        words = self.words
        return f"Which {words.rows} {words.outcome}" if words.outcome else f"Predicting {self.target_name}"

    @property
    def figure(self) -> str:
        return f"the percentage that {self.words.are(self._label)}"

    def level(self, value: float) -> str:
        return share_text(value)

    def bar_ends(self, actual: np.ndarray, index: int) -> tuple[float, float]:
        return float(np.mean(actual == index)), 0.0

    def overview(self) -> str:
        actual, n_classes = self.found.actual, len(self.found.lead.target)
        n_members = int(np.count_nonzero(actual == self.found.index))
        some = f"{n_members:,} of the {self.words.count(len(actual))} {self.words.are(self._label, n_members)}"
        sentence = f"{some} ({share_text(n_members / len(actual))})." if len(actual) >= SMALL_LEAF else f"{some}."
        return sentence + (
            f" That is one of {n_classes:,} classes, and the one that the rates are for." * (n_classes > 2)
        )

    def trust(self, policy: Capacity | Costs | None) -> list[str]:
        found, score, cutoff = self.found, self._scores[0], policy_text(self.found.lead.target, policy)
        flagging = [cutoff and f"It answers {cutoff}.", flagging_sentence(score.matrix, found.index, self.words)]
        if isinstance(policy, Capacity):  # a tie for the last place lies below the cut-off
            flagging[0] = f"It is set {capacity_text(policy)}."
        if isinstance(policy, Costs):
            flagging.append(saving_sentence(saving(score.matrix, found.index, policy)))
        if found.cutoff is not None:
            flagging.append(cutoff_offer(score.positive, found.cutoff))
        said = self.score_sentences()
        if policy and score.only_ranks:  # its accuracy was given up on purpose, so that is left to the appendix
            del said[1]
        return [*said, " ".join(filter(None, flagging))]

    def batch_sentence(self, batch: Batch) -> str:
        n_flagged, rows = batch.ranking().n_flagged, self.words.count(batch.n_rows)
        flags = f"the {batch.predictor.model.kind} flags {n_flagged:,} as {self.words.called(self._label)}"
        return f"Of the {rows} in {batch.table.name}, {flags}."

    def batch_score(self, batch: Batch) -> str:
        return found_sentence(batch, self.words)

    def _segment_table(self, segments: Segments) -> pd.DataFrame:
        return segment_table(segments.routed.tree, segments.index, segments.routed)

    def top_segment(self, segments: Segments) -> str:
        return segment_sentence(self.segments.iloc[0], self._label, segments.rows, words=self.words)

    def segment_bars(self) -> tuple[list[Bar], tuple[str, str]]:
        def bar(leaf: int, rule: str, n_rows: int, rate: float) -> Bar:
            assert self.found.segments
            low, high = self.found.segments.rate_interval(leaf)
            return Bar(rule, n_rows, rate, low, high, share_text(rate), f"{low:.0%} to {high:.0%}")

        rows = self.segments[["rule", "n_rows", "rate"]].itertuples()
        return [bar(*row) for row in rows], ("Rate", "95% interval")

    def errors(self, model: int) -> Grid:
        matrix = self._scores[model].matrix
        shown, n_classes = most_confused(matrix, MOST_CLASSES), len(matrix.counts)
        counts = matrix.counts.iloc[shown, shown].map("{:,}".format).rename(category_text).rename(columns=category_text)
        caption = f"{model_title(self.found.predictors[model])}: the confusion matrix"
        if len(shown) < n_classes:
            caption += f". The {len(shown)} most confused of {n_classes:,} classes"
        shades = normalised(matrix, "row").iloc[shown, shown].fillna(0)
        return Grid(counts.rename_axis("Actual ↓ Predicted →"), caption, shades)

    def scores(self) -> list[Grid]:
        found, lead = self.found, self._scores[0]
        titles = pd.Index(list(map(model_title, found.predictors)), name="Model")
        overall = pd.DataFrame([each.matrix.overall() for each in self._scores]).set_axis(titles).map(ratio_text)
        ends = [rate_interval(1 - each.outcomes.misses, each.outcomes.groups) for each in self._scores]
        overall.insert(1, "95% interval", [" to ".join(map(ratio_text, each)) for each in ends])
        always = f"Always {quoted(category_text(lead.baseline.commonest))}"
        overall.loc[always, "accuracy"] = ratio_text(lead.baseline.accuracy)
        ranking = pd.DataFrame([each.ranking.figures() for each in self._scores], titles).map(ratio_text)
        classes = lead.matrix.per_class().map(figure_text)
        balance = class_balance(found.parts, lead.matrix.counts.index.tolist()).map("{:,}".format)
        by_class = [each.rename(category_text).rename_axis("Class") for each in (classes, balance)]
        tables = {
            "": overall.fillna(""),
            f"How well {quoted(self._label)} is ranked": ranking,
            f"{titles[0]}, class by class": by_class[0],
            "Rows of each class": by_class[1],
        }
        return [Grid(table.rename(columns=heading), caption) for caption, table in tables.items()]


class OfNumber(KindSections):
    @property
    def _scores(self) -> list[NumberScore]:
        return cast(list[NumberScore], self.found.scores)

    @property
    def _name(self) -> str:
        return self.words.outcome or self.target_name

    @property
    def title(self) -> str:
        return f"Predicting {self._name}"

    @property
    def figure(self) -> str:
        return f"the mean {self._name}"

    def level(self, value: float) -> str:
        return self.found.lead.quantity.text(value)

    def bar_ends(self, actual: np.ndarray, index: int) -> tuple[float, float]:
        return float(actual.mean()), float(actual.mean())

    def overview(self) -> str:
        actual = self.found.actual
        low, high = map(self.level, np.quantile(actual, [0.1, 0.9]))
        mean = f"The mean {self._name} of the {self.words.count(len(actual))} is {self.level(actual.mean())}"
        return f"{mean}, and the middle 80% run from {low} to {high}."

    def trust(self, policy: Capacity | Costs | None) -> list[str]:
        lead, trial, said = self.found.lead, self.found.trial_ranges, self.score_sentences()
        errors = self._scores[0].residuals
        said[0] = f"{said[0]} {bias_sentence(errors, self.found.lead.quantity)}".strip()
        if trial:
            how = f"That is measured on {self.words.count(len(trial))} held out from a forest with the same settings."
            said.append(f"{coverage_sentence(trial, lead.quantity)} {how}")
        if lead.has_ranges and lead.model.split.kind == "time":
            said.append(NOT_PROMISED)
        return said

    def batch_sentence(self, batch: Batch) -> str:
        mean = self.level(batch.ranking().answers.mean())
        said = f"The {self.words.count(batch.n_rows)} in {batch.table.name} are estimated at {mean} on average."
        return f"{said} {batch.outside_note}".strip()

    def batch_score(self, batch: Batch) -> str:
        if (found := batch.residuals) is None:
            return ""
        quantity = batch.predictor.quantity
        return f"{error_sentence(found, quantity)} {bias_sentence(found, quantity)}".strip()

    def _segment_table(self, segments: Segments) -> pd.DataFrame:
        return value_segments(segments.routed.tree, segments.routed)

    def top_segment(self, segments: Segments) -> str:
        return value_segment_sentence(self.segments.iloc[0], self.found.lead.quantity, segments.rows, self.words)

    def segment_bars(self) -> tuple[list[Bar], tuple[str, str]]:
        rows = self.segments[["rule", "n_rows", "median", "low", "high"]].itertuples(index=False)
        bars = [
            Bar(rule, n_rows, median, low, high, self.level(median), range_text(self.found.lead.quantity, low, high))
            for rule, n_rows, median, low, high in rows
        ]
        return bars, ("Median", "Middle 80%")

    def errors(self, model: int) -> Grid:
        score, title = self._scores[model], model_title(self.found.predictors[model])
        caption = f"{title}: its errors. MAE is the typical miss, and bias the mean of estimate minus actual"
        return Grid(measure_texts(score.outcomes, score.residuals), caption)

    def scores(self) -> list[Grid]:
        return []


KINDS: dict[str, type[KindSections]] = {"classes": OfClasses, "number": OfNumber}
