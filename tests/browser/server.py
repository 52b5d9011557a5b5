"""A dashboard on a free port of 127.0.0.1, started from outside the checkout."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[2]


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def server_process(file=None, prelude="", **options):
    """Run `serve(file, **options)` after the code in `prelude`, and kill it without warning at the end."""
    file = str(Path(file).resolve()) if file else None
    code = f"{prelude}\nfrom dashboard.launch import serve\nserve({file!r}, port=0, open_browser=False, **{options!r})"
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=environment, stdout=subprocess.PIPE) as process,
    ):
        try:
            announced = re.search(r"http://\S+", process.stdout.readline().decode())
            assert announced, "the server did not start"
            yield Server(announced.group(), process.pid)
        finally:
            process.kill()


@contextmanager
def running_server(file=None, **options):
    """The address of such a server."""
    with server_process(file, **options) as server:
        yield server.url
