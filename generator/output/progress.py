"""A status line, on a terminal only, once a run has taken a second."""

import os
import threading
import time
from contextlib import suppress
from typing import Self

_DELAY = 1.0
_INTERVAL = 0.1
_STDERR = 2


class Progress:
    """A context manager that keeps showing `status` and the elapsed time."""

    def __init__(self) -> None:
        self.status = ""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Self:
        if os.isatty(_STDERR):
            self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _draw(self) -> None:
        # Not through sys.stderr: a worker forked meanwhile would inherit its lock.
        start = time.monotonic()
        width = 0
        with suppress(OSError):
            while not self._stop.wait(_INTERVAL if width else _DELAY):
                line = f"{self.status} ({time.monotonic() - start:.0f} s)".ljust(width)
                width = len(line)
                os.write(_STDERR, f"\r{line}".encode())
            if width:
                os.write(_STDERR, f"\r{' ' * width}\r".encode())
