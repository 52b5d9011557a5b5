"""Draw a tree's rows and columns. The generator is SplitMix64, so a seed means the same under any NumPy."""

from typing import Any

from ..arrays import Array
from .jit import i64, kernel, step, u64
from .layout import MOST_REPEATS


@step
def _random(key: int, position: int) -> Any:
    bits = u64(key) + u64(position + 1) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@step
def random_below(key: int, position: int, limit: int) -> Any:
    return i64(((_random(key, position) >> u64(32)) * u64(limit)) >> u64(32))


@step
def child_key(key: int, branch: int) -> Any:
    return _random(~u64(key), branch)


@kernel
def path_key(key: int, branches: Array) -> int:
    """Return the key of the node that these branches lead to, from a root with this key."""
    for branch in branches:
        key = child_key(key, branch)
    return key


@kernel
def draw_bootstrap(key: int, repeats: Array) -> None:
    """Draw as many rows as there are, with replacement, and count each in `repeats`."""
    stream = _random(key, -1)
    for draw in range(len(repeats)):
        repeats[u64(random_below(stream, draw, len(repeats)))] += 1


@kernel
def draw_fractions(key: int, fractions: Array) -> None:
    """Make the draws of `draw_bootstrap`, as numbers from 0 up to 1."""
    stream = _random(key, -1)
    for draw in range(len(fractions)):
        fractions[draw] = (_random(stream, draw) >> u64(32)) / 2.0**32


@kernel
def fill_entries(rows: Array, repeats: Array, labels: Array, entries: Array) -> Any:
    """List those of the rows that were drawn, and return the number of entries."""
    count = i64(0)
    for row in rows:
        left = i64(repeats[row])
        while True:
            entry = entries[u64(count)]
            entry.row, entry.label, entry.repeats = row, labels[row], min(left, MOST_REPEATS)
            count += left > 0
            left -= MOST_REPEATS
            if left <= 0:
                break
    return count
