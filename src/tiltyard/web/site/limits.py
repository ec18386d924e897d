"""How much one visitor may ask of the server."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from flask import request
from werkzeug.exceptions import TooManyRequests

from tiltyard.text import MAX_FILE_BYTES

MAX_FORM_BYTES = 100_000
MAX_GM_FORM_BYTES = MAX_FILE_BYTES + MAX_FORM_BYTES
SIGN_UPS_AN_HOUR = 60  # from one address, as are the next two
ODDS_A_MINUTE = 30
TABLE_STEPS_A_MINUTE = 600
SOLVES_AT_ONCE = 3  # so that threads are left for orders

_MOST_ADDRESSES = 10_000


class RateLimit:
    """So many requests from one address in so many seconds, counted in this process."""

    def __init__(self, what: str, most: int, seconds: int) -> None:
        self.what, self.most, self.seconds = what, most, seconds
        self._times: dict[str | None, deque[float]] = {}
        self._lock = threading.Lock()

    def spend(self) -> None:
        now = time.monotonic()
        with self._lock:
            times = self._times.pop(request.remote_addr, None) or deque(maxlen=self.most)
            self._times[request.remote_addr] = times
            if len(self._times) > _MOST_ADDRESSES:
                del self._times[next(iter(self._times))]
            if len(times) == self.most and (wait := times[0] + self.seconds - now) > 0:
                raise TooManyRequests(
                    f"The limit is {self.most} {self.what}. Try again in {wait + 1:.0f} seconds.",
                    retry_after=int(wait) + 1,
                )
            times.append(now)


class Limits:
    def __init__(self) -> None:
        self.sign_ups = RateLimit("tries at signing up an hour", SIGN_UPS_AN_HOUR, 3600)
        self.odds = RateLimit("questions of odds a minute", ODDS_A_MINUTE, 60)
        self.table = RateLimit("steps of table mode a minute", TABLE_STEPS_A_MINUTE, 60)
        self._solvers = threading.BoundedSemaphore(SOLVES_AT_ONCE)

    @contextmanager
    def solving(self) -> Iterator[None]:
        if not self._solvers.acquire(timeout=0.25):
            raise TooManyRequests("The heralds are busy with other sums. Try again.", retry_after=2)
        try:
            yield
        finally:
            self._solvers.release()
