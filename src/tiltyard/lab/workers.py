"""Sharing long work among cores or machines.

Work is cut into tasks whose results depend on nothing but their arguments, and the cuts don't
depend on who does them. So any number of workers gives the same answer.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

from tiltyard.errors import Refused, missing_extra

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], object]  # the stage, its tasks done, and all its tasks

MAX_WORKERS = 61  # the most that Windows waits on


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # a container may get fewer than it sees
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MAX_WORKERS)


class Workers:
    """`count` processes, this one among them (by default one for each core), or a Dask cluster.

    A script that uses more than one needs `if __name__ == "__main__":`, as for `multiprocessing`.
    """

    patience = 1.5  # seconds of work that are not worth starting processes for

    def __init__(
        self,
        count: int | None = None,
        *,
        scheduler: str | None = None,
        progress: Progress = lambda stage, done, tasks: None,
    ) -> None:
        self.count = cores() if count is None else count
        if not 1 <= self.count <= MAX_WORKERS:
            raise Refused(f"can't use {count} workers; give a number from 1 to {MAX_WORKERS}")
        self.progress = progress
        self._client = _connect(scheduler) if scheduler else None
        self._pool: ProcessPoolExecutor | None = None
        self._worked = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if self._client:
            self._client.close()

    def map(self, stage: str, work: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        """Each task's result, in the order of the tasks."""
        results: dict[int, R] = {}
        self.progress(stage, 0, len(tasks))
        for at, result in (self._on_cluster if self._client else self._here)(work, tasks):
            results[at] = result
            self.progress(stage, len(results), len(tasks))
        return [results[at] for at in range(len(tasks))]

    def _here(self, work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[tuple[int, R]]:
        waiting = list(enumerate(tasks))[::-1]
        running: dict[int, Future[R]] = {}
        while waiting or running:
            if self._pool:
                # Each has a task in hand and one ready, except at the very end.
                with _deaf(), suppress(BrokenExecutor):
                    while len(running) < min(2 * (self.count - 1), len(waiting) - 1):
                        running[waiting[-1][0]] = self._pool.submit(work, waiting[-1][1])
                        waiting.pop()
            if waiting:
                at, task = waiting.pop()
                began = time.perf_counter()
                yield at, work(task)
                self._consider_help(time.perf_counter() - began, len(waiting))
            for at in [at for at, future in running.items() if future.done() or not waiting]:
                try:
                    yield at, running.pop(at).result()
                except BrokenExecutor:  # a worker was killed
                    waiting.append((at, tasks[at]))

    def _consider_help(self, seconds: float, tasks_left: int) -> None:
        # A first task loads the tables, so it says little about the rest.
        to_come = seconds * tasks_left if self._worked else 0.0
        self._worked += seconds
        if self._worked + to_come > self.patience:
            self.enlist()

    def enlist(self) -> None:
        """Have the other processes join the next work from its start, as it is known to be long."""
        if self.count > 1 and not self._pool:
            # Spawned everywhere: Windows can do nothing else, and forks don't mix with threads.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(
                self.count - 1, context, _enlist, (gc.get_threshold(),)
            )

    def _on_cluster(self, work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[tuple[int, R]]:
        from distributed import KilledWorker, as_completed

        assert self._client
        if not self._client.nthreads():
            raise Refused("the cluster has no workers; start some with: dask worker ADDRESS")
        places = {future: at for at, future in enumerate(self._client.map(work, tasks, pure=False))}
        try:
            for future in as_completed(list(places), loop=self._client.loop):  # type: ignore[no-untyped-call]
                yield places[future], future.result()
        except (KilledWorker, OSError, CancelledError) as error:
            raise Refused(f"the cluster could not finish the work: {error}") from None


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("a cluster needs Dask", "cluster") from None
    try:
        return Client(scheduler, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Refused(f"found no Dask scheduler at {scheduler}: {error}") from None


@contextmanager
def _deaf() -> Iterator[None]:
    """Processes started in here ignore Ctrl-C from their first instant, and so print nothing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _enlist(collecting: tuple[int, int, int]) -> None:
    """A worker leaves Ctrl-C to its parent, collects garbage as it does, and doesn't outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*collecting)
    atexit.register(os._exit, 0)  # it has no files to close, and its parent waits while it tidies

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
