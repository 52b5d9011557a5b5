"""A table with dates, on every page."""

import datetime

import pandas as pd
import pytest

from dashboard.state.page_choices import PredictTask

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
