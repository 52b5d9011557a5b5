from tests.browser.test_predict import download
from tests.dashboard.test_report import staff_file


def test_names_and_a_title_count_without_enter_and_the_first_page_prints_whole(visitor, tmp_path):
    (file := tmp_path / "staff.csv").write_bytes(staff_file(0, 90))
    page = visitor.load(file).go_to("predict").click("Names").page
    page.get_by_role("textbox", name="The rows are").fill("employees")
    page.get_by_role("textbox", name="did what?").fill("quit")
    assert "employees flagged as “quit”" in visitor.idle().click("Who comes first", "radio").text

    visitor.click("Export", "radio").click("Options")
    page.get_by_role("textbox", name="Title", exact=True).fill("Leavers <b>2026</b>")
    page.goto(download(visitor, "Report", tmp_path).as_uri())
    assert page.get_by_role("heading", level=1).inner_text() == "Leavers <b>2026</b>"
    page.set_viewport_size({"width": 688, "height": 958})  # what A4's width and Letter's height leave to print on
    page.emulate_media(media="print")
    assert page.locator(".part").bounding_box()["y"] < 958
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    page.emulate_media(media="screen")
