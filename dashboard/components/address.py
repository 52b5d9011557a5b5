"""The browser's side of a visit: the cookie, the address of a sample's view, and a button that copies it."""

from urllib.parse import urlencode

import streamlit as st

# st.query_params would add an entry to the history at every step, and so trap the Back button.
WRITE_ADDRESS = """
export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; Secure" : ""
  const remember = () => { document.cookie = `${data.cookie}; Path=/; SameSite=Lax${secure}` }
  remember()
  // Tabs share the cookie, so each claims it as it unloads: a refresh then finds that tab's own workspace.
  window.onpagehide = remember
  history.replaceState(history.state, "", location.pathname + (data.query && "?" + data.query))
}
"""
LINK_HTML = '<div><input readonly aria-label="Link to this view"><button>Copy link</button></div>'
LINK_CSS = """
div { display: flex; width: 100%; gap: .5rem }
input, button { font: inherit; padding: .45rem .7rem; border-radius: var(--st-base-radius); white-space: nowrap }
input {
  flex: 1; min-width: 0; color: inherit;
  background: var(--st-secondary-background-color); border: 1px solid var(--st-border-color)
}
button { min-width: 6.5rem; color: white; background: var(--st-primary-color); border: none; cursor: pointer }
"""
# Only the browser knows the address that it used, which a proxy may have changed.
COPY_LINK = """
export default function ({ parentElement }) {
  const [box, button] = ["input", "button"].map(tag => parentElement.querySelector(tag))
  box.value = location.href
  box.onfocus = () => box.select()
  button.onclick = async () => {
    box.value = location.href
    box.select()
    const copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false)
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C"
  }
}
"""


def write_address(cookie: str, query: dict[str, str], page: str) -> None:
    """`page` only makes the script run again after a change of page, which clears the address's query."""
    component = st.components.v2.component("address", js=WRITE_ADDRESS)
    component(data={"cookie": cookie, "query": urlencode(query), "page": page}, width="content")


def share_link() -> None:
    st.components.v2.component("share_link", html=LINK_HTML, css=LINK_CSS, js=COPY_LINK)()
