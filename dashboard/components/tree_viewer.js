const LARGEST_FIT = 1.3, LEGIBLE = 0.85, SMALLEST_FIT = 0.64, MOST_ZOOM = 4
const ZOOM_STEP = 1.3, KEY_STEP = 60, MARGIN = 10, DRAG_SLACK = 4, NARROW = 520, BELOW_TOOLS = 36
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }
const KEYS = { "+": "in", "=": "in", "-": "out", 0: "fit" }

const clamp = (value, low, high) => Math.min(Math.max(value, low), high)
const leadsTo = (node) => Number(node.getAttribute("class").match(/to-(\d+)/)[1])

function save(name, type, content) {
  const link = Object.assign(document.createElement("a"), { download: name })
  link.href = URL.createObjectURL(new Blob([content], { type }))
  link.click()
  URL.revokeObjectURL(link.href)
}

class Viewer {
  x = 0; y = 0; scale = 1
  moved = false // whether the visitor has zoomed or panned since the scene began

  constructor(root) {
    this.root = root
    this.window = root.querySelector(".window")
    this.picture = root.querySelector(".picture")
    this.listen()
    this.watcher = new MutationObserver(() => this.copy())
    new ResizeObserver(() => this.svg && !this.moved && this.frame()).observe(this.window)
  }

  update(data, onNode) {
    if (data.scene !== this.data?.scene) this.moved = false
    Object.assign(this, { data, onNode })
    this.root.style.height = `${data.height}px`
    this.root.classList.toggle("clickable", data.clickable)
    this.window.ariaLabel = data.alt
    // The chart's container may not exist yet, so watch the one that holds both it and this component.
    this.holder = this.root.getRootNode().host.closest(`.${data.layout.replace(/-layout$/, "")}`)
    this.watcher.observe(this.holder, { childList: true, subtree: true, attributeFilter: ["class", "d", "points"] })
    this.copy()
  }

  get original() {
    return this.holder.querySelector(".stGraphVizChart svg")
  }

  copy() {
    this.holder.querySelector(`.${this.data.layout}`)?.style.setProperty("display", "none")
    const markup = this.original?.outerHTML
    if (!markup || markup === this.markup || !this.original.querySelector(".node")) return
    this.markup = markup
    const svg = this.original.cloneNode(true)
    svg.querySelectorAll("title").forEach((title) => title.remove())
    const { width, height } = svg.viewBox.baseVal
    Object.assign(svg.style, { width: `${width}px`, height: `${height}px` })

    const current = svg.querySelector(".node.current")
    const before = this.moved && current && this.svg?.querySelector(`.node.to-${leadsTo(current)}`)
    const anchor = before && this.centreOf(before)
    this.picture.replaceChildren(svg)
    Object.assign(this, { svg, width, height })
    if (!this.moved) return this.frame()
    if (anchor) {
      const now = this.centreOf(current)
      this.place(this.x + anchor.x - now.x, this.y + anchor.y - now.y)
    }
    if (current) this.reveal(current)
  }

  // Placing the picture

  place(x, y, scale = this.scale) {
    const { clientWidth, clientHeight } = this.window
    this.scale = scale
    this.x = clamp(x, KEY_STEP - this.width * scale, clientWidth - KEY_STEP)
    this.y = clamp(y, KEY_STEP - this.height * scale, clientHeight - KEY_STEP)
    this.picture.style.transform = `translate(${this.x}px, ${this.y}px) scale(${scale})`
  }

  get top() {
    // The root of a wide picture can be anywhere along the top, and so under the buttons.
    const { clientWidth } = this.window
    return clientWidth < NARROW || this.width > clientWidth ? BELOW_TOOLS : MARGIN
  }

  get fitting() {
    const { clientWidth, clientHeight } = this.window
    const [width, height] = [clientWidth - 2 * MARGIN, clientHeight - this.top - MARGIN]
    return Math.min(width / this.width, height / this.height, LARGEST_FIT)
  }

  fit() {
    this.place((this.window.clientWidth - this.width * this.fitting) / 2, this.top, this.fitting)
  }

