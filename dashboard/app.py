"""The router: top navigation, and the frame around the chosen page."""

from pathlib import Path

import streamlit as st

from dashboard.frame import frame
from dashboard.navigation import PAGES, page
from dashboard.state import current

# The icon must come before the navigation, which would otherwise fetch the page's own from Google for the tab.
st.set_page_config(page_icon="🌳", layout="wide")
st.logo(Path(__file__).with_name("logo.svg"))
words = current().words
pages = {name: page(name, words) for name in PAGES}
chosen = st.navigation(list(pages.values()), position="top")
st.set_page_config(page_title=f"{chosen.title} · Glasswood")

with frame(next(name for name in pages if pages[name] is chosen)):
    chosen.run()
if current().words.errors_page != words.errors_page:  # the page has changed the kind of target
    st.rerun()
