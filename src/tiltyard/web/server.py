"""Serving the pages, with Waitress."""

import logging
import socket
from typing import Any

import waitress

from tiltyard.errors import Refused
from tiltyard.web.app import create_app
from tiltyard.web.site.guard import LOOPBACK
from tiltyard.web.site.limits import MAX_GM_FORM_BYTES
from tiltyard.web.site.shared import Site

THREADS = 64  # most of them wait for a shared commit, when orders come in a crowd
CONNECTIONS = 500  # Windows waits on at most 512 sockets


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
