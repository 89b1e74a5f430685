"""Keeps a large run's planning from weighing on the rest of it."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collected_afterwards() -> Iterator[None]:
    """For work that needs nearly all that it makes until its end, and little after."""
    gc.disable()
    try:
        yield
        gc.collect(0)
        gc.freeze()  # What is left stays to the end, in each forked worker too.
    finally:
        gc.enable()
    # glibc keeps what was freed below anything still in use: half of the whole.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
