// Keeps an entry in the browser's history for each step of a trail, and reports the step that Back or Forward leads to.
export default function ({ data, setTriggerValue }) {
  const { steps } = data
  const top = steps.length - 1
  const page = location.pathname
  const isNewDocument = !window.trailHistory
  const trail = (window.trailHistory ??= {})
  const entry = (depth) => ({ ...history.state, trail: { depth, step: steps[depth] } })

  const match = () => {
    const depth = history.state?.trail?.depth ?? 0
    if (depth > top) {
      trail.isRewinding = true
      history.go(top - depth)
      return
    }
    history.replaceState(entry(depth), "")
    for (let next = depth + 1; next <= top; next++) history.pushState(entry(next), "")
  }

  // An entry's address has the settings of its own time, so the present one is put back.
  let address = location.href
  const noteAddress = setInterval(() => (address = location.href), 100)
  const moved = (event) => {
    const reached = event.state?.trail
    if (!reached || location.pathname !== page) return
    history.replaceState(history.state, "", address)
    if (trail.isRewinding) {
      trail.isRewinding = false
      match()
    } else {
      setTriggerValue("step", steps[reached.depth] ?? reached.step)
    }
  }

  trail.stop?.()
  window.addEventListener("popstate", moved)
  trail.stop = () => {
    clearInterval(noteAddress)
    window.removeEventListener("popstate", moved)
  }
  // After a reload, Back may have been pressed before anything was listening.
  const reached = history.state?.trail?.depth
  if (isNewDocument && reached < top) setTriggerValue("step", steps[reached])
  else if (!trail.isRewinding) match()
  return trail.stop // this run's own, since it may be called after the next has begun
}
