"""A table with dates and units, on every page."""

import datetime
import re

import pandas as pd
import pytest

from dashboard.grow.slots import step_at
from dashboard.state.page_choices import ExplainTab, PredictTask

DAYS = pd.date_range("2021-01-04", periods=140)


def bookings(spelling="%d/%m/%Y", days=DAYS):
    rate = ["high" if day.day_of_week > 4 or day >= DAYS[100] else "low" for day in days]
    frame = pd.DataFrame({"arrival": days.strftime(spelling), "nights": days.day % 3, "rate": rate})
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize("page", ["data", "grow", "explore", "forest", "matrix", "explain", "predict"])
def test_every_page_takes_dates(app, page):
    app.use_file("bookings.csv", bookings()).open(page)
    assert app.workspace.dataset.features == ("arrival", "nights")


def test_a_date_is_picked_in_the_form_and_kept(app):
    app.use_file("bookings.csv", bookings()).workspace.predict.task.set(PredictTask.ONE_ROW)
    at = app.open("predict")
    for day, answer in ((datetime.date(2021, 2, 3), "low"), (datetime.date(2021, 2, 6), "high")):
        at.date_input[0].set_value(day).run()
        assert app.workspace.own.typed_row.value == {"arrival": day.isoformat()}
        assert f"After: **{answer}**" in app.settle().info[0].value


def test_a_threshold_curve_and_taking_over_speak_in_dates(app):
    at = app.use_file("bookings.csv", bookings()).open("grow")
    at.selectbox[[box.label for box in at.selectbox].index("Split on")].select("arrival").run()
    at.date_input[0].set_value(datetime.date(2021, 3, 1)).run()
    next(button for button in at.button if button.label == "Split here").click().run()
    tree = app.workspace.tree.tree
    assert [branch.label for branch in tree.branches(0)] == ["before 2021-03-01", "from 2021-03-01"]
    words = re.sub(r"<[^>]*>", " ", " ".join(step_at(app.workspace, tree, 0).slots.values()))
    assert {"2021-02", "2021-03-01"} <= set(words.split()) and not re.search(r"\b18,?\d{3}", words)


def test_splits_on_a_dates_parts_are_listed_under_the_date(app):
    app.use_file("bookings.csv", bookings(days=DAYS[:100])).workspace.explain.tab.set(ExplainTab.ONE_ROW)
    followed = app.open("explain").dataframe[0].value["The row follows"]
    assert followed.str.fullmatch("weekday: (Mon|Tue|Wed|Thu|Fri|Sat|Sun).*").any()


def test_dates_whose_order_is_unsettled_are_asked_about(app):
    at = app.use_file("bookings.csv", bookings(days=DAYS[DAYS.day <= 12])).open("data")
    assert app.workspace.dataset.features == ("nights",)
    at.segmented_control(key="date order").set_value("day_first").run()
    assert app.workspace.dataset.features == ("arrival", "nights")
    assert app.workspace.data.table.frame["arrival"][0] == DAYS[0]


def test_a_per_cent_is_shown_and_typed_as_one(app):
    lines = [f"{n}%,{'high' if n > 7 else 'low'}" for n in range(20)]
    app.use_file("rates.csv", "\n".join(["rate,y", *lines]).encode()).workspace.predict.task.set(PredictTask.ONE_ROW)
    assert app.workspace.tree.tree.branches(0)[0].label == "≤ 7.5%"
    at = app.open("predict")
    next(field for field in at.number_input if field.label.startswith("rate")).set_value(14).run()
    assert app.workspace.own.typed_row.value == {"rate": 0.14}
    assert "After: **high**" in at.info[0].value and "→ 14%" in at.info[0].value.replace("\\", "")
    assert any("rate = 14%" in each.value.replace("\\", "") for each in app.settle().markdown)
