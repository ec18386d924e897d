"""What the pages of one server share."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar

from flask import current_app, request

from tiltyard.host import Host, Save
from tiltyard.host.links import Links
from tiltyard.web.crowd import Crowd
from tiltyard.web.guard import Address
from tiltyard.web.limits import Limits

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
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        self.links = Links(self.save.database)
        self.pulses: dict[int, tuple[datetime, Any]] = {}  # the latest of each tournament
        self._crowds: dict[int, Crowd] = {}
        self._kept = lru_cache(KEPT_PAGES)(_Once)

    def crowd(self, host: Host) -> Crowd:
        return self._crowds.get(host.id) or self._crowds.setdefault(host.id, Crowd(host))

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
