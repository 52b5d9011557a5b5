"""The view of the whole tree: the selected node, the subtree, the depth and the row being followed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.evaluation import RoutedRows
from engine.preparation import Rows
from engine.rendering import MOST_DRAWN, View, answer_text, cutoff_text, depth_with_room, error_sentence, tree_words
from engine.targets import Target
from engine.trees import Tree, find_stops
from engine.wording import counted

from .. import text
from ..background import shown_tree
from ..components.tree_viewer import node_picker
from ..components.widgets import class_picker
from ..navigation import go_to
from ..selected_model import SelectedModel, selected_model
from ..state import Choice, ModelKind, Workspace
from ..trees.explainers import evaluation_of, held_out
from ..trees.node_rows import actual_text
from ..trees.position import kept_node, show_node

READABLE_NODES = 25


@dataclass(frozen=True)
class TreeView:
    workspace: Workspace
    tree: Tree
    node: Choice[int]
    root: Choice[int]
    levels: Choice[int]
    row: Choice[int | None]  # counted from 1, as tables show them
    held_out: Rows | None

    @classmethod
    def of(cls, workspace: Workspace, tree: Tree) -> "TreeView":
        nodes = range(len(tree))
        node, root = workspace.explore.node.among(nodes), workspace.explore.root.among(nodes)
        if (kept := kept_node(workspace, tree, node.value, workspace.explore.node_path)) != node.value:
            node.set(kept)
        if root.value not in tree.path(node.value):
            root.set(node.value if node.value in tree.path(root.value) else 0)
        readable = depth_with_room(tree, root.value, READABLE_NODES)
        levels = workspace.explore.levels.starting_at(readable).among(range(1, _most_levels(tree) + 1))
        has_table = workspace.training_rows is not None
        row = workspace.explore.row.among(range(1, len(workspace.data.table.frame) + 1) if has_table else ())
        rows = held_out(workspace) if has_table else selected_model(workspace).rows
        return cls(workspace, tree, node, root, levels, row, rows)

    @property
    def positive(self) -> Choice[Any]:
        return _among_classes(self.workspace.controls_of(self.workspace.model_kind.value).class_of_interest, self.tree)

    @property
    def is_shaded(self) -> Choice:
        return self.workspace.explore.shaded.starting_at(self.workspace.project.is_for_analysis)

    @property
    def target(self) -> Target | None:
        """The model's target, if the tree is all of it and has a cut-off. A forest's applies to its vote."""
        workspace = self.workspace
        if workspace.training_rows and not workspace.shows_single_tree:
            return None
        model = selected_model(workspace, ModelKind.TREE if workspace.shows_single_tree else None).model
        return None if model.is_forest or not cutoff_text(model.target) else model.target

    @property
    def single_tree(self) -> SelectedModel | None:
        return selected_model(self.workspace, ModelKind.TREE) if self.workspace.shows_single_tree else None

    @property
    def is_cross_validated(self) -> bool:
        workspace = self.workspace
        return self.held_out is None and workspace.shows_single_tree and workspace.project.is_for_analysis

    @property
    def only_ranks(self) -> bool:
        selected = self.single_tree
        return bool(selected and self.held_out and selected.only_ranks(self.held_out))

    @property
    def evaluation(self) -> RoutedRows | None:
        return evaluation_of(self.workspace, self.tree, self.held_out, self.target) if self.held_out else None

    @property
    def stop(self) -> int | None:
        """The node at which the followed row stops."""
        row = self.row.value
        return None if row is None else int(find_stops(self.tree, self.workspace.data.table.frame.iloc[[row - 1]])[0])

    @property
    def view(self) -> View:
        shaded_by = KINDS[self.tree.target.kind].shaded_by(self)
        return View(
            self.root.value, self.levels.value, self.node.value, self.stop, shaded_by=shaded_by, target=self.target
        )


def _among_classes(choice: Choice[Any], tree: Tree) -> Choice[Any]:
    """A class that only held-out rows have is in no leaf."""
    classes = tree.classes.labels.tolist()
    return Choice(choice.name, lambda: choice.value if choice.value in classes else classes[-1], choice.set)


def _most_levels(tree: Tree) -> int:
    return max(int(tree.depths[-1]), 1)


def size(tree: Tree) -> str:
    return f"{counted(len(tree), 'node')}, {counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]:,}"


def class_controls(explored: TreeView, settings: DeltaGenerator) -> None:
    KINDS[explored.tree.target.kind].controls(explored, settings)


def _class_controls(explored: TreeView, settings: DeltaGenerator) -> None:
    class_picker(explored.positive, explored.tree.classes.labels.tolist())
    settings.toggle("Shade by the class's rate", **explored.is_shaded.bind())


def _shaded_class(explored: TreeView) -> int | None:
    return explored.tree.classes.index(explored.positive.value) if explored.is_shaded.value else None


def finder(explored: TreeView) -> None:
    """The plain ways to reach a node: from a list, by depth, or by following a row."""
    tree = explored.tree
    with st.popover("Find", icon=":material/search:"):
        node_picker(tree, explored.view, explored.node)
        with st.container(horizontal=True):
            tip = f"Deeper nodes fold away, as do all past the {MOST_DRAWN} with the most rows."
            st.number_input("Levels shown", 1, _most_levels(tree), width=140, help=tip, **explored.levels.bind())
            if explored.workspace.training_rows:
                n_rows = len(explored.workspace.data.table.frame)
                followed = Choice(explored.row.name, explored.row.get, partial(_follow, explored.workspace)).bind()
                st.number_input("Follow a row", 1, n_rows, value=None, placeholder="Its number", width=160, **followed)


def _follow(workspace: Workspace, row: int | None) -> None:
    workspace.explore.row.set(row)
    if (stop := TreeView.of(workspace, shown_tree(workspace).tree).stop) is not None:
        workspace.explore.node.set(stop)


def score(explored: TreeView) -> str:
    """Return, as Markdown, the tree's accuracy or error on held-out rows, beside that of one constant answer."""
    rows, evaluation = explored.held_out, explored.evaluation
    if rows is None or evaluation is None:
        return ""
    return KINDS[explored.tree.target.kind].score(explored, evaluation, f"{rows.name} {explored.workspace.words.rows}")


