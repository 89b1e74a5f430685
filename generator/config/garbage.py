"""Keeps Python's garbage collector from scanning what a command still needs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a command's start: the modules and schemas that it loads all stay in use."""
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*before)


def collect_often() -> None:
    """For a run over many configs, each of which leaves garbage. What exists now is kept."""
    gc.freeze()
    gc.set_threshold(5_000)
