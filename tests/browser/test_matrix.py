from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from dashboard.state import Data
from engine import ForestClassifier

AWKWARD = Path(__file__).parents[1] / "data" / "awkward_text.csv"
MODEL = "Forest, majority voting"
PASTE = """(box, text) => {
  const clipboardData = new DataTransfer()
  clipboardData.setData("text", text)
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }))
}"""


def click_mark(visitor, mark):
    """Plotly takes a click only on what the pointer has first hovered over."""
    box = mark.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.page.mouse.move(*centre)
    visitor.page.locator(".hoverlayer .hovertext").wait_for()
    visitor.page.mouse.click(*centre)
    visitor.idle()


def cells(visitor):
    found = visitor.page.locator(".st-key-heatmap .textpoint")
    found.first.wait_for()
    return found


def crumbs(visitor):
    return visitor.page.locator(".st-key-breadcrumbs p").filter(has_not_text="›").all_inner_texts()


def go(visitor, steps):
    """Press the browser's Back or Forward, and return the trail that it leads to."""
    before = crumbs(visitor)
    visitor.page.evaluate("steps => history.go(steps)", steps)
    expect(visitor.page.locator(".st-key-breadcrumbs p").filter(has_not_text="›")).not_to_have_count(len(before))
    return crumbs(visitor.idle())


