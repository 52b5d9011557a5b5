"""The one error that users see, and the limits past which it is raised."""

MAX_UPLOAD_BYTES = 200 * 1024**2
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_TREES = 5_000
MAX_SEED = 2**32 - 1

OUT_OF_MEMORY = "The computer ran out of memory: try fewer rows, columns or trees."


class InputError(ValueError):
    """Something is wrong with the data, a file or an option. The message names the cause and what to do."""
