"""One HTML file that tells how some models were made and how well they do. It loads nothing from anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from ..evaluation import Assessment, Score
from ..explaining import Importance
from ..metrics import ConfusionMatrix, wilson_interval
from ..metrics.summaries import most_confused, normalised
from ..models import Predictor
from ..pitfalls import undo_label
from ..preparation import class_balance
from ..reading import kind_of
from ..wording import counted, quoted
from .caveats import cutoff_offer, cutoff_text, flagging_sentence, score_sentences, share_text
from .folding import View
from .outline import description, outline, shuffling_sentence
from .palette import class_colours
from .reasons import importance_sentence
from .segments import segment_table
from .svg import to_svg

MOST_NODES = 600
MOST_CLASSES = 30
MOST_COLUMNS = 100
N_SEGMENTS = 5
DRAWS_PER_ROW = 3  # a bootstrap sample hardly ever draws a few rows this often each
LEAST_LIFT = 1.05  # any less would show as 1.0


@dataclass(frozen=True)
class ReportSource:
    """The data behind a report. `seed` is that of the split, if any.

    `remarks` are about the scored rows, and open the report. `notes` are about the reading, and close it.
    """

    name: str
    target: str
    notes: Sequence[str]
    seed: int | None = None
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Scored:
    predictor: Predictor
    score: Score

    @property
    def matrix(self) -> ConfusionMatrix:
        return self.score.matrix

    @property
    def title(self) -> str:
        return f"Forest, {self.predictor.voting} voting" if self.predictor.voting else "Single tree"

    @property
    def description(self) -> str:
        return description(self.predictor)

    @property
    def options(self) -> dict[str, Any]:
        return dict(
            sorted((vars(self.predictor.model.options) | {"cutoff": self.predictor.target.cutoff_option}).items())
        )

    @property
    def interval(self) -> tuple[float, float]:
        counts = self.matrix.counts.to_numpy()
        return wilson_interval(int(counts.trace()), int(counts.sum()))

    @property
    def cells(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The counts, and each as a share of its row, for as many classes as fit a page."""
        shown = most_confused(self.matrix, MOST_CLASSES)
        return self.matrix.counts.iloc[shown, shown], normalised(self.matrix, "row").iloc[shown, shown].fillna(0)


def report_html(source: ReportSource, assessment: Assessment) -> str:
    parts, forest, outlined, summary = assessment.parts, assessment.forest, assessment.outlined, assessment.summary
    scored = list(map(Scored, assessment.predictors, assessment.scores))
    lead, tree = scored[0], outlined.model.tree
    positive = lead.predictor.model.positive
    # A forest's tree counts a row each time that it was drawn, so its nodes need more to stand for as many.
    in_outline = assessment.fewest_rows * (DRAWS_PER_ROW if outlined is forest else 1)
    in_summary = assessment.fewest_rows if assessment.is_summary_regrown else in_outline
    segments = segment_table(summary.tree, positive, summary)
    segments = segments[(segments["n_rows"] >= assessment.fewest_rows) & (segments["training_rows"] >= in_summary)]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "counted": counted,
        "ratio": ratio_text,
        "heading": heading,
        "whole": "{:,}".format,
        "share": share_text,
    }
    template = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8"))
    return template.render(
        source=source,
        split=lead.predictor.model.split.phrase,
        parts=parts,
        rows=parts[-1],
        findings=_findings(lead, assessment),
        checks=[(each.text, undo_label(each)) for each in lead.predictor.model.provenance.findings],
        positive=tree.target.names[positive],
        picture=to_svg(summary.tree, View(shaded_by=positive, target=outlined.target, fewest_rows=in_summary)),
        caption=_caption(assessment),
        segments=segments[segments["lift"] >= LEAST_LIFT].head(N_SEGMENTS),
        baseline=lead.score.baseline,
        scored=scored,
        balance=class_balance(parts, lead.matrix.counts.index.tolist()),
        columns=_columns(parts[0].X, assessment.importance),
        importance=assessment.importance,
        forest=forest and forest.model.forest,
        voting=assessment.voting,
        outline=list(outline(tree, MOST_NODES, outlined.target, in_outline)),
        fewest_rows=in_outline,
        outlines_forest=outlined is forest,
        colours=class_colours(len(tree.classes)),
    )


def _findings(lead: Scored, assessment: Assessment) -> list[str]:
    """Return how good a model is, how well it finds its class of interest, and what drives it."""
    model, cutoff = lead.predictor.model, cutoff_text(lead.predictor.target)
    flagging = (cutoff and f"With a cut-off, it answers {cutoff}. ") + flagging_sentence(lead.matrix, model.positive)
    if assessment.cutoff is not None:
        flagging += f" {cutoff_offer(lead.score.positive, assessment.cutoff)}"
    sentences = [*score_sentences(lead.score, f"The {model.kind}"), flagging]
    if warning := shuffling_sentence(model):
        sentences.append(warning)
    if assessment.importance:
        about = f"For its share of {quoted(model.target.names[model.positive])}, " if assessment.drivers else ""
        sentences.append(about + importance_sentence(assessment.importance, assessment.drivers))
    return sentences


def _caption(assessment: Assessment) -> str:
    model, summary = assessment.outlined.model, assessment.summary.tree
    name = "The forest's first tree" if model.is_forest else "The tree"
    if assessment.is_summary_regrown:
        return f"{name} has {model.tree.n_leaves:,} leaves, so this is a smaller one, grown on the same rows"
    if summary is model.tree:
        return name
    return f"{name}, cut back from {model.tree.n_leaves:,} leaves to {summary.n_leaves}"


def ratio_text(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{value:z.4f}"


def heading(name: str) -> str:
    """A metric's name as a person writes it."""
    return name.upper() if len(name) <= 3 else name.replace("_", " ").capitalize().replace("f1", "F1")


def _columns(X: pd.DataFrame, ranked: Importance | None) -> pd.DataFrame:
    """The first columns, in order of importance if that was measured."""
    figures = ranked.table.assign(helps=ranked.helps) if ranked else pd.DataFrame(index=X.columns)
    shown = X[figures.index[:MOST_COLUMNS]]
    kinds = [kind_of(column) for _, column in shown.items()]
    return pd.DataFrame({"kind": kinds, "distinct": shown.nunique(), "missing": shown.isna().sum()}).join(figures)
