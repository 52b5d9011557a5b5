import os
import sys
import threading

import pytest

from dashboard.state.jobs import Job, Jobs
from engine.threads import in_threads
from engine.wording import time_left


@pytest.mark.skipif(sys.platform != "linux" or os.nice(0) == 19, reason="needs a priority a thread, with room to drop")
def test_long_work_and_its_threads_give_way_to_the_rest_of_the_server():
    before = os.nice(0)
    job = Job(lambda progress: in_threads(os.nice, [0, 0], 2), key=None)
    assert job.wait(30)
    assert min(job.result) > before == os.nice(0)


def test_a_cancelled_job_stays_cancelled_when_cancelled_again():
    gate = threading.Event()
    job = Job(lambda progress: gate.wait(30) and progress(1, 2), key=None)
    job.cancel()
    gate.set()
    assert job.wait(30)
    job.cancel()
    assert job.cancelled


@pytest.mark.parametrize("ending", ["a tab opens", "it is dropped"])
def test_work_waits_once_no_tab_has_been_open_for_a_minute(ending):
    jobs, open_tabs, gate = Jobs(), {"first"}, threading.Event()
    job = jobs["work"] = Job(lambda progress: gate.wait(30) and (progress(1, 2) or "done"), key=None)
    jobs.tabs.add("first")
    jobs.pause_if_unwatched(open_tabs.__contains__, now=100)
    open_tabs.clear()
    jobs.pause_if_unwatched(open_tabs.__contains__, now=161)
    gate.set()
    assert not job.wait(0.1) and job.done == 0
    if ending == "a tab opens":
        jobs.tabs.add("second")
        jobs.pause_if_unwatched({"second"}.__contains__, now=500)
    else:
        jobs.drop("work")
    assert job.wait(30) and job.result == ("done" if ending == "a tab opens" else None)


def test_work_goes_on_through_a_short_absence():
    jobs, gate = Jobs(), threading.Event()
    job = jobs["work"] = Job(lambda progress: gate.wait(30) and progress(1, 2), key=None)
    jobs.tabs.add("tab")
    for now, is_open in [(0, True), (100, True), (159, False)]:
        jobs.pause_if_unwatched(lambda _, is_open=is_open: is_open, now)
    gate.set()
    assert job.wait(30) and job.done == 1


def test_the_time_left_follows_the_pace_after_the_first_piece_of_work():
    now = [0]

    def work(progress):
        for now[0], done in [(0, 0), (40, 10), (50, 20)]:  # the first piece had to compile
            progress(done, 100)

    job = Job(work, key=None, clock=lambda: now[0])
    assert job.wait(30) and job.seconds_left == 80
    assert [time_left(seconds) for seconds in (12, 80, 200)] == [
        "about 15 seconds left",
        "about 1 minute left",
        "about 3 minutes left",
    ]
