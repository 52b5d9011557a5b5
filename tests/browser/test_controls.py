"""Controls show what the project holds, under quick typing, closed menus and a second tab."""

from io import BytesIO

from playwright.sync_api import expect

from dashboard.components.tables import ROW_HEIGHT
from dashboard.state import saving

HEADER_HEIGHT = 35


def download(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()


def test_practice_keeps_quickly_typed_answers_and_prints_a_number_typed_without_enter(visitor):
    page = visitor.open("grow", sample="play_football", below="Practice").page
    boxes, answers = page.locator(".st-key-practice-panel input[type=text]"), [f"0.{n}" for n in range(1, 8)]
    boxes.first.click()
    for answer in answers[:-1]:
        page.keyboard.type(answer, delay=30)
        page.keyboard.press("Tab")
    page.keyboard.type(answers[-1])
    visitor.click("Mixed branch 1", "radio")
    expect(boxes.first).to_have_value("")
    visitor.click("The root", "radio")
    for index, answer in enumerate(answers):
        expect(boxes.nth(index)).to_have_value(answer)

    page.get_by_role("button", name="Variants to print").click()
    page.get_by_role("spinbutton", name="Variants").fill("25")
    assert [download(visitor, button).count(b"<article>") for button in ("Questions", "Keys")] == [25, 25]


def test_a_refused_tick_is_forgotten_and_an_open_menu_saves_the_other_tabs_work(visitor):
    def untick(tab, row, words):
        tab.page.bring_to_front()
        position = {"x": 31, "y": HEADER_HEIGHT + (row + 0.5) * ROW_HEIGHT}
        tab.page.locator(".dvn-scroller").first.click(position=position, delay=50)
        expect(tab.page.get_by_text(words)).to_be_visible()
        tab.idle()

    first = visitor.open("data", sample="play_football")
    second = first.another_tab().follow(first.page.url)
    untick(second, 1, "3 of 4 in use")
    second.click("Project")
    untick(first, 0, "another tab has newer work")
    untick(first, 2, "2 of 4 in use")
    second.page.bring_to_front()
    assert list(saving.load(BytesIO(download(second, "Save project"))).dataset.features) == ["Outlook", "Wind"]
