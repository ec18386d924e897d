"""What the pages of one server share."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

from flask import current_app, request

from tiltyard.host import Host, Save
from tiltyard.host.access.links import Links
from tiltyard.web.site.guard import Address
from tiltyard.web.site.limits import Limits
from tiltyard.web.site.order_queue import OrderQueue

T = TypeVar("T")

KEPT_PAGES = 256


class _Once:
    """A value that the first of a crowd makes while the others wait."""

    def __init__(self, key: Hashable) -> None:
        self.lock = threading.Lock()
        self.made: list[Any] = []


@dataclass
class Site:
    save: Save
    address: Address | None = None
    webhook_origin: str | None = None
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        self.links = Links(self.save.database)
        self.progress: dict[int, tuple[datetime, Any]] = {}  # the latest of each tournament
        self._queues: dict[int, OrderQueue] = {}
        self._kept = lru_cache(KEPT_PAGES)(_Once)

    def order_queue(self, host: Host) -> OrderQueue:
        return self._queues.get(host.id) or self._queues.setdefault(host.id, OrderQueue(host))

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """The key must name all that the value depends on, the viewer included."""
        once = self._kept(key)
        with once.lock:
            if not once.made:
                once.made.append(make())
        made: T = once.made[0]
        return made

    @property
    def base(self) -> str:
        return self.address.url if self.address else request.host_url.rstrip("/")

    def link(self, token: str, base: str | None = None) -> str:
        """The secret follows a #, so it reaches no log, no referrer and no link preview."""
        return f"{base or self.base}/key#{token}"


def site() -> Site:
    found: Site = current_app.extensions["tiltyard"]
    return found
