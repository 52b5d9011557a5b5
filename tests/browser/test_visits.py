from pathlib import Path

AWKWARD = Path(__file__).parents[1] / "data" / "awkward_text.csv"


def workspace_id(visitor):
    return next(cookie["value"] for cookie in visitor.context.cookies() if cookie["name"].startswith("glasswood"))


def test_an_upload_survives_a_refresh_and_a_link_and_no_one_else_sees_it(new_visitor):
    owner = new_visitor().load(AWKWARD)
    assert "Data: awkward_text.csv" in owner.refresh().text
    assert owner.query == ""

    other = new_visitor().follow(owner.page.url)
    assert "Data: Play Football" in other.text
    assert "awkward" not in other.text

    assert "Data: Iris" in owner.open("data", sample="iris").text
    assert "Data: awkward_text.csv" in owner.click("Leave this link and go back to awkward_text.csv").text


def test_a_link_gives_someone_else_the_same_view_and_a_workspace_of_their_own(new_visitor):
    lecturer = new_visitor().open("data", sample="iris", **{"tree.max_depth": 1, "tree.criterion": "nonsense"})
    lecturer.go_to("matrix").click("% of row", "radio")
    assert lecturer.query == "sample=iris&tree.max_depth=1&cells=row"

    student = new_visitor().follow(lecturer.page.url)
    assert student.text == lecturer.text
    assert "100.0%" in student.text
    assert workspace_id(student) != workspace_id(lecturer)
    assert workspace_id(lecturer) not in lecturer.page.url


def test_a_visitor_whose_workspace_has_gone_is_told(visitor):
    name = "glasswood-" + visitor.url.rpartition(":")[2]
    visitor.context.add_cookies([{"name": name, "value": "from-before-a-restart", "url": visitor.url}])
    assert "Your earlier work has expired" in visitor.open("data").text
