"""Orders that arrive together share one commit, since a commit waits for the disk."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.store.database import StorageError

T = TypeVar("T")


class OrderQueue:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._lock = threading.Lock()

    def do(self, use_case: Callable[[], T]) -> T:
        """Returns once it is committed. It may run in another thread, and is refused alone."""
        ours: Future[T] = Future()
        self._waiting.append((use_case, ours))
        with self._lock:
            if not ours.done():
                self._commit([self._waiting.popleft() for _ in range(len(self._waiting))])
        return ours.result()

    def _commit(self, batch: list[tuple[Callable[[], Any], Future[Any]]]) -> None:
        try:
            with self.host.transaction():
                outcomes = [_attempt(use_case) for use_case, _ in batch]
        except Exception as error:  # nothing was kept, and each of them must hear it
            outcomes = [error] * len(batch)
        for outcome, (_, future) in zip(outcomes, batch, strict=True):
            (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)


def _attempt(use_case: Callable[[], Any]) -> Any:
    try:
        return use_case()
    except StorageError:
        raise
    except Refused as refusal:
        return refusal
