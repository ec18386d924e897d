"""Codes by which a phone joins a game night. Each gives one private link, once, and soon lapses.

So a code that the whole table has seen is worthless as soon as its player has used it.
"""

import hashlib
import json
import secrets
from collections import Counter

from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.host.access.links import Links, player_id
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows

MINUTES = 10


class Codes:
    def __init__(self, host: Host) -> None:
        self.host, self.rows = host, Rows(host.repository.database, web_tables.secrets)

    def new(self, name: str) -> str:
        """In place of any earlier one. The save keeps only its hash."""
        code = f"{int(self.host.now().timestamp()):x}-{secrets.token_urlsafe(16)}"
        whose = json.dumps(["code", self.host.id, player_id(self.host.view(), name)])
        with self.host.transaction():
            self.rows.drop(value=whose)
            self.rows.add(name=self._key(code), value=whose)
        return code

    def whose(self, code: str) -> str:
        if row := self.rows.first(name=self._key(code)):
            age = self.host.now().timestamp() - int(code.partition("-")[0], 16)
            name = self.host.view().names_by_id.get(json.loads(row.value)[-1])
            if name and age <= 60 * MINUTES:
                return name
        raise Refused("that code has been used, or is too old; ask the GM to show yours again")

    def use(self, code: str) -> str:
        """A link's token. The player's other links go on working, and the record tells of it."""
        with self.host.transaction():
            name = self.whose(code)
            self.rows.drop(name=self._key(code))
            self.host.record(f"A phone joined the game night as {name}.")
            links = Links(self.host.repository.database)
            return links.issue("player", self.host.id, self.host.view().ids[name])

    def links(self) -> Counter[str]:
        """How many links each player has."""
        rows = Links(self.host.repository.database).rows.all(tournament=self.host.id)
        names = self.host.view().names_by_id
        return Counter(names[row.entrant] for row in rows if row.entrant in names)

    def _key(self, code: str) -> str:
        return hashlib.sha256(ascii((self.host.id, code)).encode()).hexdigest()
