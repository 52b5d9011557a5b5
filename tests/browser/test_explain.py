def click_bar(visitor, chart, place):
    """Click the empty end of a bar's row."""
    band = visitor.page.locator(f".st-key-{chart} .barlayer .trace").last.locator(".point").nth(place).bounding_box()
    visitor.page.mouse.move(band["x"] + 0.9 * band["width"], band["y"] + band["height"] / 2)
    visitor.page.locator(f".st-key-{chart} .hovertext").wait_for()
    visitor.page.mouse.down()
    visitor.page.mouse.up()


def test_from_a_bar_to_its_splits_and_gain_table_and_from_a_what_if_to_the_form(visitor):
    page = visitor.open("explain", sample="play_football", explain="One row", positive="No").page
    links = [link.bounding_box() for link in page.get_by_test_id("stTopNavLink").filter(visible=True).all()]
    assert len(links) >= 7 and not page.get_by_test_id("stTopNavSection").filter(visible=True).count()

    click_bar(visitor, "waterfall", 1)
    page.wait_for_url("**splits_on=Humidity**")
    visitor.idle().page.get_by_test_id("stDataFrame").click(position={"x": 200, "y": 50})
    page.get_by_text("Conditional entropy").wait_for()
    assert "0.9710" in visitor.idle().text and "takes the share of “No” from 60% to 100% of only 3 rows" in visitor.text

    visitor.click("What would change it", "tab").click("Try it")
    assert "/predict" in page.url and "Prediction: Yes" in visitor.text
    assert "Sunny → Overcast" in visitor.back().text and "High → Normal" in visitor.text
