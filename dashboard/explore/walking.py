"""Where a visitor is in the whole tree: the selected node, the subtree, the depth and the row being followed."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.evaluation import Trial
from engine.preparation import Rows
from engine.rendering import MOST_DRAWN, View, baseline_sentence, cutoff_text, depth_with_room
from engine.trees import Cutoff, ID3Classifier, Tree, category_text, class_names, cutoff_of, find_stops, node_answer
from engine.wording import counted

from .. import text
from ..background import shown_tree
from ..chosen import chosen_model
from ..components.class_picker import class_picker
from ..components.tree_viewer import node_picker
from ..grow.stepper import show_node
from ..navigation import go_to
from ..state import OPENED, TREE, Choice, Workspace
from ..trees.evidence import baseline_on, held_out, trial_of
from ..trees.place import kept_node

READABLE_NODES = 25


@dataclass(frozen=True)
class TreeWalk:
    workspace: Workspace
    tree: Tree
    node: Choice[int]
    root: Choice[int]
    levels: Choice[int]
    row: Choice[int | None]  # counted from 1, as tables show them
    positive: Choice[Any]
    held_out: Rows | None
    is_opened: bool  # whether the tree came from a model file, and so without its training rows

    @classmethod
    def of(cls, workspace: Workspace, tree: Tree) -> "TreeWalk":
        nodes = range(len(tree))
        node, root = workspace.explore.node.among(nodes), workspace.explore.root.among(nodes)
        if (kept := kept_node(workspace, tree, node.value, workspace.explore.place)) != node.value:
            node.set(kept)
        if root.value not in tree.path(node.value):
            root.set(node.value if node.value in tree.path(root.value) else 0)
        readable = depth_with_room(tree, root.value, READABLE_NODES)
        levels = workspace.explore.levels.starting_at(readable).among(range(1, _most_levels(tree) + 1))
        if workspace.model_kind.value == OPENED:
            opened, no_row = chosen_model(workspace), workspace.explore.row.among(())
            return cls(workspace, tree, node, root, levels, no_row, opened.class_of_interest, opened.rows, True)
        row = workspace.explore.row.among(range(1, len(workspace.data.table.frame) + 1))
        positive = _among_classes(workspace.class_of_interest, tree)
        return cls(workspace, tree, node, root, levels, row, positive, held_out(workspace), False)

    @property
    def is_shaded(self) -> Choice:
        return self.workspace.explore.shaded.starting_at(self.workspace.project.is_for_analysis)

    @property
    def cutoff(self) -> Cutoff | None:
        """That of the model, if the tree is all of it. A forest's applies to its vote, and not to one of its trees."""
        if not self.is_opened and not self.workspace.shows_single_tree:
            return None
        model = chosen_model(self.workspace, OPENED if self.is_opened else TREE).model
        return cutoff_of(model) if isinstance(model, ID3Classifier) else None

    @property
    def trial(self) -> Trial | None:
        return trial_of(self.workspace, self.tree, self.held_out, self.cutoff) if self.held_out else None

    @property
    def stop(self) -> int | None:
        """The node at which the followed row stops."""
        row = self.row.value
        return None if row is None else int(find_stops(self.tree, self.workspace.data.table.frame.iloc[[row - 1]])[0])

    @property
    def view(self) -> View:
        shaded_by = self.tree.classes.tolist().index(self.positive.value) if self.is_shaded.value else None
        return View(
            self.root.value, self.levels.value, self.node.value, self.stop, shaded_by=shaded_by, cutoff=self.cutoff
        )


def _among_classes(choice: Choice[Any], tree: Tree) -> Choice[Any]:
    """A class that only held-out rows have is in no leaf."""
    classes = tree.classes.tolist()
    return Choice(choice.name, lambda: choice.value if choice.value in classes else classes[-1], choice.set)


def _most_levels(tree: Tree) -> int:
    return max(int(tree.depths[-1]), 1)


def size(tree: Tree) -> str:
    return f"{counted(len(tree), 'node')}, {counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]:,}"


def shading(walk: TreeWalk) -> None:
    class_picker(walk.positive, walk.tree.classes.tolist())
    st.toggle("Shade by its rate", **walk.is_shaded.bind())


def finder(walk: TreeWalk) -> None:
    """The plain ways to reach a node: from a list, by depth, or by following a row."""
    tree = walk.tree
    with st.popover("Find", icon=":material/search:"):
        node_picker(tree, walk.view, walk.node)
        with st.container(horizontal=True):
            tip = f"Deeper nodes fold away, as do all past the {MOST_DRAWN} with the most rows."
            st.number_input("Levels shown", 1, _most_levels(tree), width=140, help=tip, **walk.levels.bind())
            if not walk.is_opened:
                n_rows = len(walk.workspace.data.table.frame)
                followed = Choice(walk.row.name, walk.row.get, partial(_follow, walk.workspace)).bind()
                st.number_input("Follow a row", 1, n_rows, value=None, placeholder="Its number", width=160, **followed)


def _follow(workspace: Workspace, row: int | None) -> None:
    workspace.explore.row.set(row)
    if (stop := TreeWalk.of(workspace, shown_tree(workspace).tree_).stop) is not None:
        workspace.explore.node.set(stop)


def score(walk: TreeWalk) -> str:
    """Return, as Markdown, the tree's accuracy on held-out rows beside the commonest class's."""
    rows, trial = walk.held_out, walk.trial
    if rows is None or trial is None:
        return ""
    accuracy, baseline = trial.accuracy, baseline_on(walk.workspace, rows)
    sentence = text.markdown(baseline_sentence(accuracy, baseline))
    if baseline.is_beaten_by(accuracy):
        return f"It is right on {accuracy:.1%} of {rows.name} rows. {sentence}"
    return f":material/warning: **{sentence}**"


def caption(walk: TreeWalk) -> None:
    tree, row, stop = walk.tree, walk.row.value, walk.stop
    if row is None or stop is None:
        sentences = [f"{size(tree)}.", score(walk)]
        if cutoff := walk.cutoff:
            sentences.insert(1, text.markdown(f"It answers {cutoff_text({tree.classes[cutoff.place]: cutoff.share})}."))
        if tree.is_weighted:
            sentences.append("Classes are weighted: bars, counts and answers go by weight, and rates by rows.")
        st.caption(" ".join(sentences))
        return
    end = "reaches" if tree.is_leaf(stop) else f"has no branch for its {tree.column(stop).name} and stops at"
    says, target = class_names(tree)[node_answer(tree, stop, walk.cutoff)], walk.workspace.dataset.target
    actual = walk.workspace.data.table.frame[target].iloc[row - 1]
    actual = category_text(None if pd.isna(actual) else actual)
    st.caption(text.markdown(f"Row {row} {end} node {stop}, which says {says}. Its {target} is {actual}."))


def node_actions(walk: TreeWalk) -> None:
    node, root = walk.node.value, walk.root.value
    with st.container(horizontal=True):
        if st.button("Work through this node", icon=":material/function:", type="tertiary"):
            show_node(walk.workspace, node)
            go_to("grow")
        if node != root and not walk.tree.is_leaf(node):
            st.button(
                "Open as subtree", icon=":material/zoom_in_map:", type="tertiary", on_click=walk.root.set, args=(node,)
            )
        if root:
            st.button("Whole tree", icon=":material/zoom_out_map:", type="tertiary", on_click=walk.root.set, args=(0,))
