export default function ({ data, parentElement, setTriggerValue }) {
  const board = parentElement.querySelector(".board")
  if (board.html !== data.html) board.innerHTML = board.html = data.html // so that an open list stays open
  board.onclick = ({ target }) => target.dataset.tree && setTriggerValue("tree", Number(target.dataset.tree))
}
