"""Orders that arrive together share one commit, since a commit waits for the disk."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import Context, copy_context
from functools import partial
from typing import NamedTuple

from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.host.access.answers import Answer, AnswerBatch
from tiltyard.store.database import StorageError


class _Waiting(NamedTuple):
    use_case: Callable[[Host], Json]
    sent: Answer | None
    request: Context
    outcome: Future[Json]


class OrderQueue:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._waiting: deque[_Waiting] = deque()
        self._committing = False
        self._committed = threading.Condition()

    def do(self, use_case: Callable[[Host], Json], sent: Answer | None) -> Json:
        """Returns once it is committed, and is refused alone. See `Host.order_together`."""
        self._waiting.append(ours := _Waiting(use_case, sent, copy_context(), Future()))
        with self._committed:
            self._committed.wait_for(lambda: ours.outcome.done() or not self._committing)
            if ours.outcome.done():
                return ours.outcome.result()
            self._committing = True
        try:
            self._commit()
        finally:
            with self._committed:
                self._committing = False
                self._committed.notify_all()
        return ours.outcome.result()

    def _commit(self) -> None:
        batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
        outcomes: Sequence[Json | Exception]
        try:
            outcomes, _ = self.host.order_together(partial(_work, batch), lambda x: x[1].write())
        except Exception as error:  # nothing was kept, and each of them must hear it
            outcomes = [error] * len(batch)
        for outcome, one in zip(outcomes, batch, strict=True):
            if isinstance(outcome, Exception):
                one.outcome.set_exception(outcome)
            else:
                one.outcome.set_result(outcome)


def _work(batch: list[_Waiting], host: Host) -> tuple[list[Json | Refused], AnswerBatch]:
    answers = AnswerBatch(host.repository.database, [one.sent for one in batch if one.sent])
    outcomes = []
    for use_case, sent, request, _ in batch:
        act = partial(request.run, use_case, host)
        outcomes.append(_attempt(partial(answers.once, sent, act) if sent else act))
    return outcomes, answers


def _attempt(act: Callable[[], Json]) -> Json | Refused:
    try:
        return act()
    except StorageError:
        raise
    except Refused as refusal:
        return refusal
