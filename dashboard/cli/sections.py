"""What `glasswood evaluate` prints, a section at a time: as lines for a person, and as figures for JSON."""

import math
from typing import Any, NamedTuple

import pandas as pd

from engine.evaluation import Breakdown, ClassScore, NumberScore, Outcomes, VotingComparison, WeakSpots
from engine.metrics import Costs, ranked_confusions, saving
from engine.models import Predictor
from engine.rendering import (
    NOT_PROMISED,
    Words,
    breakdown_texts,
    costs_text,
    coverage_sentence,
    error_sentence,
    gap_sentence,
    heading,
    measure_texts,
    ratio_text,
    saving_sentence,
    versus_sentence,
    weak_spot_sentences,
    weak_spot_table,
)
from engine.wording import category_text, quoted

from .terminal import table_lines

MOST_CLASSES = 30
MOST_CONFUSIONS = 20
RATIOS: dict[str, Any] = {"float_format": ratio_text, "na_rep": ratio_text(math.nan)}


class Section(NamedTuple):
    lines: list[str]
    figures: dict[str, Any]


def class_section(score: ClassScore) -> Section:
    matrix, counts, ranking = score.matrix, score.matrix.counts, pd.Series(score.ranking.figures()).rename(heading)
    if len(counts) <= MOST_CLASSES:
        mistakes = table_lines(counts)
    else:
        mistakes = table_lines(ranked_confusions(matrix).head(MOST_CONFUSIONS), index=False, **RATIOS)
    lines = [
        *table_lines(matrix.overall().rename(heading), **RATIOS),
        "",
        f"Ranking {quoted(category_text(score.positive))}:",
        *table_lines(ranking, **RATIOS),
        "",
        *mistakes,
        "",
        *table_lines(matrix.per_class().rename_axis(None), **RATIOS),
    ]
    figures = {
        **matrix.overall().to_dict(),
        "baseline_accuracy": score.baseline.accuracy,
        "positive": score.positive,
        **score.ranking.figures(),
        "classes": counts.index.tolist(),
        "confusion_matrix": counts.to_numpy().tolist(),
        "per_class": matrix.per_class().reset_index().to_dict("records"),
    }
    return Section(lines, figures)


def costs_section(score: ClassScore, positive: int, costs: Costs) -> Section:
    result = saving(score.matrix, positive, costs)
    return Section([f"The cut-off is {costs_text(costs)}. {saving_sentence(result)}"], {"costs": vars(result)})


def number_section(score: NumberScore, predictor: Predictor) -> Section:
    found, quantity = score.residuals, score.quantity
    lines = [error_sentence(found, quantity), *([coverage_sentence(found, quantity)] if found.has_ranges else [])]
    is_promised = found.has_ranges and predictor.model.split.kind != "time"
    lines += [NOT_PROMISED] if found.has_ranges and not is_promised else []
    figures: dict[str, Any] = {}
    for name, value, low, high in found.intervals().itertuples():
        figures |= {name: value, f"{name}_low": low, f"{name}_high": high}
    figures |= {"promised_coverage": quantity.coverage if is_promised else None, "mean_width": found.width}
    figures |= {"mean": found.mean, "baseline_mae": found.baseline.mae, "baseline_rmse": found.baseline.rmse}
    return Section([*lines, "", *table_lines(measure_texts(score.outcomes, found))], figures)


def voting_section(comparison: VotingComparison) -> Section:
    lines = [*table_lines(comparison.scores.rename_axis(None), **RATIOS), "", comparison.verdict]
    return Section(lines, {"voting": comparison.scores.to_dict("index")})


def groups_section(found: Breakdown, words: Words) -> Section:
    """A terminal is narrow and long, so each group has a block of lines."""
    verdict, texts = gap_sentence(found, words.rows), breakdown_texts(found)
    about = "" if found.outcomes.quantity else f" for {quoted(category_text(found.outcomes.positive))}"
    lines = [f"By {found.groups.column}{about}, with 95% intervals:"]
    width = max(map(len, texts.columns))
    for group, cells in texts.iterrows():
        lines += [f"  {group}", *(f"    {measure:<{width}}  {cell}" for measure, cell in cells.items())]
    groups = found.table.rename_axis("group").reset_index().to_dict("records")
    return Section([*lines, verdict], {"by": {"column": found.groups.column, "verdict": verdict, "groups": groups}})


def weak_spots_section(found: WeakSpots, words: Words) -> Section:
    lines = weak_spot_sentences(found, words.rows)
    figures = {"weak_spots": weak_spot_table(found).drop(columns="miss").to_dict("records")}
    return Section(lines if found.table.empty else ["Weak spots:", *(f"  {line}" for line in lines)], figures)


def versus_section(own: Outcomes, rival: Outcomes, names: tuple[str, str], caution: str) -> Section:
    test, verdict = rival.against(own), versus_sentence(own, rival, *names)
    figures = {"model": names[1], **rival.figures(), "better": test.fixed, "worse": test.broken}
    figures |= {"p_value": test.p_value, "verdict": verdict, "caution": caution}
    return Section([verdict], {"versus": figures})
