"""One progress report for work that grows several forests."""

from ..forests import Progress


def stage(progress: Progress | None, n_before: int, n_stages: int) -> Progress | None:
    """Report one of several equal stages as a part of the whole."""
    if progress is None:
        return None
    return lambda done, total: progress(n_before * total + done, n_stages * total)