  // All of the picture if it would be legible, and otherwise the part that matters.
  frame() {
    if (!this.window.clientWidth) return
    if (this.fitting >= SMALLEST_FIT) return this.fit()
    this.place(0, 0, LEGIBLE)
    const focus = this.svg.querySelector(".node.current") ?? [...this.svg.querySelectorAll(".node.lit")].at(-1)
    const centre = this.centreOf(focus ?? this.svg.querySelector(".node"))
    const within = (wanted, room, size, ifSmaller) =>
      size < room ? ifSmaller : clamp(wanted, room - size - MARGIN, this.top)
    const { clientWidth, clientHeight } = this.window
    const [width, height] = [this.width * LEGIBLE, this.height * LEGIBLE]
    this.place(
      within(clientWidth / 2 - centre.x, clientWidth, width, (clientWidth - width) / 2),
      within(clientHeight / 2 - centre.y, clientHeight, height, this.top),
    )
  }

  centreOf(element) {
    const box = element.getBoundingClientRect()
    return this.inWindow(box.x + box.width / 2, box.y + box.height / 2)
  }

  inWindow(clientX, clientY) {
    const box = this.window.getBoundingClientRect()
    return { x: clientX - box.x, y: clientY - box.y }
  }

  reveal(node) {
    const { x, y } = this.centreOf(node), { clientWidth, clientHeight } = this.window
    const isInside = (at, room) => at > MARGIN && at < room - MARGIN
    if (!isInside(x, clientWidth) || !isInside(y, clientHeight))
      this.place(this.x + clientWidth / 2 - x, this.y + clientHeight / 2 - y)
  }

  zoom(factor, about = this.centreOf(this.window)) {
    const scale = clamp(this.scale * factor, this.fitting / 2, MOST_ZOOM), ratio = scale / this.scale
    this.moved = true
    this.place(about.x - (about.x - this.x) * ratio, about.y - (about.y - this.y) * ratio, scale)
  }

  pan(dx, dy) {
    this.moved = true
    this.place(this.x + dx, this.y + dy)
  }

  // The visitor's side

  use(tool) {
    if (!this.svg) return
    if (tool === "in" || tool === "out") this.zoom(tool === "in" ? ZOOM_STEP : 1 / ZOOM_STEP)
    if (tool === "fit") {
      this.moved = this.fitting < SMALLEST_FIT
      this.fit()
    }
    if (tool === "svg") save("tree.svg", "image/svg+xml", new XMLSerializer().serializeToString(this.original))
    if (tool === "dot") save("tree.dot", "text/vnd.graphviz", this.data.dot)
  }

  listen() {
    this.root.querySelector(".tools").onclick = (event) => this.use(event.target.dataset.tool)
    this.window.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in ARROWS || event.key in KEYS)) return
      event.preventDefault()
      event.stopPropagation()
      if (event.key in KEYS) this.use(KEYS[event.key])
      else this.pan(...ARROWS[event.key].map((way) => way * KEY_STEP))
    }
    // The wheel scrolls the page as usual, unless Ctrl is held (as by a pinch) or the picture has the focus.
    this.window.onwheel = (event) => {
      if (!this.svg || !(event.ctrlKey || this.window.matches(":focus"))) return
      event.preventDefault()
      this.zoom(Math.exp(-clamp(event.deltaY, -50, 50) / 250), this.inWindow(event.clientX, event.clientY))
    }
    this.window.onpointerdown = (event) => this.svg && event.button === 0 && this.drag(event)
  }

  // A press that does not travel is a click.
  drag(press) {
    const node = press.target.closest(".node")
    let last = press, isDragging = false
    this.window.setPointerCapture(press.pointerId)
    this.window.onpointermove = (event) => {
      if (event.pointerId !== press.pointerId) return
      isDragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_SLACK
      if (!isDragging) return
      this.pan(event.clientX - last.clientX, event.clientY - last.clientY)
      last = event
    }
    this.window.onpointerup = this.window.onpointercancel = (event) => {
      this.window.onpointermove = this.window.onpointerup = this.window.onpointercancel = null
      if (event.type === "pointerup" && !isDragging && node && this.data.clickable) this.onNode(leadsTo(node))
    }
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".viewer")
  root.viewer ??= new Viewer(root)
  root.viewer.update(data, (node) => setTriggerValue("node", node))
}
