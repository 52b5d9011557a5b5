// Steps in the browser. The server sends the nearby steps ready-made, as HTML for each `data-slot` on the page, so a
// click waits for nothing. The server is told afterwards; it sends the steps ahead and redraws its own panels.
const PLAY_MS = 2000, TELL_AFTER_MS = 120, GIVE_UP_MS = 3000, LOW_STOCK = 4, MOST_KEPT = 60, SMALL_TREE = 15
const TYPE_SCALES = [1, 0.9, 0.8, 0.72]
const KEYS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 }
const TYPING = 'textarea, select, [contenteditable="true"], [role="listbox"], [role="dialog"], .stDataFrame, ' +
  'input:not([type="checkbox"], [type="radio"], [type="range"])'
const USES_ARROWS = 'input, [role="tab"], [role="radio"], [role="slider"], [tabindex="0"][role="group"]'
const SHOWS_STEP = '[data-slot], [class*="st-key-follows-step"]', HEADER_HEIGHT = 60

const clamp = (value, low, high) => Math.min(Math.max(value, low), high)
const setText = (element, text) => element.textContent !== text && (element.textContent = text)

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect()
  return bottom > HEADER_HEIGHT && top < innerHeight
}

function shrinkToFit(box) {
  for (const scale of TYPE_SCALES) {
    box.style.setProperty("--fit", scale)
    if (box.scrollHeight <= box.clientHeight) return
  }
}

class Stepper {
  steps = new Map() // by node
  node = 0
  sent = null // the last message to the server, until it is answered
  hasTabbed = false // whether the focus got where it is by the keyboard

  constructor(root) {
    this.root = root
    this.slider = root.querySelector("input")
    this.playButton = root.querySelector(".play")
    this.page = root.closest('[data-testid="stMain"]')
    this.listening = new AbortController()
    this.listen(this.listening.signal)
    // Slots come and go with the tabs.
    this.watcher = new MutationObserver(() => this.data && this.fill())
    this.watcher.observe(this.page, { childList: true, subtree: true })
  }

  stop() {
    this.listening.abort()
    this.watcher.disconnect()
    clearTimeout(this.telling)
    clearInterval(this.playing)
  }

  update(data, setStateValue) {
    const isNewTree = data.scene !== this.data?.scene, hasMoved = this.node !== (this.sent ?? this.data)?.node
    if (isNewTree || data.edition !== this.data.edition) this.steps.clear()
    if (isNewTree) this.play(false)
    Object.assign(this, { data, setStateValue })
    for (const step of data.steps) this.steps.set(step.node, step)
    if (isNewTree || !this.sent || data.answers === this.sent.id) {
      this.sent = null
      if (isNewTree || !hasMoved) this.node = data.node
    }
    for (const node of this.steps.keys()) if (Math.abs(node - this.node) > MOST_KEPT) this.steps.delete(node)
    this.show()
  }

  // Moving

  get targets() {
    const { levels, size } = this.data, depth = levels.findLastIndex((first) => first <= this.node)
    return {
      first: 0, back: Math.max(this.node - 1, 0), next: Math.min(this.node + 1, size - 1), last: size - 1,
      up: levels[Math.max(depth - 1, 0)], down: levels[depth + 1] ?? this.node,
    }
  }

  goTo(node) {
    this.node = clamp(node, 0, this.data.size - 1)
    if (this.node === this.data.size - 1) this.play(false)
    this.show()
  }

  jump(node) {
    this.play(false)
    this.goTo(node)
  }

  // Play waits at a step that asks for a guess.
  play(isOn) {
    clearInterval(this.playing)
    const advance = () => this.steps.get(this.node)?.isOpen && this.goTo(this.node + 1)
    this.playing = isOn ? setInterval(advance, PLAY_MS) : null
    this.playButton.ariaLabel = isOn ? "Pause" : "Play"
    setText(this.playButton.querySelector("span"), this.playButton.ariaLabel)
    setText(this.playButton.querySelector("i"), isOn ? "pause" : "play_arrow")
  }

  // Showing

