from playwright.sync_api import expect


def test_a_click_on_a_row_and_then_on_a_bar_leads_to_that_tree(visitor):
    page = visitor.open("forest", sample="play_football", **{"forest.n_estimators": 5}).page
    row = page.get_by_role("spinbutton", name="Row", exact=True)
    first = row.input_value()
    page.get_by_test_id("stDataFrame").first.click(position={"x": 200, "y": 110})
    expect(row).not_to_have_value(first)

    # After another number has been typed, the same line of the list opens its row again.
    picked = row.input_value()
    visitor.idle()
    row.fill(first)
    row.press("Enter")
    visitor.idle().page.get_by_test_id("stDataFrame").first.click(position={"x": 200, "y": 110})
    expect(row).to_have_value(picked)

    # The same bar is clicked twice running, which must not unpick it.
    for slot in (1, 3, 3):
        visitor.idle()
        tree = page.locator(".xtick").nth(slot).text_content().lstrip("▲")
        bar = page.locator(".trace.bars").last.locator(".point").nth(slot).bounding_box()
        page.mouse.click(bar["x"] + bar["width"] / 2, bar["y"] + bar["height"] / 2, delay=50)
        expect(page.locator(".xtick").nth(slot)).to_have_text(f"▲{tree}")

    visitor.idle().click("Step through it")
    expect(page).to_have_title("Grow a tree · Glasswood")
    assert f"forest_tree={int(tree) - 1}" in visitor.query
    assert not visitor.errors


def test_a_link_opens_its_panel_and_a_small_tree_opens_itself(visitor):
    page = visitor.open("forest", sample="play_football", panel="Sandbox", **{"forest.n_estimators": 5}).page
    visitor.click("Remove the last")
    page.get_by_test_id("stDataFrame").hover()  # which brings out the table's toolbar
    assert "by 2.98 to 2.95" in visitor.click("Reset").text

    visitor.click("See the forest", "tab")
    assert "panel=First+trees" in visitor.query
    page.get_by_role("button", name="Open tree 3").click()
    expect(page).to_have_title("Explore the tree · Glasswood")
    assert "forest_tree=2" in visitor.idle().query
