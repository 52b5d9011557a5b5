"""The server's own threads: one compiles the kernels, and one tends the store."""

import gc
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.warmup import MOST_INTERPRETED, is_warm, warm_up

from .state.store import STORE

COMPILING = "Compiling for this computer, on the first start only"
SECONDS_FOR_FIRST_PAGE = 10

# A tiny table needs no compiled kernel, and its first page is drawn far sooner if the compiler waits for it.
_may_compile = threading.Event()


@cache
def start_threads() -> threading.Thread:
    """Start them, once, and return the one that compiles."""
    threading.Thread(target=STORE.tend, daemon=True).start()
    thread = threading.Thread(target=_compile, daemon=True)
    thread.start()
    return thread


def wait_until_compiled() -> None:
    _may_compile.set()
    start_threads().join()


def _compile() -> None:
    def wait_for_first_page() -> None:
        _may_compile.wait(SECONDS_FOR_FIRST_PAGE)
        _may_compile.set()

    warm_up(before=wait_for_first_page)
    # Streamlit collects garbage after every click. Going through the libraries' objects would be most of its cost.
    gc.collect()
    gc.freeze()


@contextmanager
def compiling_shown(place: DeltaGenerator, n_cells: int) -> Iterator[None]:
    """Say in `place` why the block is slow, if it is and the kernels are still being compiled."""
    start_threads()
    if n_cells > MOST_INTERPRETED:
        _may_compile.set()
    with ExitStack() as stack:
        stack.callback(_may_compile.set)
        if _may_compile.is_set() and not is_warm():
            with place:
                stack.enter_context(st.spinner(COMPILING, show_time=True))
        yield
