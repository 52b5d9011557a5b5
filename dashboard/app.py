"""The router: top navigation, and the frame around the chosen page."""

import streamlit as st

from dashboard.frame import frame
from dashboard.navigation import PAGES, page

chosen = st.navigation([page(name) for name in PAGES], position="top")
st.set_page_config(page_title=f"{chosen.title} · Glasswood", page_icon="🌳", layout="wide")

with frame(chosen.title):
    chosen.run()
