"""Who is asking. A browser's cookie holds the private links that were opened in it."""

import hashlib

from flask import g, session

from tiltyard.host.access.links import Link
from tiltyard.host.lazy import lazy
from tiltyard.web.site.shared import site

MOST_LINKS = 24  # that fit in a cookie


class Keys:
    """Links are looked up at every request, so a replaced one stops working at once."""

    @lazy
    def held(self) -> dict[str, Link]:
        found = ((token, site().links.find(token)) for token in session.get("links", ()))
        return {token: link for token, link in found if link}

    def add(self, token: str) -> None:
        session.permanent = True
        session["links"] = [*(one for one in self.held if one != token), token][-MOST_LINKS:]
        del self.held

    @property
    def owner(self) -> bool:
        return any(link.role == "owner" for link in self.held.values())

    @property
    def any_gm(self) -> bool:
        return any(link.role != "player" for link in self.held.values())

    def runs(self, tournament: int) -> bool:
        if any((one.role, one.tournament) == ("gm", tournament) for one in self.held.values()):
            return True
        return self.owner and not site().links.handed_over(tournament)

    def players(self, tournament: int) -> dict[str, Link]:
        return {
            token: link
            for token, link in self.held.items()
            if (link.role, link.tournament) == ("player", tournament)
        }


def holder() -> str:
    """It changes when the browser gains or forgets a link, and tells nothing of them."""
    return hashlib.sha256(" ".join(session.get("links", ())).encode()).hexdigest()[:12]


def keys() -> Keys:
    found: Keys = g.setdefault("keys_held", Keys())
    return found
