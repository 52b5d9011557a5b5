// A button for each caption and SVG. The SVG is part of the page, and no image, so that it can follow the theme.
export default function ({ data, parentElement, setTriggerValue }) {
  const buttons = data.map(([caption, svg], index) => {
    const button = document.createElement("button")
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement
    picture.ariaHidden = "true"
    for (const leaf of picture.querySelectorAll(".leaf")) leaf.style.color = leaf.getAttribute("stroke")
    button.append(picture, caption)
    button.onclick = () => setTriggerValue("clicked", index)
    return button
  })
  parentElement.querySelector(".pictures").replaceChildren(...buttons)
}
