"""A model in words: a sentence about it, and a tree as an indented list or for a notebook."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..display import as_html
from ..models import FittedModel, Predictor, shuffled_trees
from ..targets import Target
from ..trees.tree import Tree
from ..voting import SMOOTHED
from ..wording import counted, printable, quoted
from .cutoffs import cutoff_text
from .folding import View, fold
from .phrases import answer_text
from .rules import merged
from .svg import SMALL, to_svg
from .tree_words import tree_words


@dataclass(frozen=True)
class Line:
    depth: int
    condition: str
    prediction: str
    n_rows: int
    part: str  # what the prediction is of those rows, such as `64%` or `mean`
    n_children: int  # those that the outline shows
    n_hidden: int  # nodes below this one that it does not show


def outline(tree: Tree, most: int | None = None, target: Target | None = None, fewest_rows: int = 0) -> Iterator[Line]:
    """Depth first. If there are more than `most` nodes, those with the most rows are opened."""
    folding = fold(tree, View(most=most, fewest_rows=fewest_rows))
    for node in sorted(folding.children, key=tree.preorder.__getitem__):
        yield Line(
            depth=int(tree.depths[node]),
            condition=merged([tree.branch_into(node)])[0] if node else "All rows",
            prediction=answer_text(tree, node, target),
            n_rows=int(tree.n_rows[node]),
            part=tree_words(tree).part(node, target),
            n_children=len(folding.children[node]),
            n_hidden=folding.hidden.get(node, 0),
        )


def outline_text(tree: Tree, target: Target | None = None) -> str:
    def text(line: Line) -> str:
        rows = counted(line.n_rows, "row")
        ending = f" ({rows})" if line.n_children else f": {line.prediction} ({line.part} of {rows})"
        return printable(f"{'|  ' * line.depth}{line.condition}{ending}")

    return "\n".join(map(text, outline(tree, target=target)))


def description(predictor: Predictor) -> str:
    """Such as `A tree of 8 nodes and 5 leaves that predicts “Play” (2 classes) from 4 columns.`"""
    model, target, tree = predictor.model, predictor.target, predictor.model.tree
    if model.is_forest:
        corrected = " and a correction" if len(model.trees) > len(model.members) else ""
        kind = f"A forest of {counted(len(model.members), 'tree')}, with {predictor.voting} voting{corrected},"
    else:
        size = f"{counted(len(tree), 'node')} and {counted(tree.n_leaves, 'leaf', 'leaves')}"
        kind = f"A hand-edited tree of {size}" if tree.growth.overrides else f"A tree of {size}"
    predicts = f"{quoted(target.name)} ({target.summary})" if target.name else target.summary
    sentence = f"{kind} that predicts {predicts} from {counted(len(model.schema.columns), 'column')}."
    if cutoff := cutoff_text(target):
        sentence += f" It answers {cutoff}."
    if model.imported_from:
        sentence += f" It is scikit-learn's {model.imported_from}."
    if predictor.voting == SMOOTHED.name and not model.forest.smoothing.was_chosen:
        sentence += " Its file holds no smoothing, so it uses 0, which is soft voting."
    return f"{sentence} {shuffling_sentence(model)}".strip()


def tree_html(predictor: Predictor) -> str:
    """Return a tree for a notebook, folded if it is large. It is an image, which shows even in an untrusted one."""
    tree, words = predictor.model.tree, description(predictor)
    picture = b64encode(to_svg(tree, replace(SMALL, target=predictor.target)).encode()).decode()
    if (n_drawn := len(fold(tree, SMALL).children)) < len(tree):
        words += f" The {n_drawn} nodes with the most rows are drawn; to_dot() has them all."
    return as_html(words) + f'<img alt="The decision tree" src="data:image/svg+xml;base64,{picture}">'


def shuffling_sentence(model: FittedModel) -> str:
    """For a forest that was spoilt on purpose, a warning. For any other model, nothing."""
    n_shuffled = int(shuffled_trees(model).sum())
    return f"As an experiment, {n_shuffled:,} of its trees learned from shuffled labels." if n_shuffled else ""
