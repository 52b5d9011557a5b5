"""Take the pictures of the README and docs/walk.md again, by following the walk in Chromium.

python -m tests.pictures
"""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from engine import load_sample
from tests.browser.driver import CHECKOUT, Visitor, chromium, running_server

N_COLOURS = 128  # enough for flat colours and text, in a third of the bytes


def take(visitor, name, *quoted):
    """Save the screen. `quoted` are the words that the walk takes from it, and both must still have them."""
    visitor.page.mouse.move(0, 0)
    visitor.idle(quiet_ms=1000)
    walk = " ".join((CHECKOUT / "docs" / "walk.md").read_text("utf-8").split())
    assert not visitor.errors
    for words in quoted:
        assert words in visitor.text, visitor.text
        assert words in walk, words
    picture = Image.open(BytesIO(visitor.page.screenshot())).convert("RGB")
    picture = picture.quantize(N_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    picture.save(CHECKOUT / "docs" / "pictures" / f"{name}.png", optimize=True)


def walk(visitor, table):
    take(visitor.load(table), "data", "Is it known in advance?")
    visitor.click("Yes, keep it")
    take(visitor.click("How often is it right?"), "matrix", "87.1%", "81.2%", "91 rows", "69", "150")
    take(visitor.go_to("explain"), "explain", "Not shown to help")

    visitor.go_to("predict").click("Set a cut-off").click("Rows I can act on", "radio")
    capacity = visitor.page.get_by_role("spinbutton", name="I can act on")
    capacity.fill("100")
    capacity.press("Enter")
    visitor.idle().click("Use this").go_to("predict").click("Everyone who is still “No”", "radio")
    take(visitor, "list", "100 of 3,252")


def main():
    with tempfile.TemporaryDirectory() as folder, running_server() as url, chromium() as browser:
        load_sample("churn").frame.to_csv(table := Path(folder, "customers.csv"), index=False)
        with Visitor(browser, url, height=700) as visitor:
            take(visitor.open(sample="play_football", step=4), "grow")
            walk(visitor, table)


if __name__ == "__main__":
    main()
