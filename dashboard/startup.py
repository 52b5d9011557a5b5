"""The server's own threads: one compiles the kernels, one tends the store and one collects garbage."""

import gc
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.warmup import MOST_INTERPRETED, is_warm, warm_up

from .state.store import STORE

COMPILING = "Compiling for this computer, on the first start only"
SECONDS_FOR_FIRST_PAGE = 10
SOONEST_COLLECTION, LATEST_COLLECTION = 1, 60  # seconds after the one before

# A tiny table needs no compiled kernel, and its first page is drawn far sooner if the compiler waits for it.
_may_compile = threading.Event()
_has_garbage = threading.Event()


@cache
def start_threads() -> threading.Thread:
    """Start them, once, and return the one that compiles."""
    threading.Thread(target=STORE.tend, daemon=True).start()
    threading.Thread(target=_collect_garbage, daemon=True).start()
    thread = threading.Thread(target=_compile, daemon=True)
    thread.start()
    return thread


def collect_garbage_soon() -> None:
    """Say that something large has been replaced. Only a collection frees what a finished script run refers to."""
    _has_garbage.set()


def _collect_garbage() -> None:
    while True:
        _has_garbage.wait(LATEST_COLLECTION)
        time.sleep(SOONEST_COLLECTION)
        _has_garbage.clear()
        gc.collect()


def _compile() -> None:
    def wait_for_first_page() -> None:
        _may_compile.wait(SECONDS_FOR_FIRST_PAGE)
        _may_compile.set()

    warm_up(before=wait_for_first_page)
    # Later collections then skip the libraries' objects, which would be most of their cost.
    gc.collect()
    gc.freeze()


@contextmanager
def compiling_shown(container: DeltaGenerator, n_cells: int) -> Iterator[None]:
    """Say in `container` why the block is slow, if it is and the kernels are still being compiled."""
    start_threads()
    if n_cells > MOST_INTERPRETED:
        _may_compile.set()
    with ExitStack() as stack:
        stack.callback(_may_compile.set)
        if _may_compile.is_set() and not is_warm():
            with container:
                stack.enter_context(st.spinner(COMPILING, show_time=True))
        yield
