"""What the estimators share. Each checks its arguments, holds a `FittedModel` as `model_`, and calls downwards."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..criteria import CRITERIA, criterion_named
from ..errors import InputError
from ..evaluation import breakdown, outcomes_of, weak_spots
from ..explaining import Lever, LeverEffect, importance, lever_effect
from ..models import FittedModel, Predictor, rows_of_file
from ..reading import Table
from ..rendering import ReportRequest, gap_sentence, to_onnx, weak_spot_table, with_names
from ..scoring import find_drift
from ..targets import Classes, read_cutoff_option
from ..wording import require_name
from .reporting import report_on


class Estimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    @classmethod
    def _around(cls, model: FittedModel) -> Self:
        """Return a fitted estimator for a model that was loaded, or that grew in a forest."""
        given = vars(model.options) | {"cutoff": model.target.cutoff_option}
        return cls(**{name: given[name] for name in cls._get_param_names()})._hold(model)

    def _options(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params(deep=False).items() if name != "cutoff"}

    def _hold(self, model: FittedModel) -> Self:
        self.model_, self.n_features_in_ = model, len(model.schema.columns)
        return self

    def _check_arguments(self, y: Any) -> None:
        """Refuse, before a fit, what the options themselves do not."""

    def _model(self) -> FittedModel:
        """Return the fitted model, under those of the estimator's options that need no new fit, except the cut-off."""
        check_is_fitted(self)
        return self.model_

    def _shares(self, voting: str | None = None) -> Predictor:
        """Return a predictor for work on the shares, which are the same under any cut-off."""
        return Predictor.of(self._model(), voting)

    def _predictor(self, voting: str | None = None) -> Predictor:
        return self._shares(voting)

    @property
    def feature_names_in_(self) -> Array:
        """The columns' names, if they had any."""
        if not (schema := self._model().schema).named:
            raise AttributeError("The model was fitted on columns without names, so it has no feature_names_in_.")
        return np.array(schema.names, dtype=object)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits removed; in a forest, averaged over the trees.

        It is measured on training rows, where a column of many values finds gain in noise. `importance` is not fooled.
        """
        return self._model().importances()

    def importance(self, X: Any, y: Any, *, groups: Any = None) -> pd.DataFrame:
        """Return a row a column: the rise in `loss` when it is shuffled, with a 95% interval, `low` to `high`.

        The loss is the Brier score or the squared error.
        Give rows that the model did not learn from. A column whose `low` is not above 0 is not shown to help, and comes
        after those that are. `groups` is as for `weak_spots`.
        """
        return importance(self._shares(), X, y, groups=groups).table

    def breakdown(self, X: Any, y: Any, *, by: Any, positive: Any = None, groups: Any = None) -> pd.DataFrame:
        """Return a row a group: n_rows, and each measure with its 95% interval, as in recall_low and recall_high.

        `by` is the name of one of X's columns, or has a value for each row. `positive` is the class that the rates are
        for. `attrs["verdict"]` names the largest gap that is beyond chance. `groups` is as for `weak_spots`.
        """
        predictor = self._predictor()
        if isinstance(by, str):
            X = predictor.frame(X)
            require_name(by, list(map(str, X.columns)))
            by = X[by]
        index = None if positive is None else predictor.classes.index(positive)
        found = breakdown(outcomes_of(predictor, X, y, index).grouped(groups), by, predictor.schema.reading)
        found.table.attrs["verdict"] = gap_sentence(found)
        return found.table

    def weak_spots(self, X: Any, y: Any, *, groups: Any = None) -> pd.DataFrame:
        """Return up to five confirmed rules for where the model is most wrong: rule, n_rows, loss and ratio.

        Give rows that the model did not learn from. `groups` names the subjects, if one can have several rows.
        """
        predictor = self._predictor()
        X = predictor.select(X)
        found = weak_spots(outcomes_of(predictor, X, y).grouped(groups), X, predictor.schema.reading)
        return weak_spot_table(found).drop(columns="miss").reset_index(drop=True)

    def drift(self, X: Any) -> pd.DataFrame:
        """Return a row a column: its `shift` since training, if it has `changed`, and how, in `training` and `new`.

        The shift is the population stability index. Changed columns come first, from the one that matters most.
        """
        predictor = self._shares()
        drift = find_drift(predictor.model, predictor.frame(X))
        if drift.limits:
            warnings.warn(drift.limits, stacklevel=2)
        return drift.table()

    def to_onnx(self) -> bytes:
        """Return an ONNX model that takes the columns by name, and answers as `predict` does. It needs `onnx`."""
        return to_onnx(self._predictor())

    def lever_effect(
        self, X: Any, column: Any, *, to: Any = None, at_least: Any = None, at_most: Any = None, by: float | None = None
    ) -> LeverEffect:
        """Return the rows' mean class shares or estimate, `before` and `after` one change is made to all of them.

        The column is set `to` a value, raised to `at_least` one, lowered to `at_most` one, or changed `by` a share of
        itself, such as 0.1. A row is left as it is where that would break a tie between columns.
        """
        predictor = self._shares()
        described = predictor.schema.columns[predictor.schema.index(column)]
        return lever_effect(predictor, X, Lever.of(described, to=to, at_least=at_least, at_most=at_most, by=by))

    def report(
        self,
        X: Any,
        y: Any,
        *,
        title: str = "",
        note: str = "",
        rows_are: str | None = None,
        outcome: str | None = None,
        lever: str | None = None,
        by: Any = None,
        top: int = 0,
        new: Any = None,
        versus: "Estimator | None" = None,
    ) -> str:
        """Return a report as one HTML page, measured on rows that the model did not learn from.

        `rows_are` and `outcome` name things, as in "employees" and "left". `lever` is a change such as "OverTime=No",
        and `by` is as for `breakdown`. `new` rows are compared with training's, and `top` names the first of them, or
        else of X. `versus` is a second model to compare on X.
        """
        if versus is not None and not isinstance(versus, Estimator):
            raise InputError(f"versus must be a fitted Glasswood model, not a {type(versus).__name__}.")
        own, rival = self._predictor(), None if versus is None else versus._predictor()
        own = replace(own, model=with_names(own.model, rows_are, outcome))
        return report_on(own, X, y, ReportRequest(str(title), str(note), n_top=top), lever, by, new, rival)

    def reads_like(self, table: Any) -> Self:
        """Make the fitted model read new rows as this `Table` was read, here and once it is saved. Returns it."""
        model = self._model()
        if not isinstance(table, Table):
            raise InputError(f"reads_like takes the Table that read_table returned, not a {type(table).__name__}.")
        return self._hold(model.reading_like(table.settings))

    def read_rows(self, source: Any, **options: Any) -> Any:
        """Return a file's rows as the model reads them, as a DataFrame.

        `match={"Age": "years"}` gives the file's name for a column that it calls something else. The other keywords
        are those of `read_table` that describe a file. With `odd_rows="skip"`, a row that cannot be read is left out.
        """
        return rows_of_file(self._model(), source, **options)


class Classifier(ClassifierMixin, Estimator):
    criterion: str
    cutoff: Any = None

    def _hold(self, model: FittedModel) -> Self:
        self.classes_ = model.classes.labels
        return super()._hold(model)

    def _check_arguments(self, y: Any) -> None:
        """Refuse a mistaken cut-off before a fit, unless a meta-estimator may have encoded the labels.

        Those mostly want only the shares, which no cut-off changes.
        """
        criterion_named(self.criterion, CRITERIA)
        if self.cutoff is not None:
            read_cutoff_option(self.cutoff)
            if not _looks_encoded(target := Classes.learn(y, None)[0]):
                target.with_cutoff_option(self.cutoff)

    def _predictor(self, voting: str | None = None) -> Predictor:
        predictor = self._shares(voting)
        try:
            return predictor.with_target(predictor.classes.with_cutoff_option(self.cutoff))
        except InputError as error:
            if not _looks_encoded(predictor.classes):
                raise
            raise InputError(f"{error} Inside a VotingClassifier or the like, a class goes by its number.") from None

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy. Unlike scikit-learn's own, it takes any labels that `fit` does, such as intervals."""
        predictor = self._predictor()
        answers = predictor.answers(X)
        actual = predictor.target.encode(y, len(answers))
        if not (actual < len(self.classes_)).any():  # scikit-learn says so if the labels are of the wrong type
            return float(accuracy_score(y, self.classes_[answers], sample_weight=sample_weight))
        return float(accuracy_score(actual, answers, sample_weight=sample_weight))


class Regressor(RegressorMixin, Estimator):
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R²: the share of the squared error of always answering these rows' mean that the model removes."""
        predictor = self._predictor()
        estimates = predictor.predict(X)
        return float(r2_score(predictor.target.encode(y, len(estimates)), estimates, sample_weight=sample_weight))


def _looks_encoded(target: Classes) -> bool:
    return target.labels.dtype.kind in "iu" and target.labels.tolist() == list(range(len(target)))
