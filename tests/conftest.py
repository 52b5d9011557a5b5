"""Settings for the whole suite."""

import os
import tempfile
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Kernels check their indices under test. The tests' servers inherit both settings.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "numba"))
# No test, and no server that one starts, may keep work in the user's own folder. This holds on every platform.
KEPT_WORK = tempfile.TemporaryDirectory(prefix="glasswood-kept-")
os.environ["GLASSWOOD_KEEP"] = KEPT_WORK.name

# Seeded, so that a run means the same everywhere; no deadline, because a first example may compile a kernel.
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

DATABASES = ["sqlite", "duckdb", "postgresql", "mariadb"]


# With `-n`, one worker takes all of a database's tests, and so its server starts once.
@pytest.fixture(scope="session", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in DATABASES])
def database(request):
    with import_module("tests.engine.databases").opened(request.param) as database:
        yield database


def pytest_unconfigure():
    KEPT_WORK.cleanup()


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    """With `-n`, compile the kernels once, before any worker has a test, so that workers and servers share them."""
    if session.config.pluginmanager.has_plugin("dsession"):
        import_module("engine.warmup").warm_up()
