const BUTTONS = { Escape: "leave-presenting", ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous" }

export default function () {
  const press = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest('input:not([type="range"])')) return
    const button = !document.querySelector('[role="dialog"]') && document.querySelector(`.st-key-${BUTTONS[event.key]} button`)
    if (!button) return
    event.preventDefault()
    button.click()
  }
  window.presenting?.abort()
  const listening = (window.presenting = new AbortController())
  document.addEventListener("keydown", press, { signal: listening.signal, capture: true })
  return () => listening.abort()
}
