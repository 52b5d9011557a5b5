// Shows a copy of a picture that Streamlit's chart has laid out with Graphviz. A growing tree is laid out once for
// many steps, and each step only uncovers more of it: the stepper writes the step on the container's `data-step`.
const LARGEST_FIT = 1.3, LEGIBLE = 0.9, SMALLEST_FIT = 0.75, SMALLEST_SPLIT = 0.65, MOST_ZOOM = 4
const ZOOM_STEP = 1.3, KEY_STEP = 60, MARGIN = 10, DRAG_SLACK = 4, BELOW_TOOLS = 32
const SLIDE = { width: 2560, height: 1440, margin: 40, smallest: 1.7, largest: 5 }
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }
const KEYS = { "+": "in", "=": "in", "-": "out", 0: "fit" }

const clamp = (value, low, high) => Math.min(Math.max(value, low), high)
const leadsTo = (node) => Number(node.getAttribute("class").match(/to-(\d+)/)[1])
const numberIn = (name) => Number(name.match(/\d+/)?.[0] ?? -1) // of n3 or more3; the stub above the top has none
const setAll = (element, looks) => Object.entries(looks).forEach((pair) => element.setAttribute(...pair))

// Preparing a copy

// Take away what has not grown yet, and mark the current node and its children.
function growTo(svg, { node, opened }, colours) {
  const boxes = new Map([...svg.querySelectorAll(".node")].map((box) => [box.querySelector("title").textContent, box]))
  for (const edge of svg.querySelectorAll(".edge")) {
    const [parent, child] = edge.querySelector("title").textContent.split("->")
    if (numberIn(parent) >= opened) [edge, boxes.get(child)].forEach((part) => part.remove())
    else if (numberIn(parent) === node) boxes.get(child).classList.add("child")
  }
  for (const [name, box] of boxes) if (name[0] === "n" && numberIn(name) >= opened) close(box, colours)
  const current = boxes.get(`n${node}`)
  current.classList.add("current")
  setAll(current.querySelector("path"), { stroke: colours.accent, "stroke-width": 3 })
}

function middleOf(box) {
  const xs = box.querySelector("path").getAttribute("d").match(/-?[\d.]+(?=,)/g).map(Number)
  return (Math.min(...xs) + Math.max(...xs)) / 2
}

function close(box, colours) {
  const [title, ...rest] = box.querySelectorAll('text[font-weight="bold"]')
  box.classList.remove("leaf", "split")
  box.classList.add("unopened")
  setAll(box.querySelector("path"), { fill: colours.paper, stroke: colours.line, "stroke-dasharray": "5,2" })
  setAll(title, { x: middleOf(box), "text-anchor": "middle" })
  title.textContent = "?"
  rest.forEach((line) => line.remove())
}

// Graphviz measures Latin text in Arial. Where another font stands in, each line still takes the width it was given.
function holdWidths(box) {
  const middle = middleOf(box)
  for (const line of box.querySelectorAll('text[text-anchor="start"]')) {
    const textLength = 2 * (middle - line.getAttribute("x"))
    if (/^[ -~]{4,}$/.test(line.textContent)) setAll(line, { textLength, lengthAdjust: "spacingAndGlyphs" })
  }
}

// A tint of white paper becomes the translucent colour that would give it, so that it suits any theme.
function liftOffPaper(outline) {
  const channels = outline.getAttribute("fill").match(/^#(..)(..)(..)$/)?.slice(1).map((hex) => parseInt(hex, 16))
  const opacity = channels ? 1 - Math.min(...channels) / 255 : 0
  if (opacity) outline.style.fill = `rgb(${channels.map((c) => 255 - (255 - c) / opacity).join(" ")} / ${opacity})`
}

// Downloads

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) })
  link.click()
  URL.revokeObjectURL(link.href)
}

const asFile = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" })

// Resolves to a 16:9 PNG, and the scale at which the picture fits on it.
async function onSlide(svg, paper) {
  const { width, height } = svg.viewBox.baseVal, room = 2 * SLIDE.margin
  const scale = Math.min((SLIDE.width - room) / width, (SLIDE.height - room) / height, SLIDE.largest)
  const image = Object.assign(new Image(), { src: URL.createObjectURL(asFile(svg)) })
  await image.decode()
  const pen = new OffscreenCanvas(SLIDE.width, SLIDE.height).getContext("2d")
  pen.fillStyle = paper
  pen.fillRect(0, 0, SLIDE.width, SLIDE.height)
  const [across, down] = [width * scale, height * scale]
  pen.drawImage(image, (SLIDE.width - across) / 2, (SLIDE.height - down) / 2, across, down)
  URL.revokeObjectURL(image.src)
  return { png: await pen.canvas.convertToBlob(), scale }
}

