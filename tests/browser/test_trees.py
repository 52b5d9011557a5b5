"""The tree's picture and the stepper, with real clicks and keys."""

import re
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.engine.trees.grown import AWKWARD


def node(visitor, number):
    return visitor.page.locator(f".picture .node.to-{number}").first


def wait_for_words(visitor, words):
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text(words)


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
    expect(page.locator(".picture .current")).to_contain_text("Humidity")


def test_a_class_link_plays_on_to_the_end_and_is_taken_over(new_visitor):
    visitor = new_visitor(theme="dark").open("grow", sample="play_football", step=6, **{"tree.criterion": "gini"})
    assert "Step 6 of 8" in visitor.text and "Gini 0.0000" in visitor.text
    visitor.page.get_by_role("button", name="Play").click()
    wait_for_words(visitor, "Step 8 of 8")
    expect(visitor.page.get_by_role("button", name="Play")).to_be_visible()

    node(visitor.idle(), 0).click()
    wait_for_words(visitor, "Step 1 of 8")
    visitor.click("Take over").select("Split on", "Wind").click("Split here")
    expect(node(visitor, 0)).to_contain_text("Wind")
    assert "edits=" in visitor.query
    visitor.click("Undo")
    expect(node(visitor, 0)).to_contain_text("Outlook")


def step_is(visitor, step):
    """Wait until the picture, the counter and the server's address all agree."""
    expect(visitor.page.locator(f".picture .current.to-{step - 1}")).to_be_attached()
    wait_for_words(visitor, f"Step {step} of")
    visitor.page.wait_for_url(lambda url: f"step={step}&" in f"{url}&")


def places(visitor):
    """Where each node's outline lies in the picture."""
    outlines = "boxes => boxes.map(box => [box.id, box.querySelector('path').getAttribute('d')])"
    return dict(visitor.page.locator(".picture .node").evaluate_all(outlines))


def test_no_click_is_lost_no_node_moves_and_keys_step_except_while_typing(visitor):
    page = visitor.open("grow", sample="tic_tac_toe").page
    node(visitor, 0).wait_for()
    at_first = places(visitor)
    page.get_by_role("button", name="Next").click(click_count=12)
    step_is(visitor, 13)
    assert len(at_first) == 4 and at_first.items() < places(visitor).items()
    page.get_by_role("button", name="First", exact=True).click()
    page.get_by_role("button", name="Next").click(click_count=30)
    step_is(visitor, 31)

    for key in ("PageDown", "PageDown", "ArrowRight", "ArrowLeft", "ArrowDown", "PageUp"):
        page.keyboard.press(key)
    step_is(visitor, 33)
    visitor.click("Settings").page.get_by_label("Least gain").click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("PageDown")
    page.keyboard.press("Escape")
    assert "Step 33 of" in visitor.idle().text
    for button, step in (("Level up", 5), ("Level down", 14), ("Back", 13)):
        page.get_by_role("button", name=button).click()
        step_is(visitor, step)


def test_guessing_and_presenting_at_1280_by_720(new_visitor):
    visitor = new_visitor(width=1280, height=720).open("grow", sample="play_football", guess=True)
    page = visitor.click("Present").page
    expect(page.locator(".picture .node")).to_have_text(["? 14 rows No (5), Yes (9)"])
    page.get_by_role("group", name="Your guess").get_by_role("button", name="Humidity").click()
    wait_for_words(visitor, "you gave up 0.0949 bits")
    expect(page.locator(".picture .node")).to_have_count(4)
    page.get_by_role("group", name="Column").get_by_role("button", name="Wind").click()
    expect(page.locator(".equations")).to_contain_text("0.8922")
    for part in (node(visitor, 3), page.locator(".gains table"), page.locator(".equations")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".gains td").last).to_have_css("font-size", re.compile(r"^(1[6-9]|2\d)"))

    before = node(visitor, 0).get_by_text("Outlook").bounding_box()
    page.keyboard.press("PageDown")
    step_is(visitor, 2)
    assert node(visitor, 0).get_by_text("Outlook").bounding_box() == before
    page.keyboard.press("Escape")
    expect(page.get_by_role("tab", name="Worksheet")).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    step_is(visitor, 2)
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_text("✓ chosen").filter(visible=True)).to_be_attached()
    assert page.locator(".gains .scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    assert page.locator(".stepper").evaluate("bar => bar.offsetHeight < 50 && bar.scrollWidth <= bar.clientWidth")
    assert page.get_by_role("tablist").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")

    page.get_by_role("tablist").evaluate("tabs => tabs.scrollIntoView({ block: 'center' })")
    tabs = page.get_by_role("tablist").bounding_box()
    assert visitor.click("Worksheet", "tab").page.get_by_role("tablist").bounding_box() == tabs
    visitor.click("Rows at this node", "tab")
    page.get_by_test_id("stMain").evaluate("main => main.classList.add('step-ahead')")
    expect(page.locator(".st-key-follows-step-rows")).to_have_css("opacity", "0.4")


def test_awkward_text_is_drawn_and_downloaded_as_typed(visitor):
    visitor.load(AWKWARD).go_to("grow")
    typed = {"path:dir", "C:\\temp\\", "a -> b", "Zoë 晴", "<=50K (3)"}
    node(visitor, 0).wait_for()
    assert typed <= set(visitor.page.locator(".picture text").all_text_contents())
    visitor.page.get_by_text("Save", exact=True).click()
    assert typed <= set(ElementTree.fromstring(download(visitor, "Download SVG")).itertext())
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name="Download PNG").click()
    assert struct.unpack(">II", started.value.path().read_bytes()[16:24]) == (2560, 1440)
    assert download(visitor, "Download DOT").startswith("digraph")
    assert "<mfrac>" in download(visitor.click("Worksheet", "tab"), "Worksheet to print")


def test_a_regression_split_is_guessed_from_its_dots(visitor):
    page = visitor.open("grow", sample="rents").page
    dots = page.locator('[data-slot="dots"]')
    expect(dots.locator("circle")).to_have_count(12)
    page.keyboard.press("ArrowRight")
    expect(dots.locator("circle")).to_have_count(4)
    visitor.idle().page.get_by_text("Guess first").click()
    dots.get_by_role("button", name="Floor").click()
    expect(dots).to_contain_text("Rent by Floor")
    expect(dots.locator(".mean")).to_have_count(0)
    page.get_by_role("group", name="Your guess").get_by_role("button", name="Floor").click()
    wait_for_words(visitor, "you gave up 150 against Area")
    expect(dots.locator(".mean")).to_have_count(2)
