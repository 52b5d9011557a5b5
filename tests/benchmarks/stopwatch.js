// Runs in the page. A response lasts from a click to the last change that it causes.
const QUIET_MS = 500
const main = () => document.querySelector('[data-testid="stMain"]')
const isBusy = () => document.querySelector('[data-test-script-state="running"], [data-stale="true"]')
const isWorking = () => document.querySelector('[class*="st-key-working-"]')
const sleep = ms => new Promise(wake => setTimeout(wake, ms))

// Resolves to the milliseconds that the next click takes to answer. A progress bar counts as an answer.
window.nextResponse = () => new Promise(resolve => addEventListener("pointerdown", async () => {
  const start = performance.now(), before = main().textContent
  let changed = start
  const observer = new MutationObserver(() => { changed = performance.now() })
  observer.observe(main(), { childList: true, characterData: true, subtree: true })
  const isSettled = () => performance.now() - changed > QUIET_MS && !isBusy() && main().textContent !== before
  while (!isSettled() && !isWorking()) await sleep(100)
  observer.disconnect()
  resolve(changed - start)
}, { once: true, capture: true }))

// Clicks these labels in turn, with a pause before each, and notes each response and what the page then says.
window.act = async (labels, pauses) => {
  window.acted = null
  const results = []
  for (const [place, label] of labels.entries()) {
    await sleep(pauses[place])
    while (isBusy() || isWorking()) await sleep(500)
    const control = [...document.querySelectorAll("button, a")].find(each => each.innerText.trim().endsWith(label))
    const response = nextResponse()
    dispatchEvent(new Event("pointerdown"))
    control.click()
    const ms = await response
    const errors = document.querySelectorAll('[data-testid="stAlertContentError"], [data-testid="stException"]').length
    results.push({ label, ms, errors, text: main().textContent })
  }
  window.acted = results
}