class Viewer {
  x = 0; y = 0; scale = 1
  moved = false // whether the visitor has zoomed or panned since the scene began

  constructor(root) {
    this.root = root
    this.window = root.querySelector(".window")
    this.picture = root.querySelector(".picture")
    this.notice = root.querySelector(".notice")
    this.listen()
    this.watcher = new MutationObserver(() => this.show())
    new ResizeObserver(() => this.svg && !this.moved && this.frame()).observe(this.window)
  }

  update(data, onNode) {
    if (data.scene !== this.data?.scene) this.moved = false
    Object.assign(this, { data, onNode })
    this.root.style.height = data.height
    this.root.classList.toggle("clickable", data.clickable)
    this.window.ariaLabel = data.alt
    // The charts' container may not exist yet, so watch the one that holds both it and this component.
    this.holder = this.root.getRootNode().host.closest(`.${data.holder}`)
    this.watcher.observe(this.holder, { childList: true, subtree: true, attributeFilter: ["d", "points", "data-step"] })
    this.show()
  }

  show() {
    this.holder.querySelector(`.${this.data.holder}-layout`)?.parentElement.style.setProperty("display", "none")
    const step = this.data.grows ? JSON.parse(this.holder.dataset.step ?? "null") : null
    const covers = ({ first, stop }) => step?.scene === this.data.scene && first <= step.node && step.node < stop
    const layout = this.data.grows ? this.data.layouts.find(covers) : this.data.layouts[0]
    const original = layout && this.holder.querySelector(`.${layout.chart} .stGraphVizChart svg`)
    this.root.classList.toggle("waiting", !original?.querySelector(".node"))
    if (!original?.querySelector(".node")) return
    const showing = JSON.stringify([layout.chart, step, original.getElementsByTagName("*").length])
    if (showing === this.showing) return
    const isSameLayout = layout.chart === this.layout?.chart
    Object.assign(this, { showing, layout, original, step })
    this.replace(this.copy(), isSameLayout)
  }

  // The picture on white paper, as it is downloaded.
  copy() {
    const svg = this.original.cloneNode(true)
    if (this.step) growTo(svg, this.step, this.data.colours)
    svg.querySelectorAll(".node").forEach(holdWidths)
    svg.querySelectorAll("title").forEach((title) => title.remove())
    return svg
  }

  replace(svg, isSameLayout) {
    const { width, height } = svg.viewBox.baseVal, current = svg.querySelector(".node.current")
    Object.assign(svg.style, { width: `${width}px`, height: `${height}px` })
    svg.querySelectorAll(".node > path").forEach(liftOffPaper)
    const before = this.moved && current && this.svg?.querySelector(`.node.to-${leadsTo(current)}`)
    const anchor = before && this.centreOf(before)
    this.picture.replaceChildren(svg)
    this.notice.hidden = true
    Object.assign(this, { svg, width, height })
    if (!this.moved && !isSameLayout) return this.frame()
    if (anchor && !isSameLayout) {
      const now = this.centreOf(current)
      this.place(this.x + anchor.x - now.x, this.y + anchor.y - now.y)
    }
    if (current) this.reveal(current, isSameLayout)
  }

  // Placing the picture

  place(x, y, scale = this.scale, glides = false) {
    const { clientWidth, clientHeight } = this.window
    this.scale = scale
    this.x = clamp(x, KEY_STEP - this.width * scale, clientWidth - KEY_STEP)
    this.y = clamp(y, KEY_STEP - this.height * scale, clientHeight - KEY_STEP)
    this.picture.classList.toggle("glides", glides)
    this.picture.style.transform = `translate(${this.x}px, ${this.y}px) scale(${scale})`
  }

  // How much larger than usual the picture should be: its text keeps up with the text around it.
  get size() {
    return Number(getComputedStyle(this.holder).getPropertyValue("--type-scale")) || 1
  }

  get fitting() {
    const { clientWidth, clientHeight } = this.window
    const [width, height] = [clientWidth - 2 * MARGIN, clientHeight - BELOW_TOOLS - MARGIN]
    return Math.min(width / this.width, height / this.height, LARGEST_FIT * this.size)
  }

  fit() {
    this.place((this.window.clientWidth - this.width * this.fitting) / 2, BELOW_TOOLS, this.fitting)
  }

  // All of the picture if it would be legible, and otherwise the part that matters.
  frame() {
    const { clientWidth, clientHeight } = this.window, scale = LEGIBLE * this.size
    if (!clientWidth) return
    if (this.fitting >= SMALLEST_FIT * this.size) return this.fit()
    this.place(0, 0, scale)
    const lit = [...this.svg.querySelectorAll(".node.lit")].at(-1)
    const focus = this.svg.querySelector(".node.current") ?? lit ?? this.svg.querySelector(".node")
    const centre = this.centreOf(focus), [width, height] = [this.width * scale, this.height * scale]
    const within = (wanted, room, size, ifSmaller) =>
      size < room ? ifSmaller : clamp(wanted, room - size - MARGIN, BELOW_TOOLS)
    this.place(
      within(clientWidth / 2 - centre.x, clientWidth, width, (clientWidth - width) / 2),
      within(clientHeight / 2 - centre.y, clientHeight, height, BELOW_TOOLS),
    )
    this.reveal(focus)
  }

