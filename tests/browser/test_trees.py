"""The tree's picture and the stepper, with real clicks and keys."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.engine.trees.grown import AWKWARD

PATIENCE_MS = 30_000


def node(visitor, number):
    return visitor.page.locator(f".picture .node.to-{number}").first


def wait_for_words(visitor, words):
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text(words, timeout=PATIENCE_MS)


def download(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=button).click()
    return started.value.path().read_text(encoding="utf-8")


def test_zoom_pan_fit_and_a_click_on_a_node(visitor):
    page = visitor.open("explore", sample="play_football").page
    root = node(visitor, 0)
    fitted = root.bounding_box()
    page.get_by_role("button", name="Zoom in").click()
    zoomed = root.bounding_box()
    assert zoomed["width"] == pytest.approx(1.3 * fitted["width"], rel=0.02)

    node(visitor, 2).hover()
    page.mouse.down()
    box = node(visitor, 2).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2 + 80, box["y"] + box["height"] / 2, steps=2)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    assert root.bounding_box()["x"] == pytest.approx(zoomed["x"] + 80 - 60, abs=2)
    page.keyboard.press("0")
    assert root.bounding_box() == pytest.approx(fitted, abs=1)
    assert "Outlook gains 0.2467" in visitor.idle().text  # the drag was no click

    node(visitor, 3).click()
    wait_for_words(visitor, "Humidity gains 0.9710 bits")
    expect(page.locator(".picture .current")).to_contain_text("Humidity", timeout=PATIENCE_MS)


def test_a_class_link_plays_on_to_the_end_and_is_taken_over(new_visitor):
    visitor = new_visitor(theme="dark").open("grow", sample="play_football", step=6, **{"tree.criterion": "gini"})
    assert "Step 6 of 8" in visitor.text and "Gini 0.0000" in visitor.text
    visitor.page.get_by_role("button", name="Play").click()
    wait_for_words(visitor, "Step 8 of 8")
    expect(visitor.page.get_by_role("button", name="Play")).to_be_visible(timeout=PATIENCE_MS)

    node(visitor.idle(), 0).click()
    wait_for_words(visitor, "Step 1 of 8")
    visitor.click("Take over").select("Split on", "Wind").click("Split here")
    expect(node(visitor, 0)).to_contain_text("Wind", timeout=PATIENCE_MS)
    assert "edits=" in visitor.query
    visitor.click("Undo")
    expect(node(visitor, 0)).to_contain_text("Outlook", timeout=PATIENCE_MS)


def test_awkward_text_is_drawn_and_downloaded_as_typed(visitor):
    visitor.load(AWKWARD).go_to("grow")
    typed = {"path:dir", "C:\\temp\\", "a -> b", "Zoë 晴", "<=50K (3)"}
    node(visitor, 0).wait_for()
    assert typed <= set(visitor.page.locator(".picture text").all_text_contents())
    assert typed <= set(ElementTree.fromstring(download(visitor, "Download SVG")).itertext())
    assert download(visitor, "Download DOT").startswith("digraph")
    assert "<mfrac>" in download(visitor.click("Worksheet", "tab"), "Worksheet to print")
