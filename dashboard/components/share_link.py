"""The page's address, beside a button that copies it."""

import streamlit as st

HTML = '<div><input readonly aria-label="Link to this view"><button>Copy link</button></div>'
CSS = """
div { display: flex; width: 100%; gap: .5rem }
input, button { font: inherit; padding: .45rem .7rem; border-radius: var(--st-base-radius); white-space: nowrap }
input {
  flex: 1; min-width: 0; color: inherit;
  background: var(--st-secondary-background-color); border: 1px solid var(--st-border-color)
}
button { min-width: 6.5rem; color: white; background: var(--st-primary-color); border: none; cursor: pointer }
"""
# Only the browser knows the address that it used, which a proxy may have changed.
SCRIPT = """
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


def share_link() -> None:
    st.components.v2.component("share_link", html=HTML, css=CSS, js=SCRIPT)()