  show() {
    const { size } = this.data, { targets } = this
    const words = `Step ${(this.node + 1).toLocaleString("en")} of ${size.toLocaleString("en")}`
    setText(this.root.querySelector("output"), words)
    Object.assign(this.slider, { max: size, value: this.node + 1, ariaValueText: words, disabled: size === 1 })
    for (const button of this.root.querySelectorAll("[data-move]")) button.disabled = targets[button.dataset.move] === this.node
    this.playButton.disabled = size === 1
    this.page.classList.toggle("step-unknown", !this.steps.has(this.node))
    this.page.classList.toggle("step-ahead", this.node !== this.data.node)
    this.root.classList.toggle("small", size <= SMALL_TREE)
    this.fill()
    this.tellSoon()
  }

  fill() {
    if (!this.root.isConnected) return this.stop()
    const step = this.steps.get(this.node)
    if (!step) return
    const outdated = [...this.page.querySelectorAll("[data-slot]")].filter((slot) => slot.html !== step.slots[slot.dataset.slot])
    for (const slot of outdated) {
      const hadFocus = this.hasTabbed && slot.contains(document.activeElement)
      slot.innerHTML = slot.html = step.slots[slot.dataset.slot]
      if (hadFocus) (slot.querySelector('[aria-pressed="true"]') ?? slot.querySelector("select, button, [tabindex]"))?.focus()
    }
    if (outdated.length) this.page.querySelectorAll("[data-fit]").forEach(shrinkToFit)
    const picture = this.page.querySelector(`.${this.data.picture}`)
    const state = JSON.stringify({ scene: this.data.scene, node: this.node, opened: this.node + step.isOpen })
    if (picture && picture.dataset.step !== state) picture.dataset.step = state
  }

  // Telling the server. One message is under way at a time, and a run of clicks makes few, unless steps run low.

  tellSoon() {
    clearTimeout(this.telling)
    if (!this.sent && this.node === this.data.node && this.steps.has(this.node)) return
    const ahead = Math.min(this.node + LOW_STOCK, this.data.size - 1)
    const pause = this.steps.has(this.node) && this.steps.has(ahead) ? TELL_AFTER_MS : 0
    if (!this.sent) this.telling = setTimeout(() => this.tell(), pause)
    else if (this.sent.node !== this.node) this.telling = setTimeout(() => this.tell(), this.sent.id + GIVE_UP_MS - Date.now())
  }

  // `pick` is a guess or a column to work through. It changes its step, which the server must then send again.
  tell(pick = null) {
    const { scene, edition } = this.data, id = Math.max(Date.now(), (this.sent?.id ?? 0) + 1)
    const held = [...this.steps.keys()].filter((node) => node !== this.node)
    this.sent = { id, scene, edition, node: this.node, held, picks: [...(this.sent?.picks ?? []), ...(pick ? [pick] : [])] }
    this.setStateValue("message", this.sent)
  }

  // The visitor's side

  listen(signal) {
    const on = (target, type, handle) => target.addEventListener(type, handle, { signal, capture: true })
    const pick = ({ dataset, value }) => this.tell({ kind: dataset.pick, node: Number(dataset.node), value })
    on(this.root, "click", ({ target }) => {
      const button = target.closest("button")
      if (button?.dataset.move) return this.jump(this.targets[button.dataset.move])
      if (button !== this.playButton) return
      if (this.node === this.data.size - 1) this.goTo(0)
      this.play(!this.playing)
    })
    on(this.slider, "input", () => this.jump(this.slider.valueAsNumber - 1))
    on(this.page, "pick-node", (event) => this.jump(event.detail))
    on(this.page, "click", ({ target }) => target.matches("button[data-pick]") && pick(target))
    on(this.page, "change", ({ target }) => target.matches("select[data-pick]") && pick(target))
    on(document, "pointerdown", () => (this.hasTabbed = false))
    on(document, "keydown", (event) => this.press(event))
  }

  // A control that was reached with Tab keeps its arrow keys. One that was only clicked does not.
  press(event) {
    if (!this.root.isConnected) return this.stop()
    const target = event.composedPath()[0], isArrow = event.key.startsWith("Arrow")
    this.hasTabbed ||= event.key === "Tab"
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return
    if (target.closest(TYPING) || (isArrow && this.hasTabbed && target.matches(USES_ARROWS))) return
    if (![...this.page.querySelectorAll(SHOWS_STEP)].some(isInView)) return // as in Practice, where the keys scroll
    event.preventDefault()
    event.stopPropagation()
    this.jump(this.node + KEYS[event.key])
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".stepper")
  root.stepper ??= new Stepper(root)
  root.stepper.update(data, setStateValue)
}
