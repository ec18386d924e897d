"""Private links. Only a hash of each is kept, so a copy of the save opens nobody's page."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host.host import Host
from tiltyard.host.views.view import View
from tiltyard.store import web_tables
from tiltyard.store.database import Database
from tiltyard.store.web_tables import Rows
from tiltyard.text import listing

TOKEN_BYTES = 24

# The owner runs every tournament of the save that has not been handed over to a GM of its own.
Role = Literal["owner", "gm", "player"]


class Link(NamedTuple):
    id: int
    role: Role
    tournament: int | None
    entrant: Id | None

    def player_in(self, view: View) -> str | None:
        return view.names_by_id.get(self.entrant or "")


def player_id(view: View, name: str) -> Id:
    if name not in view.ids or name in view.stock:
        raise Refused(f"no player has a sheet called {name}")
    return view.ids[name]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Links:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.rows = Rows(database, web_tables.links)

    def find(self, token: str) -> Link | None:
        row = self.rows.first(digest=_digest(token))
        return Link(row.id, row.role, row.tournament, row.entrant) if row else None

    def issue(self, role: Role, tournament: int | None = None, entrant: Id | None = None) -> str:
        token = secrets.token_urlsafe(TOKEN_BYTES)
        self.rows.add(digest=_digest(token), role=role, tournament=tournament, entrant=entrant)
        return token

    def for_owner(self, revoke: bool = False) -> str:
        """Another link for the owner. With `revoke`, the earlier ones stop working."""
        with self.database.transaction():
            if revoke:
                self.rows.drop(role="owner")
            return self.issue("owner")

    def for_players(self, host: Host, names: Sequence[str]) -> dict[str, str]:
        """New links in place of any old ones. The record says so, as a link reads orders."""
        with host.transaction():
            view, tokens = host.view(), {}
            for name in names:
                self.rows.drop(tournament=host.id, entrant=player_id(view, name))
                tokens[name] = self.issue("player", host.id, view.ids[name])
            if not tokens:
                raise Refused("every player has a link already")
            whom = listing(names) if len(names) <= 4 else f"each of {len(names)} players"
            host.record(f"The GM made a new private link for {whom}.")
            return tokens

    def linked(self, host: Host, view: View) -> list[str]:
        """The players who have a link."""
        linked = {row.entrant for row in self.rows.all(tournament=host.id)}
        return [name for name, entrant in view.ids.items() if entrant in linked]

    def handed_over(self, tournament: int) -> bool:
        return bool(self.rows.first(tournament=tournament, role="gm"))

    def hand_over(self, host: Host) -> str:
        """The link of the tournament's next GM. Whoever ran it until now no longer can."""
        with host.transaction():
            self.rows.drop(tournament=host.id, role="gm")
            host.record("The tournament was handed over to another GM.")
            return self.issue("gm", host.id)

    def take_back(self, host: Host) -> None:
        with host.transaction():
            if self.handed_over(host.id):
                self.rows.drop(tournament=host.id, role="gm")
                host.record("The owner of the save took over as GM.")


def signing_key(database: Database) -> str:
    """What signs cookies: the same for every process, and after a restart."""
    rows = Rows(database, web_tables.secrets)
    with database.transaction() as connection:
        database.lock(connection)
        if row := rows.first(name="cookies"):
            return str(row.value)
        key = secrets.token_hex(32)
        rows.add(name="cookies", value=key)
        return key
