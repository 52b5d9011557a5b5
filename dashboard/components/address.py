"""Keeps the browser's side of a visit: the workspace's id in a cookie, and a sample's view in the address."""

from urllib.parse import urlencode

import streamlit as st

# st.query_params would add an entry to the history at every step, and so trap the Back button.
SCRIPT = """
export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; Secure" : ""
  const remember = () => { document.cookie = `${data.cookie}; Path=/; SameSite=Lax${secure}` }
  remember()
  // Tabs share the cookie, so each claims it as it unloads: a refresh then finds that tab's own workspace.
  window.onpagehide = remember
  history.replaceState(history.state, "", location.pathname + (data.query && "?" + data.query))
}
"""


def write_address(cookie: str, query: dict[str, str], page: str) -> None:
    """`page` only makes the script run again after a change of page, which clears the address's query."""
    component = st.components.v2.component("address", js=SCRIPT)
    component(data={"cookie": cookie, "query": urlencode(query), "page": page}, width="content")
