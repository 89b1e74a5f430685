"""Keeps the garbage collector, and what planning used, from weighing on a large run."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a worker, nearly all of whose objects are freed as their task ends."""
    gc.freeze()
    gc.set_threshold(100_000, 2, 2)


@contextmanager
def collected_afterwards() -> Iterator[None]:
    """For work that needs nearly all that it makes until its end, and little after."""
    gc.disable()
    try:
        yield
        gc.collect(0)
    finally:
        gc.enable()
    # glibc keeps what was freed below anything still in use: half of the whole.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
