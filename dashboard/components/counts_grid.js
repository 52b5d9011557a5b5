// A square of text boxes. It is filled once, so the server's replies can never overwrite what is being typed.
const PAUSE_MS = 350

export default function ({ parentElement, data, setStateValue }) {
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

  const send = () => {
    clearTimeout(table.timer)
    const entries = [...table.tBodies[0].rows].map((line) => [...line.cells].map((cell) => cell.firstChild.value))
    entries.forEach(([name], row) => (table.tHead.rows[0].cells[row + 1].textContent = name))
    setStateValue("entries", entries)
  }
  const placeOf = (input) => [input.closest("tr").sectionRowIndex, input.closest("td").cellIndex]

  table.onchange = send
  table.oninput = () => {
    clearTimeout(table.timer)
    table.timer = setTimeout(send, PAUSE_MS)
  }
  table.onkeydown = (event) => {
    const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!down) return
    event.preventDefault()
    const [row, column] = placeOf(event.target)
    box(row + down, column)?.focus()
    box(row + down, column)?.select()
  }
  table.onpaste = (event) => {
    const lines = event.clipboardData.getData("text").trimEnd().split(/\r?\n/)
    if (lines.length === 1 && !lines[0].includes("\t")) return
    event.preventDefault()
    const [row, column] = placeOf(event.target)
    lines.forEach((line, down) =>
      line.split("\t").forEach((value, across) => {
        const input = box(row + down, column + across)
        if (input) input.value = value
      }),
    )
    send()
  }

  for (const input of table.querySelectorAll("input")) input.ariaInvalid = "false"
  for (const [row, column] of data.invalid) box(row, column).ariaInvalid = "true"
}
