"""Settings for the whole suite."""

from hypothesis import HealthCheck, settings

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
