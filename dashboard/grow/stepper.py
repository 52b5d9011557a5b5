"""The controls that move from node to node. Step 1 opens the root, and the rest follow breadth first."""

from collections.abc import Iterator
from itertools import count
from typing import Literal

import numpy as np
import streamlit as st

from engine.trees import Tree

from ..state import Choice, Workspace

SECONDS_A_STEP = 2.0


def step_choice(ws: Workspace, tree: Tree) -> Choice[int]:
    return ws.grow.step.among(range(1, len(tree) + 1))


def show_node(ws: Workspace, node: int) -> None:
    """Go to the step at which a node is opened."""
    ws.grow.step.set(node + 1)


def step_controls(ws: Workspace, tree: Tree, step: Choice[int], paused: bool) -> None:
    """While `paused`, Play waits at this step."""
    playing, now, last = ws.grow.is_playing, step.value, len(tree)
    if now == last:
        playing.set(False)

    def go_to(target: int) -> None:
        playing.set(False)
        step.set(target)

    def play() -> None:
        playing.set(not playing.value)
        if now == last:
            step.set(1)

    def jump(label: str, icon: str, target: int, kind: Literal["primary", "secondary"] = "secondary") -> None:
        st.button(label, on_click=go_to, args=(target,), icon=f":material/{icon}:", disabled=target == now, type=kind)

    with st.container(horizontal=True, gap="xsmall", width="content"):
        jump("First", "first_page", 1)
        jump("Back", "chevron_left", max(now - 1, 1))
        jump("Next", "chevron_right", min(now + 1, last), "primary")
        label, icon = ("Pause", ":material/pause:") if playing.value else ("Play", ":material/play_arrow:")
        st.button(label, key="play", icon=icon, on_click=play, disabled=last == 1, width=88)
        jump("Last", "last_page", last)

    slider = Choice(step.name, step.get, go_to)
    words = f"Step %,d of {last:,}"
    st.slider("Step", 1, max(last, 2), format=words, disabled=last == 1, label_visibility="collapsed", **slider.bind())

    depth = int(tree.depths[now - 1])
    with st.container(horizontal=True, gap="xsmall", width="content"):
        jump("Level up", "keyboard_double_arrow_up", _first_at(tree, max(depth - 1, 0)))
        jump("Level down", "keyboard_double_arrow_down", _first_at(tree, depth + 1) if depth < tree.depths[-1] else now)
        if playing.value and not paused:
            _tick(step, count())


def _first_at(tree: Tree, depth: int) -> int:
    return int(np.searchsorted(tree.depths, depth)) + 1


@st.fragment(run_every=SECONDS_A_STEP)
def _tick(step: Choice[int], runs: Iterator[int]) -> None:
    """Its first run is part of the page's own. Only the timer's runs move on."""
    if next(runs):
        step.set(step.value + 1)
        st.rerun()
