// Runs in the page. Resolves to the milliseconds that the next click takes to show the step of this node, and to settle.
window.timeStep = node => new Promise((resolve, reject) => addEventListener("pointerdown", async click => {
  const QUIET_MS = 800, PATIENCE_MS = 30_000
  const main = document.querySelector('[data-testid="stMain"]')
  const frame = () => new Promise(wake => requestAnimationFrame(() => setTimeout(wake)))
  const viewer = [...main.querySelectorAll("div")].find(each => each.shadowRoot?.querySelector(".picture")).shadowRoot
  const isBusy = () => document.querySelector('[data-test-script-state="running"], [data-stale="true"], .step-ahead')
  const parts = () => ["h4", ".gains p", '[role="tabpanel"]'].map(part => main.querySelector(part)?.textContent)
  const before = parts()
  let changed = click.timeStamp
  const observer = new MutationObserver(() => { changed = performance.now() })
  observer.observe(main, { childList: true, characterData: true, subtree: true })

  // Two leaves in a row can have the same sentence and arithmetic, but never the same rule over the gain table.
  const isShown = () => viewer.querySelector(`.current.to-${node}`) && parts()[1] !== before[1] &&
    (parts().every((text, place) => text !== before[place]) || parts()[0].includes("is a leaf"))
  do {
    await frame()
    if (performance.now() - click.timeStamp > PATIENCE_MS) return reject(new Error(`Node ${node} was never shown`))
  } while (!isShown())
  const shown = performance.now()
  while (performance.now() - Math.max(changed, shown) < QUIET_MS || isBusy()) await frame()
  observer.disconnect()
  resolve({ shown: shown - click.timeStamp, settled: Math.max(changed, shown) - click.timeStamp })
}, { once: true, capture: true }))