def download(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.click(button)
    return started.value.path().read_bytes()


def test_the_trail_leads_from_a_cell_to_a_gain_table_and_back(visitor):
    dataset = Data.from_sample("tic_tac_toe").dataset
    forest = ForestClassifier(5, max_depth=2, random_state=0).fit(dataset.training.X, dataset.training.y)
    mistaken = dataset.test.X[(dataset.test.y == "no") & (forest.predict(dataset.test.X) == "yes")]
    page = visitor.page
    visitor.open("matrix", sample="tic_tac_toe", model="forest", **{"forest.n_estimators": 5, "forest.max_depth": 2})

    click_mark(visitor, cells(visitor).nth(1))
    assert f"{len(mistaken)} rows." in visitor.text

    page.locator("[class*=st-key-rows-] .dvn-scroller").click(position={"x": 150, "y": 80})
    visitor.idle()
    assert crumbs(visitor) == [MODEL, "no predicted as yes", f"Row {mistaken.index[1] + 1}"]

    click_mark(visitor, page.locator("[class*=st-key-trail-ballots] .bars .point").last)
    tree = forest.estimators_[int(crumbs(visitor)[-1].removeprefix("Tree ")) - 1]
    assert f"ends in leaf {tree.apply(mistaken)[1]}," in visitor.text

    page.locator(".st-key-trail-tree g.node").filter(visible=True).first.click()
    visitor.idle()
    assert crumbs(visitor)[-1] == "Node 0"
    assert tree.nodes()["feature"][0] in page.locator("tr", has_text="✓ chosen").inner_text()

    whole = crumbs(visitor)
    assert go(visitor, -1) == whole[:-1]
    assert go(visitor, 1) == whole
    page.reload(wait_until="commit")
    page.evaluate("history.back()")  # before the page has been drawn again
    expect(page.locator(".st-key-breadcrumbs p").filter(has_not_text="›")).to_have_count(len(whole) - 1)
    assert crumbs(visitor.idle().click(whole[2])) == whole[:3]
    assert go(visitor, -1) == whole[:2]
    assert go(visitor, -1) == []
    assert "/matrix?" in page.url
    click_mark(visitor, cells(visitor).nth(1))
    assert crumbs(visitor) == [MODEL, "no predicted as yes"]
    assert not visitor.n_from_cache, "Back starts two runs at once, and such an element could then hang the page"


def test_awkward_labels_appear_as_typed_and_the_matrix_downloads(visitor):
    table = pd.read_csv(AWKWARD)
    visitor.open("matrix", sample="xor", matrix="labels").upload(AWKWARD).click("File and columns")
    visitor.select("Actual", "<b>bold</b>").select("Predicted", "$cost$")
    visitor.page.keyboard.press("Escape")
    labels = sorted({*table["<b>bold</b>"], *table["$cost$"]})
    assert visitor.page.locator(".st-key-heatmap .ytick text").all_text_contents() == labels
    assert "Actual: <b>bold</b> · Predicted: $cost$" in visitor.text
    assert b"\n'=1+1," in download(visitor, "CSV")
    assert download(visitor, "Picture").startswith(b"\x89PNG")
    # The cells lie on the page itself, so they follow a change of theme as soon as their figures do.
    expect(visitor.page.locator(".st-key-heatmap .main-svg").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_quickly_typed_counts_are_kept_or_explained_and_lead_on_to_practice(visitor):
    page = visitor.open("matrix", sample="xor", matrix="counts", tab="Counts").page
    boxes = page.locator("[class*=st-key-counts-] input")

    def type_from(box, *entries):
        boxes.nth(box).select_text()
        for entry in entries:
            page.keyboard.type(entry, delay=15)
            page.keyboard.press("Tab")
        visitor.idle()

    type_from(1, "1,200", "7.5", "-4", "Greyhound", "11", "12", "13", "Pug", "14", "15", "16")
    expect(cells(visitor)).to_have_text(["1,200", "25", "18", "11", "12", "13", "14", "15", "16"])
    [error] = visitor.errors
    assert all(part in error for part in ("“7.5” is not a count", "“-4” is not a count", "“Greyhound” repeats"))
    assert [boxes.nth(box).input_value() for box in range(1, 6)] == ["1,200", "7.5", "-4", "Greyhound", "11"]

    type_from(2, "7", "4", "Boxer")
    expect(page.locator(".st-key-heatmap .ytick text")).to_have_text(["Greyhound", "Boxer", "Pug"])
    assert not visitor.errors
    visitor.click("Remove the last").click("Undo").refresh()
    expect(cells(visitor)).to_have_text(["1,200", "7", "4", "11", "12", "13", "14", "15", "16"])

    def paste(box, block):
        boxes.nth(box).evaluate(PASTE, block)
        visitor.idle()

    paste(1, "50\t10\r\n5\t35\r\n")
    expect(cells(visitor)).to_have_text(["50", "10", "5", "35"])
    paste(5, "1\t2\n3\t4")
    expect(cells(visitor)).to_have_text(["50", "10", "0", "5", "1", "2", "0", "3", "4"])
    paste(1, "1\n" * 13)
    expect(page.get_by_text("That block needs 13 classes")).to_be_visible()
    paste(1, "1\n" * 200_000)
    expect(page.get_by_text("That block needs 200,000 classes")).to_be_visible()

    visitor.click("One class", "tab").click("Practise this")
    expect(page.get_by_label("TP", exact=True)).to_be_in_viewport()
    assert not visitor.errors


def test_a_cell_of_many_estimates_and_a_group_lead_to_their_rows(visitor, tmp_path):
    actual, estimate = [10.0, 11.0] * 500 + [30.5] * 700, [10.0] * 1000 + [20.5] * 700
    table = pd.DataFrame({"shop": ["a"] * 1000 + ["b"] * 700, "actual": actual, "estimate": estimate})
    table.to_csv(tmp_path / "output.csv", index=False)
    visitor.open("matrix", sample="iris", matrix="labels", tab="By group").upload(tmp_path / "output.csv")

    click_mark(visitor, visitor.page.locator("[class*=st-key-groups] .scatterlayer .point").nth(1))
    assert crumbs(visitor)[-1] == "shop is b" and "Typically off by 10.0" in visitor.text
    click_mark(visitor, visitor.page.locator("[class*=st-key-estimates] .scatterlayer .point").first)
    assert crumbs(visitor)[-1].startswith("About 30") and "of 700 rows" in visitor.text
    assert download(visitor, "These rows").count(b",30.5,20.5,") == 700
