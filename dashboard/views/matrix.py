"""Confusion matrix, or Errors: the picture beside its tabs, two models compared, and the trail from a mistake."""

import streamlit as st

from dashboard.components.presenting import present_button
from dashboard.matrix.layouts import LAYOUTS, show_source
from dashboard.matrix.toolbar import toolbar
from dashboard.matrix.trail import show_trail, trail_choice
from dashboard.state import current

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
sources = toolbar(workspace, bar)
if not sources:
    st.stop()
source = sources[0]
layout = LAYOUTS[source.kind]
with bar:
    trail = trail_choice(workspace, sources)

if trail.value.is_open:
    show_trail(sources[trail.value.side], trail)
elif len(sources) == 2:
    layout.comparison(sources, trail)
elif layout.presentation and workspace.shared.is_presenting.value:
    layout.presentation(source)
else:
    if layout.presentation:
        with bar:
            present_button(workspace)
    show_source(source, trail)
