"""Makes a request to stop behave like Ctrl-C, so that a write under way is undone."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP")
    if hasattr(signal, name)
]


class Stopped(KeyboardInterrupt):
    """A signal has asked the command to stop. Its argument is the signal's number."""


def exit_code(error: KeyboardInterrupt) -> int:
    """What a shell would report had the signal ended the process."""
    return 128 + int(error.args[0] if isinstance(error, Stopped) else signal.SIGINT)


@contextmanager
def raising_on_stop() -> Iterator[None]:
    """Raises `Stopped` at the first signal. Later ones must not cut the clean-up short."""

    def stop(number: int, frame: object) -> None:
        for each in before:
            signal.signal(each, signal.SIG_IGN)
        raise Stopped(number)

    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, stop)
        for number in STOP_SIGNALS
        if is_main and signal.getsignal(number) is not signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
