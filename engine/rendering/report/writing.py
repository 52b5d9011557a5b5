"""A report's sections, in the order in which they are read, and the page that holds them."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined, Template

from ...errors import InputError
from ...evaluation import Assessment, breakdown, weak_spots
from ...explaining import NO_PROOF, lever_effect
from ...models import Finding
from ...pitfalls import undo_label
from ...preparation import Role
from ...reading import kind_of
from ...scoring import Drift, find_drift
from ..folding import View
from ..formats import SMALL_LEAF, figure_text
from ..levers import lever_sentences, lever_text
from ..listing import top_of_list
from ..mistakes import breakdown_texts, gap_sentence, heading, versus_sentence, weak_spot_sentences
from ..outline import Line, description, outline, shuffling_sentence
from ..output_words import output_words
from ..reasons import importance_sentence
from ..svg import to_svg
from .blocks import Axis, Bar, Charts, Grid
from .kinds import KINDS, KindSections
from .request import ReportRequest, ReportSource

MOST_BARS = 6  # of a driver
N_HIGHEST = 3  # segments, which the lowest follows
MOST_NODES = 600
MOST_COLUMNS = 100
UNLISTED_OPTIONS = ("n_jobs", "shuffled_share")  # one changes no answer, and the model's description tells the other


def report_html(source: ReportSource, found: Assessment, asked: ReportRequest | None = None) -> str:
    report = Report(source, found, asked or ReportRequest(), KINDS[found.lead.target.kind](found))
    return _template().render(report=report, words=report.kind.words, **vars(report))


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["whole"] = "{:,}".format
    page, style = ((files(__package__) / name).read_text("utf-8") for name in ("report.html.jinja", "report.css"))
    return environment.from_string(page, {"style": style})


@dataclass(frozen=True, eq=False)
class Report:
    source: ReportSource
    found: Assessment
    asked: ReportRequest
    kind: KindSections

    # The first page

    def answer(self) -> list[str]:
        kind, segments, listed = self.kind, self.found.segments, self.asked.listed
        said = [kind.overview()]
        if segments and len(kind.segments) > 1 and kind.segments["n_rows"].iloc[0] >= SMALL_LEAF:
            said.append(kind.top_segment(segments))
        if listed and self.asked.is_new:
            said.append(f"{kind.batch_sentence(listed)} {kind.batch_score(listed)}".strip())
        return said

    def cautions(self) -> list[str]:
        """What a reader must know before trusting the scores."""
        model, drift = self.found.lead.model, self.drift
        said = [shuffling_sentence(model), *(each.text for each in model.provenance.findings if _flatters(each))]
        return list(filter(None, [*said, drift[1].headline if drift and drift[1].changed else ""]))

    def measured_on(self) -> str:
        rows, words, split = self.found.rows, self.kind.words, self.found.lead.model.split
        if rows.name is Role.LABELLED:
            how = "The model's scores are flattered by any of these that it learned from."
        elif self.found.parts[-1].name is Role.TRAINING:
            how = "None was held out, so each was answered by trees that did not learn from it."
        else:
            how = "The model did not learn from them."
            how += f" They were set apart {split.phrase}." * (split.kind != "random")
        return " ".join([f"Measured on {words.count(len(rows.y), rows.name)}.", how, *self.source.remarks])

    def importance(self) -> str:
        if (ranked := self.found.importance) is None:
            return "There are too few rows to show which columns help."
        return importance_sentence(replace(ranked, table=ranked.table.loc[self.found.helping]))

    def drivers(self) -> Charts | None:
        found, kind = self.found, self.kind
        bars = {title: shown for title, shown in map(self._driver_bars, found.drivers) if shown}
        if not bars:
            return None
        overall, start = kind.bar_ends(found.actual, found.index)
        caption = (
            f"What really happened among all {kind.words.count(len(found.actual))}: {kind.figure}, with its 95% "
            f"interval. The dashed line is the overall {kind.level(overall)}. These are patterns, not causes."
        )
        return Charts(bars, Axis.of((bar for each in bars.values() for bar in each), overall, start), caption)

    def _driver_bars(self, observed: pd.DataFrame) -> tuple[str, list[Bar]]:
        """A title and bars. Bands keep their order. Categories run downwards, and of many only the ends are shown."""
        is_large, schema = observed["n_rows"] >= SMALL_LEAF, self.found.lead.schema
        table = observed[is_large if is_large.sum() > 1 else observed["n_rows"] >= self.found.fewest_rows]
        title = str(table.index.name)
        if categories := schema.columns[schema.index(title)].categories:
            table = table.sort_values("mean", ascending=False, kind="stable")
            if len(table) > MOST_BARS:
                table = pd.concat([table.head(MOST_BARS // 2), table.tail(MOST_BARS // 2)])
            title += f" ({len(table)} of {len(categories):,})" * (len(table) < len(categories))
        rows = table[["n_rows", "mean", "low", "high"]].itertuples()
        return title, [Bar(name, n, mean, low, high, self.kind.level(mean)) for name, n, mean, low, high in rows]

    def segments(self) -> Charts | None:
        segments, kind = self.found.segments, self.kind
        if segments is None or len(kind.segments) < 2:
            return None
        bars, headings = kind.segment_bars()
        lowest = sorted(bars[N_HIGHEST:], key=lambda bar: bar.value)[:1]
        shown, rows, n_leaves = bars[:N_HIGHEST] + lowest, segments.rows, segments.routed.tree.n_leaves
        shown.sort(key=lambda bar: bar.n_rows < SMALL_LEAF)
        if shown[0].n_rows < SMALL_LEAF:
            return None
        caption = f"Measured on {kind.words.count(len(rows.y), rows.name)}"
        caption += "." if rows.name is Role.TRAINING else ", which their tree did not learn from."
        if shown[-1].n_rows < SMALL_LEAF:
            caption += f" Those with under {SMALL_LEAF} {kind.words.rows} are less sure, and come last."
        if len(shown) < n_leaves:
            caption += f" The appendix draws all {n_leaves}."
        axis = Axis.of(shown, *kind.bar_ends(segments.routed.actual, segments.index))
        return Charts({"Where": shown}, axis, caption, headings)

    def lever(self) -> list[str]:
        found, lever, listed = self.found, self.asked.lever, self.asked.listed
        if lever is None:
            return []
        predictor, X, role = found.lead, found.parts[-1].X, found.parts[-1].name * (len(found.parts) > 1)
        if listed and self.asked.pulls_listed:
            predictor, X, role = listed.predictor, listed.X, "scored"
        try:
            effect = lever_effect(predictor, X, lever)
        except InputError as error:  # its group is empty among these rows
            return [f"With {lever_text(lever, predictor.schema)}:", str(error)]
        return [*lever_sentences(effect, predictor, found.index, self.kind.words, role), NO_PROOF]

    def top(self) -> Grid | None:
        batch = self.asked.listed
        if batch is None or not self.asked.n_top:
            return None
        top = top_of_list(batch, self.asked.n_top, self.asked.order)
        caption = f"The first {len(top):,} of {self.kind.words.count(batch.n_rows)} from {batch.table.name}."
        cells = top.iloc[:, 1:].fillna("").set_axis(pd.Index(top.iloc[:, 0], name=top.columns[0]))
        said = [caption, self.kind.reasons_note, batch.learned_note if batch.voters else ""]
        return Grid(cells.replace(r"(: [+−][\d.]+) points?$", r"\1", regex=True), " ".join(filter(None, said)))

    # Where it fails, and whether it still holds

    def groups(self) -> tuple[str, Grid] | None:
        if not (by := self.asked.by):
            return None
        found, table, words = self.found, self.source.table, self.kind.words
        groups = breakdown(found.scores[0].outcomes, table.frame[by].loc[found.rows.y.index], table.settings)
        is_shown = (groups.table["n_rows"] >= found.fewest_rows).to_numpy()
        caption = f"By {by}, with 95% intervals."
        if groups.outcomes.positive is not None:
            caption += f" The rates are for {words.called(groups.outcomes.positive)}."
        if not is_shown.all():
            caption += f" Groups of under {found.fewest_rows} {words.rows} are not shown."
        return gap_sentence(groups, words.rows), Grid(breakdown_texts(groups)[is_shown], caption)

    def weak_spots(self) -> list[str]:
        lead, rows = self.found.lead, self.found.rows
        spots = weak_spots(self.found.scores[0].outcomes, rows.X, lead.schema.reading)
        return weak_spot_sentences(spots, self.kind.words.rows)

    @cached_property
    def drift(self) -> tuple[str, Drift] | None:
        """The name of the newest file, and its rows beside training's."""
        if self.asked.listed and self.asked.is_new:
            return self.asked.listed.table.name, self.asked.listed.drift
        rows = self.found.rows
        return (self.source.name, find_drift(self.found.lead.model, rows.X)) if rows.name is Role.LABELLED else None

    def changes(self) -> Grid | None:
        if not (self.drift and (changed := self.drift[1].changed)):
            return None
        names = pd.Index([each.name for each in changed], name="Column")
        cells = pd.DataFrame([(each.before, each.after) for each in changed], names, ["In training", "Now"])
        return Grid(cells, "Those that matter most to the model come first. Its scores may not hold for such rows.")

    def versus(self) -> list[str]:
        if (rival := self.asked.rival) is None:
            return []
        own = f"this {self.found.lead.model.kind}"
        return [versus_sentence(self.found.scores[0].outcomes, rival.outcomes, own, rival.name), rival.caution]

    # The appendix

    def picture(self) -> tuple[str, str] | None:
        """The segments' tree as SVG, and its caption."""
        if (segments := self.found.segments) is None:
            return None
        target = None if segments.n_grown_on else self.found.lead.target
        view = View(shaded_by=segments.index, target=target, fewest_rows=self.found.fewest_rows)
        grown = f"A small tree, grown on {self.kind.words.count(segments.n_grown_on)} from the columns that help"
        what = grown if segments.n_grown_on else "The model itself"
        caption = f"{what}. Its figures are of the rows that it grew on. The darker a box, the higher"
        return to_svg(segments.routed.tree, view), f"{caption} {self.kind.figure}."

    def checks(self) -> list[tuple[str, str]]:
        findings = self.found.lead.model.provenance.findings
        return [(each.text, undo_label(each)) for each in findings if not _flatters(each)]

    def voting(self) -> Grid | None:
        if (voting := self.found.voting) is None:
            return None
        judge, scores = voting.judge, voting.scores
        cells = scores.map(figure_text)
        for name in scores.columns.intersection([judge.name, "rmse"]):
            cells[name] = scores[name].map(judge.text)
        cells.insert(1, "95% interval", [" to ".join(map(judge.text, ends)) for ends in voting.intervals.to_numpy()])
        cells = cells.rename(columns={"fixed": "now right", "broken": "now wrong", "cutoff": "cut-off"})
        caption = f"Rows are counted against {judge.plainest} voting. Each p value is of one comparison alone."
        return Grid(cells.rename(str.capitalize).rename(columns=heading).rename_axis("Rule"), caption)

    def outline(self) -> list[Line]:
        """The single tree, if there is one. One of a forest's would say little."""
        tree = next((each for each in self.found.predictors if not each.model.is_forest), None)
        return list(outline(tree.model.tree, MOST_NODES, tree.target, self.found.fewest_rows)) if tree else []

    def columns(self) -> Grid:
        """The first columns, in order of importance if that was measured."""
        ranked, rows, lead = self.found.importance, self.found.parts[0], self.found.lead
        X = lead.select(rows.X).set_axis(lead.schema.names, axis=1)
        X = X[(ranked.table.index if ranked else X.columns)[:MOST_COLUMNS]]
        counts = pd.DataFrame({"Distinct": X.nunique(), "Missing": X.isna().sum()}).map("{:,}".format)
        cells = counts.assign(Kind=[kind_of(column) for _, column in X.items()])[["Kind", *counts]]
        n_columns = len(lead.schema.names)
        caption = f"The top {len(cells)} of {n_columns:,}. " * (len(cells) < n_columns) + f"Of the {rows.name} rows."
        if ranked:
            text = "{:z,.4f}".format if ranked.scale < 1e4 else "{:z,.0f}".format
            figures = (
                ranked.table.loc[cells.index]
                .map(text, na_action="ignore")
                .where(np.isfinite(ranked.table), "undefined")
            )
            cells["Importance"], cells["95% interval"] = figures["loss"], figures["low"] + " to " + figures["high"]
            cells["Shown to help"] = ranked.helps.map({True: "yes", False: "no"})
            loss = output_words(lead.target, self.found.index).loss
            caption += f" Importance is the rise in the {loss} on rows not learned from, when the column is shuffled."
        return Grid(cells.rename_axis("Column"), caption)

    def settings(self) -> list[tuple[str, str]]:
        """Each model's description, and the options that are set."""

        def listed(options: dict) -> str:
            names = sorted(name for name in options if options[name] is not None and name not in UNLISTED_OPTIONS)
            return ", ".join(f"{name}={options[name]}" for name in names)

        return [(description(each), listed(vars(each.model.options))) for each in self.found.predictors]


def _flatters(finding: Finding) -> bool:
    """Whether a check found a fault that was left as it is. That a score rests on one column is only a question."""
    return not finding.is_applied and finding.kind != "rests_on"