def _error(explored: TreeView, evaluation: RoutedRows, which: str) -> str:
    sentence = error_sentence(evaluation.residuals, explored.tree.quantity)
    return text.markdown(f"On {which}: {sentence[0].lower()}{sentence[1:]}")


def _accuracy(explored: TreeView, evaluation: RoutedRows, which: str) -> str:
    sentence = text.markdown(tree_words(evaluation.tree).baseline_note(evaluation))
    if evaluation.beats_baseline or explored.only_ranks:
        return f"It is right on {evaluation.score:.1%} of {text.markdown(which)}. {sentence}"
    return f":material/warning: **{sentence}**"


class _Kind(NamedTuple):
    controls: Callable[[TreeView, DeltaGenerator], None]
    shaded_by: Callable[[TreeView], int | None]  # the index of an output
    score: Callable[[TreeView, RoutedRows, str], str]


# A number's nodes are always shaded by their mean, and need no control.
KINDS = {
    "classes": _Kind(_class_controls, _shaded_class, _accuracy),
    "number": _Kind(lambda *_: None, lambda _: 0, _error),
}


def caption(explored: TreeView) -> None:
    tree, row, stop = explored.tree, explored.row.value, explored.stop
    if row is None or stop is None:
        sentences = [f"{size(tree)}.", score(explored)]
        if explored.target:
            sentences.insert(1, text.markdown(f"It answers {cutoff_text(explored.target)}."))
        if tree.is_weighted:
            sentences.append("Classes are weighted: bars, counts and answers go by weight, and rates by rows.")
        st.caption(" ".join(sentences))
        return
    end = "reaches" if tree.is_leaf(stop) else f"has no branch for its {tree.column(stop).name} and stops at"
    says, target = answer_text(tree, stop, explored.target), explored.workspace.dataset.target
    actual = actual_text(tree.target, explored.workspace.data.table.frame[target].iloc[row - 1])
    st.caption(text.markdown(f"Row {row} {end} node {stop}, which says {says}. Its {target} is {actual}."))


def node_actions(explored: TreeView) -> None:
    node, root = explored.node.value, explored.root.value
    with st.container(horizontal=True):
        if st.button("Work through this node", icon=":material/function:", type="tertiary"):
            show_node(explored.workspace, node)
            go_to("grow")
        if node != root and not explored.tree.is_leaf(node):
            st.button(
                "Open as subtree",
                icon=":material/zoom_in_map:",
                type="tertiary",
                on_click=explored.root.set,
                args=(node,),
            )
        if root:
            st.button(
                "Whole tree", icon=":material/zoom_out_map:", type="tertiary", on_click=explored.root.set, args=(0,)
            )
