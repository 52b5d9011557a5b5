"""A model in words: a sentence about it, and a tree as an indented list."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..explaining.segments import class_rates
from ..forests import ForestClassifier, Model, shuffled_trees
from ..scoring.task import task_of, trees_of
from ..trees.decision import Cutoff, node_answers
from ..trees.tree import Tree, class_names
from ..voting import SMOOTHED
from ..wording import counted, quoted
from .caveats import cutoff_text, share_text
from .folding import View, fold
from .rules import merged


@dataclass(frozen=True)
class Line:
    depth: int
    condition: str
    place: int  # of the node's prediction among the classes
    prediction: str
    n_rows: int
    share: float  # of its rows, whatever the classes weigh
    n_children: int  # those that the outline shows
    n_hidden: int  # nodes below this one that it has no room for


def outline(tree: Tree, most: int | None = None, cutoff: Cutoff | None = None) -> Iterator[Line]:
    """Depth first. If there are more than `most` nodes, those with the most rows are opened."""
    folding, names, places = fold(tree, View(most=most)), class_names(tree), node_answers(tree, cutoff)[0]
    for node in sorted(folding.children, key=tree.preorder.__getitem__):
        place = int(places[node])
        yield Line(
            depth=int(tree.depths[node]),
            condition=merged([tree.branch_into(node)])[0] if node else "All rows",
            place=place,
            prediction=names[place],
            n_rows=int(tree.n_rows[node]),
            share=float(class_rates(tree, node)[place]),
            n_children=len(folding.children[node]),
            n_hidden=folding.hidden.get(node, 0),
        )


def outline_text(tree: Tree, cutoff: Cutoff | None = None) -> str:
    def text(line: Line) -> str:
        rows = counted(line.n_rows, "row")
        ending = f" ({rows})" if line.n_children else f": {line.prediction} ({share_text(line.share)} of {rows})"
        return f"{'|  ' * line.depth}{line.condition}{ending}"

    return "\n".join(map(text, outline(tree, cutoff=cutoff)))


def description(model: Model) -> str:
    """Such as `A tree of 8 nodes and 5 leaves that predicts “Play” (2 classes) from 4 columns.`"""
    trees, target = trees_of(model), task_of(model).target
    if isinstance(model, ForestClassifier):
        kind = f"A forest of {counted(len(trees), 'tree')}, with {model.voting} voting,"
    else:
        size = f"{counted(len(trees[0]), 'node')} and {counted(trees[0].n_leaves, 'leaf', 'leaves')}"
        kind = f"A hand-edited tree of {size}" if trees[0].growth.overrides else f"A tree of {size}"
    classes = counted(len(model.classes_), "class", "classes")
    predicts = f"{quoted(target)} ({classes})" if target else classes
    sentence = f"{kind} that predicts {predicts} from {counted(model.n_features_in_, 'column')}."
    if model.cutoff:
        sentence += f" It answers {cutoff_text(model.cutoff)}."
    is_smoothed = isinstance(model, ForestClassifier) and model.voting == SMOOTHED.name
    if is_smoothed and not model.out_of_bag_.smoothing.was_chosen:
        sentence += " Its file holds no smoothing, so it uses 0, which is soft voting."
    return f"{sentence} {shuffling_sentence(model)}".strip()


def shuffling_sentence(model: Model) -> str:
    """For a forest that was spoilt on purpose, a warning. For any other model, nothing."""
    n_shuffled = int(shuffled_trees(model).sum()) if isinstance(model, ForestClassifier) else 0
    return f"As an experiment, {n_shuffled:,} of its trees learned from shuffled labels." if n_shuffled else ""
