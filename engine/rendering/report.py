"""One HTML file that tells how some models were made and how well they do. It loads nothing from anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from ..evaluation import Trial, compare_voting
from ..forests import ForestClassifier, Model
from ..metrics import ConfusionMatrix, baseline_of, wilson_interval
from ..metrics.summaries import most_confused, normalised
from ..preparation import Rows, class_balance
from ..reading import kind_of
from ..scoring.arrival import matrix_of
from ..scoring.task import positive_of, trees_of
from ..trees import ID3Classifier, Tree, category_text, cutoff_of
from ..trees.leaf_limit import limit_leaves
from ..wording import counted
from .caveats import share_text
from .findings import findings
from .folding import View
from .outline import description, outline
from .palette import class_colours
from .segments import segment_table
from .svg import to_svg

MOST_NODES = 600
MOST_CLASSES = 30
MOST_COLUMNS = 100
SMALL_TREE = 12  # leaves, unless the root alone has more branches
N_SEGMENTS = 5
LEAST_LIFT = 1.05  # any less would show as 1.0


@dataclass(frozen=True)
class Source:
    """The data behind a report. Models are scored on the last of `parts`. `seed` is that of the split, if any.

    `remarks` are about the scored rows, and open the report. `notes` are about the reading, and close it.
    """

    name: str
    target: str
    parts: Sequence[Rows]
    notes: Sequence[str]
    seed: int | None = None
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Scored:
    model: Model
    matrix: ConfusionMatrix

    @property
    def title(self) -> str:
        return f"Forest, {self.model.voting} voting" if isinstance(self.model, ForestClassifier) else "Single tree"

    @property
    def description(self) -> str:
        return description(self.model)

    @property
    def interval(self) -> tuple[float, float]:
        counts = self.matrix.counts.to_numpy()
        return wilson_interval(int(counts.trace()), int(counts.sum()))

    @property
    def cells(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The counts, and each as a share of its row, for as many classes as fit a page."""
        shown = most_confused(self.matrix, MOST_CLASSES)
        return self.matrix.counts.iloc[shown, shown], normalised(self.matrix, "row").iloc[shown, shown].fillna(0)


def report_html(source: Source, models: Sequence[Model]) -> str:
    """`models` are a tree, a forest or both, and the findings are about the first.

    Without a single tree, the forest's first is the one outlined.
    """
    rows = source.parts[-1]
    forest = next((model for model in models if isinstance(model, ForestClassifier)), None)
    tree_owner = next((model for model in models if model is not forest), models[0])
    tree, scored = trees_of(tree_owner)[0], [Scored(model, matrix_of(model, rows)) for model in models]
    lead = scored[0]
    place = positive_of(lead.model)
    positive = tree.classes.tolist()[place]
    small, caption = _small_tree(tree, source, "The forest's first tree" if tree_owner is forest else "The tree")
    segments = segment_table(small, positive, Trial(small, rows.X, rows.y))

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
        rows=rows,
        findings=findings(lead.model, lead.matrix, rows),
        positive=category_text(positive),
        picture=to_svg(small, View(shaded_by=place, cutoff=cutoff_of(tree_owner))),
        caption=caption,
        segments=segments[segments["lift"] >= LEAST_LIFT].head(N_SEGMENTS),
        baseline=baseline_of(lead.matrix),
        scored=scored,
        balance=class_balance(source.parts, scored[0].matrix.counts.index.tolist()),
        columns=_columns(source.parts[0].X, forest or tree_owner),
        forest=forest,
        voting=forest and compare_voting(forest, rows.X, rows.y),
        outline=list(outline(tree, MOST_NODES, cutoff_of(tree_owner))),
        outlines_forest=tree_owner is forest,
        colours=class_colours(len(tree.classes)),
    )


def _small_tree(tree: Tree, source: Source, name: str) -> tuple[Tree, str]:
    """A tree that fits the page, and what to call it.

    Cutting back is second best: a split with many branches does not fit, so the largest group may be left whole.
    """
    small, rows = limit_leaves(tree, max(SMALL_TREE, len(tree.children(0)))), source.parts[0]
    if small is tree:
        return tree, name
    if rows.name != "training":
        return small, f"{name}, cut back from {tree.n_leaves:,} leaves to {small.n_leaves}"
    summary = ID3Classifier(categorical_split="binary", max_leaf_nodes=SMALL_TREE).fit(rows.X, rows.y).tree_
    return summary, f"{name} has {tree.n_leaves:,} leaves, so this is a smaller one, grown on the same rows"


def ratio_text(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{value:.4f}"


def heading(name: str) -> str:
    """A metric's name as a person writes it."""
    return name.upper() if len(name) <= 3 else name.replace("_", " ").capitalize().replace("f1", "F1")


def _columns(X: pd.DataFrame, model: Model) -> pd.DataFrame:
    """The columns that matter most to a model."""
    importance = pd.Series(model.feature_importances_, X.columns).nlargest(MOST_COLUMNS)
    shown = X[importance.index]
    kinds = [kind_of(column) for _, column in shown.items()]
    return pd.DataFrame(
        {"kind": kinds, "distinct": shown.nunique(), "missing": shown.isna().sum(), "importance": importance}
    )
