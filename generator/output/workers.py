"""Runs tasks, on several cores when there is enough to do."""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ..errors import InputError
from ..signals import STOP_SIGNALS
from .progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from ..pipeline import Task

    Results = Generator[tuple[Task, dict[str, str]], None, None]

# A weight of 1 is about a byte of schema. Less work does not repay a worker's start.
_WEIGHT_PER_WORKER = 100_000
# Light tasks are sent together, or workers would often wait for their next one.
_WEIGHT_PER_BATCH = 20_000
# Each takes about 100 MB, and more would only wait for the one process that writes.
_MAX_WORKERS = 8
# Above this, workers are spawned, since a fork would copy much of this process.
_MAX_WEIGHT_TO_FORK = 5_000_000


def run_tasks(tasks: "list[Task]", progress: Progress) -> "Results":
    """Yields each task with its output, in no fixed order."""
    total = sum(task.weight for task in tasks)
    count = min(_cores(), _MAX_WORKERS, len(tasks), total // _WEIGHT_PER_WORKER)
    done = 0
    progress.status = "Generating"
    results = _in_workers(tasks, count) if count > 1 else ((t, t.run()) for t in tasks)
    with closing(results):
        for task, texts in results:
            done += task.weight
            progress.status = f"Generating: {done / (total or 1):.0%}"
            yield task, texts
    progress.status = "Finishing"


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_workers(tasks: "list[Task]", count: int) -> "Results":
    # Not a Pool, which hangs if a worker is killed, nor an executor, which cannot
    # stop a running task.
    import multiprocessing
    from multiprocessing.connection import wait

    is_large = sum(task.weight for task in tasks) > _MAX_WEIGHT_TO_FORK
    spawn = multiprocessing.get_context("spawn")
    process = spawn.Process if is_large else multiprocessing.Process
    queue = sorted(tasks, key=lambda task: task.weight)
    running: dict[Connection, list[Task]] = {}
    workers = []

    def assign(pipe: "Connection") -> None:
        batch, weight = list["Task"](), 0
        while queue and weight < _WEIGHT_PER_BATCH:
            batch.append(queue.pop())  # The heaviest goes first.
            weight += batch[-1].weight
        if batch:
            running[pipe] = batch
            pipe.send(batch)

    pipes = []
    try:
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            worker = process(target=_work, args=(theirs,), daemon=True)
            with _ctrl_c_postponed():
                worker.start()
                workers.append(worker)
            pipes.append(ours)
            theirs.close()
        for pipe in pipes:
            assign(pipe)
        while running:
            ready = wait(list(running))
            for pipe in [pipe for pipe in running if pipe in ready]:
                batch, results = running.pop(pipe), pipe.recv()
                if isinstance(results, Exception):
                    raise results
                assign(pipe)
                yield from zip(batch, results, strict=True)
    except (EOFError, OSError):
        raise InputError(
            "a worker process ended abruptly; the system may be out of memory"
        ) from None
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


@contextmanager
def _ctrl_c_postponed() -> Iterator[None]:
    """Blocks stop signals, so that a new worker is safe until it can ignore them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(pipe: "Connection") -> None:
    for number in STOP_SIGNALS:  # The parent handles these.
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # A task's many small objects live until its end, so they are collected only then.
    gc.set_threshold(1_000_000)
    try:
        while True:
            pipe.send(_attempt(pipe.recv()))
            gc.collect(1)
    except (EOFError, OSError):
        return


def _attempt(tasks: "list[Task]") -> list[dict[str, str]] | Exception:
    try:
        return [task.run() for task in tasks]
    except InputError as error:
        return error
    except Exception:  # As text, because not every exception can be pickled.
        return RuntimeError(f"a worker process failed:\n{traceback.format_exc()}")


def _end_with_parent() -> None:
    """Exits when the parent dies, since a worker also holds the folder's lock."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
