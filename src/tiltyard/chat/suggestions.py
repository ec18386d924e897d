"""What Discord offers while a member types a command's option."""

from collections.abc import Callable, Iterable

from tiltyard.chat.messages import OPTIONS
from tiltyard.chat.request import Request
from tiltyard.host.clock.timetable import zones
from tiltyard.text import fold


def _entrants(request: Request) -> Iterable[str]:
    return request.host.view().ids


def _cities(request: Request) -> Iterable[str]:
    """Other zones, such as EST, may have no summer time."""
    return (one for one in zones() if "/" in one and not one.startswith("Etc/"))


# By the option's name, in any command.
OFFERS: dict[str, Callable[[Request], Iterable[str]]] = {
    **dict.fromkeys(("entrant", "against", "winner", "loser"), _entrants),
    "zone": _cities,
}


def suggestions(request: Request, option: str, typed: str) -> list[str]:
    return [one for one in OFFERS[option](request) if fold(typed) in fold(one)][:OPTIONS]
