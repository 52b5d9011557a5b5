"""The report that `train` and `evaluate` write, and the options that say what it holds."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from engine import InputError
from engine.evaluation import assess, judge_under
from engine.metrics import Capacity, Costs
from engine.models import FittedModel, Predictor, read_for
from engine.preparation import Rows
from engine.rendering import ReportRequest, ReportSource, Rival, read_lever, report_html, with_names
from engine.scoring import Batch

from .terminal import note, progress_line, writing


@dataclass(frozen=True)
class ReportOptions:
    report: Path | None
    title: str | None
    note: str | None
    lever: str | None
    top: int | None
    new: Path | None
    rows_are: str | None
    outcome: str | None

    @classmethod
    def taken_from(cls, options: dict[str, Any], *others: str) -> Self:
        """Take them out of a command's options. `others` are those of its own that also need a report."""
        for name in ("title", "note", "lever", "top", "new", *others):
            if options[name] is not None and options["report"] is None:
                raise InputError(f"--{name} is for the report: give --report too.")
        return cls(**{each.name: options.pop(each.name) for each in fields(cls)})

    def named(self, model: FittedModel) -> FittedModel:
        return with_names(model, self.rows_are, self.outcome)

    def write(
        self,
        source: ReportSource,
        predictor: Predictor,
        parts: list[Rows],
        by: str | None,
        rival: Rival | None = None,
        in_use: Predictor | None = None,
        policy: Capacity | Costs | None = None,
    ) -> None:
        """`in_use` is the model that scores new rows, if it went on to learn from all the rows."""
        if self.report is None:
            return
        with progress_line("Writing the report"):
            if self.new:
                listed = Batch.of(in_use or predictor, read_for(predictor.model, self.new))
            else:
                listed = Batch.of_rows(predictor, source.table, parts[-1])
            asked = ReportRequest(
                title=self.title or "",
                note=self.note or "",
                lever=None if self.lever is None else read_lever(predictor, listed.X, self.lever),
                pulls_listed=self.new is not None,
                by=by,
                listed=listed,
                is_new=self.new is not None,
                n_top=self.top or 0,
                rival=rival,
                policy=policy,
            )
            judge = judge_under(predictor, policy, parts[-1].X) if policy and predictor.voting else None
            page = report_html(source, assess([predictor], parts, judge, policy), asked)
        with writing(self.report) as file:
            file.write(page.encode(errors="replace"))
        note([f"Wrote the report to {self.report}."])