  // The box around some elements, in the picture's own units.
  boxOf(...elements) {
    const all = this.picture.getBoundingClientRect(), boxes = elements.map((each) => each.getBoundingClientRect())
    const edge = (side, extreme, from) => (extreme(...boxes.map((box) => box[side])) - from) * this.width / all.width
    return {
      left: edge("left", Math.min, all.x), right: edge("right", Math.max, all.x),
      top: edge("top", Math.min, all.y), bottom: edge("bottom", Math.max, all.y),
    }
  }

  // Where an element lies in the window, or will once the picture has stopped gliding.
  centreOf(element) {
    const { left, top, right, bottom } = this.boxOf(element)
    return { x: this.x + this.scale * (left + right) / 2, y: this.y + this.scale * (top + bottom) / 2 }
  }

  // Move as little as shows the node and, so far as they fit, its new children. A wide split is shown a little smaller.
  reveal(node, glides = false) {
    const { clientWidth, clientHeight } = this.window
    const own = this.boxOf(node), split = this.boxOf(node, ...this.svg.querySelectorAll(".child"))
    const fitsSplit = Math.min(
      (clientWidth - 2 * MARGIN) / (split.right - split.left),
      (clientHeight - BELOW_TOOLS - MARGIN) / (split.bottom - split.top),
    )
    const isFramed = !this.moved && this.fitting < SMALLEST_FIT * this.size
    const scale = isFramed ? clamp(fitsSplit, SMALLEST_SPLIT, LEGIBLE * this.size) : this.scale
    const offset = (now, start, end, from, room) => {
      const range = (box) => [from - box[start] * scale, room - MARGIN - box[end] * scale], [low, high] = range(split)
      const kept = now + own[start] * (this.scale - scale)
      return low <= high + 1 ? clamp(kept, low, high) : clamp((low + high) / 2, ...range(own))
    }
    const [x, y] = [offset(this.x, "left", "right", MARGIN, clientWidth), offset(this.y, "top", "bottom", BELOW_TOOLS, clientHeight)]
    this.place(x, y, scale, glides)
  }

  inWindow(clientX, clientY) {
    const box = this.window.getBoundingClientRect()
    return { x: clientX - box.x, y: clientY - box.y }
  }

  zoom(factor, about = { x: this.window.clientWidth / 2, y: this.window.clientHeight / 2 }) {
    const scale = clamp(this.scale * factor, this.fitting / 2, MOST_ZOOM), ratio = scale / this.scale
    this.moved = true
    this.place(about.x - (about.x - this.x) * ratio, about.y - (about.y - this.y) * ratio, scale)
  }

  pan(dx, dy) {
    this.moved = true
    this.place(this.x + dx, this.y + dy)
  }

  // The visitor's side

  async use(tool) {
    if (!this.svg) return
    if (tool === "in" || tool === "out") this.zoom(tool === "in" ? ZOOM_STEP : 1 / ZOOM_STEP)
    if (tool === "fit") {
      this.moved = this.fitting < SMALLEST_FIT * this.size
      this.fit()
    }
    if (tool === "svg") save("tree.svg", asFile(this.copy()))
    if (tool === "dot") save("tree.dot", new Blob([this.layout.dot], { type: "text/vnd.graphviz" }))
    if (tool === "png") {
      const { png, scale } = await onSlide(this.copy(), this.data.colours.paper)
      this.notice.hidden = scale >= SLIDE.smallest
      save("tree.png", png)
    }
  }

  pick(node) {
    if (this.data.grows) this.holder.dispatchEvent(new CustomEvent("pick-node", { bubbles: true, detail: node }))
    else this.onNode(node)
  }

  listen() {
    this.root.querySelector(".tools").onclick = (event) => this.use(event.target.dataset.tool)
    this.window.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in ARROWS || event.key in KEYS)) return
      event.preventDefault()
      event.stopPropagation()
      if (event.key in KEYS) this.use(KEYS[event.key])
      else this.pan(...ARROWS[event.key].map((sign) => sign * KEY_STEP))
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
      if (event.type === "pointerup" && !isDragging && node && this.data.clickable) this.pick(leadsTo(node))
    }
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".viewer")
  root.viewer ??= new Viewer(root)
  root.viewer.update(data, (node) => setTriggerValue("node", node))
}
