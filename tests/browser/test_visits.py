"""The ways in which a visitor could lose work, with real tabs, links and restarts."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import running_server

AWKWARD = Path(__file__).parents[1] / "data" / "awkward_text.csv"


def browser_id(visitor):
    [cookie] = [cookie for cookie in visitor.context.cookies() if cookie["name"].startswith("glasswood")]
    return cookie["value"].partition(".")[0]


def table(folder, name):
    (folder / name).write_text("size,colour,pet\n" + "1,red,cat\n2,red,dog\n3,blue,dog\n")
    return folder / name


def saved(visitor, path):
    with visitor.page.expect_download() as started:
        visitor.click("Save project")
    started.value.save_as(path)
    visitor.page.keyboard.press("Escape")
    return path


def open_project(visitor, path):
    visitor.idle().click("Project")
    return visitor.upload(path, nth=-1)


def test_the_way_back_to_an_upload_survives_links_reloads_and_back(new_visitor):
    owner = new_visitor().open()
    expect(owner.page.get_by_test_id("stHeaderLogo")).to_be_visible()
    owner.click("Use your own data", "link").upload(AWKWARD)
    assert "Data: awkward_text.csv" in owner.refresh().text and owner.query == ""
    other = new_visitor().follow(owner.page.url)
    assert "Data: Play Football" in other.text and "awkward" not in other.text

    assert "Data: Iris" in owner.open("data", sample="iris").text
    assert "Data: awkward_text.csv" in owner.back().text
    owner.open("data", sample="iris").refresh().open("data", sample="xor")
    assert "Data: awkward_text.csv" in owner.click("Back to awkward_text.csv").text
    owner.open("data", sample="nope")
    assert "a sample that Glasswood does not have: “nope”" in owner.text


def test_a_sandbox_typed_counts_and_a_labels_file_outlast_a_link(visitor):
    def leave_and_return(way):
        before = visitor.text
        assert "Back to XOR" in visitor.open("data", sample="iris").text
        assert way().text == before

    visitor.open("forest", sample="xor", panel="Sandbox", **{"forest.n_estimators": 2}).click("Add a tree")
    leave_and_return(visitor.back)
    visitor.open("matrix", sample="xor", matrix="counts", tab="Counts").click("Add a class")
    leave_and_return(visitor.back)
    assert "File: awkward_text.csv" in visitor.open("matrix", sample="xor", matrix="labels").upload(AWKWARD).text
    leave_and_return(lambda: visitor.click("Back to XOR").go_to("matrix"))


def test_a_stale_tab_overwrites_nothing_and_a_replaced_upload_can_be_had_back(visitor, tmp_path):
    stale = visitor.load(table(tmp_path, "first.csv"))
    newer = stale.another_tab().load(table(tmp_path, "second.csv"))
    stale.page.bring_to_front()
    stale.page.locator(".dvn-scroller").first.click(position={"x": 31, "y": 50}, click_count=1)
    expect(stale.page.get_by_text("another tab has newer work")).to_be_visible()
    assert "Data: second.csv" in stale.idle().text and "2 of 2 in use" in stale.text
    assert "Data: second.csv" in newer.refresh().text and "Set aside: first.csv" in newer.text
    assert "Data: first.csv" in newer.click("Undo that").text


def test_hand_edits_outlast_pruning_and_a_depth_and_say_when_a_setting_leaves_one_out(visitor):
    edits = '[[0,"Temperature",null],[3,"Wind",null]]'
    visitor.open("grow", sample="play_football", edits=edits)
    page, before = visitor.page, visitor.query

    def keeps_both_under(setting):
        page.wait_for_url(lambda url: setting in url)
        assert visitor.idle().query.endswith(before.partition("&")[2])

    visitor.click("Settings").page.get_by_text("Prune", exact=True).click()
    keeps_both_under("prune_confidence")
    page.get_by_label("Greatest depth").fill("1")
    page.keyboard.press("Enter")
    keeps_both_under("max_depth=1")
    page.get_by_label("Fewest rows a leaf").fill("4")
    page.keyboard.press("Enter")
    expect(page.get_by_text("These settings leave out 1 of your 2 hand edits")).to_be_visible()
    page.keyboard.press("Escape")
    assert visitor.click("Undo that").query == before
    visitor.click("Next").page.wait_for_url(lambda url: "step=2" in url)  # which sends the closed menu's values again
    assert visitor.idle().query == f"{before}&step=2"


def test_a_shared_link_gives_someone_else_the_same_view_and_a_workspace_of_their_own(new_visitor):
    lecturer = new_visitor().open("data", sample="iris", **{"tree.max_depth": 1, "tree.criterion": "nonsense"})
    assert "left out: “tree.criterion=nonsense”" in lecturer.text
    lecturer.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lecturer.go_to("matrix").click("Share").click("Copy link")
    link = lecturer.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{lecturer.url}/matrix?sample=iris&tree.max_depth=1"
    lecturer.page.keyboard.press("Escape")

    student = new_visitor().follow(link)
    assert student.text == lecturer.idle().text and "0.6667" in student.text
    assert browser_id(student) != browser_id(lecturer)


def test_an_upload_is_shared_as_a_project_and_a_damaged_one_changes_nothing(new_visitor, tmp_path):
    analyst = new_visitor().load(AWKWARD).go_to("matrix")
    before = analyst.text
    expect(analyst.click("Share").page.get_by_text("a link cannot hold your own table")).to_be_visible()
    project = saved(analyst, tmp_path / "project")
    (tmp_path / "cut").write_bytes(project.read_bytes()[:-40])

    colleague = open_project(new_visitor().open("matrix", sample="xor"), tmp_path / "cut")
    assert "damaged" in colleague.errors[0] and "Data: XOR" in colleague.text
    assert colleague.upload(project, nth=-1).text == before


def test_a_visitor_whose_workspace_has_gone_is_told(visitor):
    name = "glasswood-" + visitor.url.rpartition(":")[2]
    visitor.context.add_cookies([{"name": name, "value": "from-before-a-restart", "url": visitor.url}])
    assert "Your earlier work has expired" in visitor.open("data").text


def test_kept_work_comes_back_after_a_kill_on_another_port_until_it_is_deleted(visitor, monkeypatch, tmp_path):
    def kept():
        return list((tmp_path / "kept").rglob("*.glasswood-project"))

    with running_server(keep=str(tmp_path / "kept")) as url:
        monkeypatch.setattr(visitor, "url", url)
        visitor.load(AWKWARD)
        for _ in range(300):
            if kept():
                break
            visitor.page.wait_for_timeout(100)
    with running_server(keep=str(tmp_path / "kept")) as visitor.url:
        assert "Data: awkward_text.csv" in visitor.open("data").text
        visitor.click("Project").page.get_by_text("Delete my work from this server").click()
        assert "Data: Play Football" in visitor.click("Delete it all").text
        assert not kept()
