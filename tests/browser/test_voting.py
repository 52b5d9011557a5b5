import re

from playwright.sync_api import expect


def test_a_clicker_goes_through_the_disputed_rows_and_a_weight_leads_to_its_tree(new_visitor):
    settings = {"forest.n_estimators": 10, "forest.max_depth": 1, "forest.max_features": 1, "forest.random_state": 1}
    visitor = new_visitor(width=1280, height=720).open("forest", sample="penguins", **settings).click("Present")
    page = visitor.page
    for key, words in (("PageDown", "It is 2 of"), ("ArrowRight", "It is 3 of"), ("PageUp", "It is 2 of")):
        page.keyboard.press(key)
        expect(page.get_by_text(words)).to_be_visible()
        visitor.idle()
    expect(page.locator(".board")).to_be_in_viewport(ratio=1)
    expect(page.locator(".board")).to_have_css("font-size", re.compile(r"^2\d"))

    visitor.click("Tree 3")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Tree 3: right on \d+ of 52 validation rows"))
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    visitor.idle().page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Leave")).to_have_count(0)

    visitor.idle().click("Tree 3").click("Step through it")
    expect(page).to_have_title("Grow a tree · Glasswood")
    assert "forest_tree=2" in visitor.query
    assert not visitor.errors


def test_a_link_opens_its_panel_and_a_small_tree_opens_itself(visitor):
    page = visitor.open("forest", sample="play_football", panel="Sandbox", **{"forest.n_estimators": 5}).page
    visitor.click("Remove the last")
    page.get_by_test_id("stDataFrame").hover()  # which brings out the table's toolbar
    visitor.click("Reset")
    expect(page.get_by_text("A wins 2.98 to 2.95")).to_be_visible()

    visitor.click("See the forest", "tab")
    assert "panel=First+trees" in visitor.query
    page.get_by_role("button", name="Open tree 3").click()
    expect(page).to_have_title("Explore the tree · Glasswood")
    assert "forest_tree=2" in visitor.idle().query


def test_a_trees_dot_opens_it_every_time(visitor):
    page = visitor.open("forest", sample="orders", **{"forest.n_estimators": 5}).page
    for _ in range(2):
        visitor.idle(quiet_ms=500)  # Plotly drops a click if the chart is drawn again after the hover
        dot = page.locator(".scatterlayer .point").nth(2)
        dot.hover(force=True)
        expect(page.locator(".hovertext")).to_contain_text("Tree 3")
        dot.click(force=True)
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Tree 3: off by \$\d+.*leaf has a mean of"))
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        visitor.idle()
    assert not visitor.errors
