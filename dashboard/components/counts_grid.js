// A square of text boxes. It is filled once, so the server's replies can never overwrite what is being typed.
const PAUSE_MS = 350

// A whole matrix pasted at the top left sets the number of classes, and any other block adds those that it needs.
function sizeWith(block, row, column, size) {
  const width = block.reduce((widest, line) => Math.max(widest, line.length), 0)
  const isWhole = row === 0 && column <= 1 && block.length > 1 && column + width - 1 === block.length
  return isWhole ? block.length : Math.max(size, row + block.length, column + width - 1)
}

function withBlock(entries, block, row, column, size) {
  const entry = (down, across) => block[down - row]?.[across - column] ?? entries[down]?.[across] ?? (across ? "0" : "")
  return Array.from({ length: size }, (_, down) => Array.from({ length: size + 1 }, (_, across) => entry(down, across)))
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const table = parentElement.querySelector("table")
  const box = (row, column) => table.tBodies[0].rows[row]?.cells[column]?.firstChild

  if (!table.tBodies.length) {
    const headings = table.createTHead().insertRow()
    for (const name of ["Actual ↓ Predicted →", ...data.entries.map((row) => row[0])])
      headings.appendChild(document.createElement("th")).textContent = name
    const body = table.createTBody()
    data.entries.forEach((entries, row) => {
      const line = body.insertRow()
      entries.forEach((value, column) => {
        const label = column ? `Actual ${row + 1}, predicted ${column}` : `Name of class ${row + 1}`
        const input = Object.assign(document.createElement("input"), { value, ariaLabel: label, autocomplete: "off" })
        if (column) input.inputMode = "numeric"
        line.insertCell().append(input)
      })
    })
  }

  const typed = () => [...table.tBodies[0].rows].map((line) => [...line.cells].map((cell) => cell.firstChild.value))
  const send = () => {
    clearTimeout(table.timer)
    const entries = typed()
    entries.forEach(([name], row) => (table.tHead.rows[0].cells[row + 1].textContent = name))
    setStateValue("entries", entries)
  }
  const positionOf = (input) => [input.closest("tr").sectionRowIndex, input.closest("td").cellIndex]

  table.onchange = send
  table.oninput = () => {
    clearTimeout(table.timer)
    table.timer = setTimeout(send, PAUSE_MS)
  }
  table.onkeydown = (event) => {
    const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!down) return
    event.preventDefault()
    const [row, column] = positionOf(event.target)
    box(row + down, column)?.focus()
    box(row + down, column)?.select()
  }
  table.onpaste = (event) => {
    const lines = event.clipboardData.getData("text").trimEnd().split(/\r?\n/)
    if (lines.length === 1 && !lines[0].includes("\t")) return
    event.preventDefault()
    const block = lines.map((line) => line.split("\t")), position = positionOf(event.target)
    const size = sizeWith(block, ...position, data.entries.length)
    if (size > data.most) return setTriggerValue("needed", size)
    const entries = withBlock(typed(), block, ...position, size)
    if (size !== data.entries.length) {
      clearTimeout(table.timer)
      return setStateValue("entries", entries) // the server answers with a grid of that size
    }
    entries.forEach((line, row) => line.forEach((value, column) => (box(row, column).value = value)))
    send()
  }

  for (const input of table.querySelectorAll("input")) input.ariaInvalid = "false"
  for (const [row, column] of data.invalid) box(row, column).ariaInvalid = "true"
}
