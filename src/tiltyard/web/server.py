"""Running the site: Waitress for the pages, and a thread each for deadlines and webhooks."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import waitress

from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.host.deadlines import Deadlines, timed
from tiltyard.host.webhook import Webhook, hooked
from tiltyard.store import Database
from tiltyard.web.app import create_app
from tiltyard.web.guard import LOOPBACK
from tiltyard.web.limits import MAX_GM_FORM_BYTES
from tiltyard.web.site import Site

THREADS = 32  # most of them wait for a shared commit, when orders come in a crowd
CONNECTIONS = 500  # Windows waits on at most 512 sockets
TICK = 1.0  # seconds

log = logging.getLogger("tiltyard.server")


def listen(site: Site, host: str, port: int) -> Any:
    """A Waitress server that is bound, and not yet running."""
    if host not in LOOPBACK and not site.address:
        raise Refused(f"to listen on {host}, give the address that visitors will use with --url")
    behind_proxy = {}
    if site.address and site.address.secure:
        proxy = "127.0.0.1" if host in LOOPBACK else "*"
        behind_proxy = {"url_scheme": "https", "trusted_proxy": proxy}
        behind_proxy["trusted_proxy_headers"] = "x-forwarded-for"
    try:
        bound = socket.create_server((host, port), backlog=1024)
    except OSError as error:
        raise Refused(
            f"can't listen on {host}:{port}: {error.strerror}; try another --port"
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a crowd is no cause for alarm
    return waitress.create_server(
        create_app(site),
        sockets=[bound],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_timeout=30,
        asyncore_use_poll=True,
        max_request_body_size=2 * MAX_GM_FORM_BYTES,
        **behind_proxy,
    )


@contextmanager
def clockwork(site: Site, tick: float = TICK) -> Iterator[None]:
    """Keeps deadlines and sends posts meanwhile, each in its own thread so that neither waits."""

    def keep_time(host: Host) -> None:
        Deadlines(host).keep(site.now())

    def send_posts(host: Host) -> None:
        Webhook(host, site.webhook_origin).deliver(site.now().timestamp())

    stop = threading.Event()
    threads = [
        threading.Thread(target=_every, args=(tick, stop, site, *job), daemon=True)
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
    site: Site,
    which: Callable[[Database], list[int]],
    job: Callable[[Host], None],
) -> None:
    told: dict[int, str] = {}  # so that a lasting fault is logged once
    while not stop.wait(tick):
        tournaments = []
        with suppress(Refused):  # the database is away, which every page reports
            tournaments = which(site.save.database)
        for t in tournaments:
            try:
                job(site.save.tournament(t))
                told.pop(t, None)
            except Exception as error:  # one tournament's fault must not stop the others' clocks
                if told.get(t) != repr(error):
                    log.error("tournament %d: %s failed: %r", t, job.__name__, error)
                told[t] = repr(error)
