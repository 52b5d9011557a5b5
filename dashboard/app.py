"""The router: top navigation, and the frame around the chosen page."""

from pathlib import Path

import streamlit as st

from dashboard.frame import frame
from dashboard.navigation import PAGES, page

# The icon must come before the navigation, which would otherwise fetch the page's own from Google for the tab.
st.set_page_config(page_icon="🌳", layout="wide")
st.logo(Path(__file__).with_name("logo.svg"))
chosen = st.navigation([page(name) for name in PAGES], position="top")
st.set_page_config(page_title=f"{chosen.title} · Glasswood")

with frame(chosen.title):
    chosen.run()
