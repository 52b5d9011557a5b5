import os
import sys
import threading

import pytest

from dashboard.state.jobs import Job
from engine.threads import in_threads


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
