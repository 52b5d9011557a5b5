"""The Data page under a real pointer."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from dashboard.components.tables import ROW_HEIGHT

HEADER_HEIGHT = 35
WATCH_TOP = """() => {
  window.tops = new Set()
  const look = () => {
    window.tops.add(document.querySelector('[data-testid="stDataFrame"]')?.getBoundingClientRect().top)
    requestAnimationFrame(look)
  }
  look()
}"""


def test_four_columns_unticked_a_second_apart_all_hold_and_the_table_stays_still(visitor, tmp_path):
    numbers = np.random.default_rng(0).integers(0, 3, (200, 9))
    pd.DataFrame(numbers, columns=[*"abcdefgh", "class"]).to_csv(tmp_path / "t.csv", index=False)
    page = visitor.load(tmp_path / "t.csv").page
    box = page.get_by_test_id("stDataFrame").first.bounding_box()
    page.evaluate(WATCH_TOP)
    for row in range(4):
        page.mouse.click(box["x"] + 31, box["y"] + HEADER_HEIGHT + (row + 0.5) * ROW_HEIGHT, delay=50)
        page.wait_for_timeout(1000)
    visitor.idle()
    expect(page.get_by_text("4 of 8 in use")).to_be_visible()
    assert page.evaluate("[...window.tops]") == [box["y"]]

    page.get_by_role("button", name="Which groups stand out?").click()
    page.wait_for_url("**/explore*")
