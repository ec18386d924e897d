"""A thread each for deadlines and webhooks, so that neither waits for the other."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tiltyard.errors import Refused
from tiltyard.host.host import Host
from tiltyard.host.jobs.deadlines import Deadlines, timed
from tiltyard.host.jobs.webhook import Webhook, hooked
from tiltyard.host.save import Save
from tiltyard.store.database import Database

TICK = 1.0  # seconds

log = logging.getLogger("tiltyard.server")


@contextmanager
def running_jobs(save: Save, webhook_origin: str | None, tick: float = TICK) -> Iterator[None]:
    def keep_time(host: Host) -> None:
        Deadlines(host).keep()

    def send_posts(host: Host) -> None:
        Webhook(host, webhook_origin).deliver(host.now().timestamp())

    stop = threading.Event()
    threads = [
        threading.Thread(target=_every, args=(tick, stop, save, *job), daemon=True)
        for job in ((timed, keep_time), (hooked, send_posts))
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(2)


def _every(
    tick: float,
    stop: threading.Event,
    save: Save,
    which: Callable[[Database], list[int]],
    job: Callable[[Host], None],
) -> None:
    told: dict[int, str] = {}  # so that a lasting fault is logged once
    while not stop.wait(tick):
        tournaments = []
        with suppress(Refused):  # the database is away, which every page reports
            tournaments = which(save.database)
        for t in tournaments:
            try:
                job(save.tournament(t))
                told.pop(t, None)
            except Exception as error:  # one tournament's fault must not stop the others' clocks
                if told.get(t) != repr(error):
                    log.error("tournament %d: %s failed: %r", t, job.__name__, error)
                told[t] = repr(error)
