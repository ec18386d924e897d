"""Codes by which a phone joins a game night. Each gives one private link, once, and soon lapses.

So a code that the whole table has seen is worthless as soon as its player has used it.
"""

import hashlib
import json
import secrets
from collections import Counter

from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.host.access.links import Links
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows

MINUTES = 10


class Codes:
    def __init__(self, host: Host) -> None:
        self.host, self.rows = host, Rows(host.repository.database, web_tables.secrets)

    def new(self, name: str) -> str:
        """In place of any earlier one. The save keeps only its hash."""
        view = self.host.view()
        if name not in view.ids or name in view.stock:
            raise Refused(f"no player has a sheet called {name}")
        code = f"{int(self.host.now().timestamp()):x}-{secrets.token_urlsafe(16)}"
        whose = json.dumps(["code", self.host.id, view.ids[name]])
        with self.host.transaction():
            self.rows.drop(value=whose)
            self.rows.add(name=self._key(code), value=whose)
        return code

    def whose(self, code: str) -> str:
        if row := self.rows.first(name=self._key(code)):
            age = self.host.now().timestamp() - int(code.partition("-")[0], 16)
            if age <= 60 * MINUTES and (name := self._names().get(json.loads(row.value)[-1])):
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
        names = self._names()
        return Counter(names[row.entrant] for row in rows if row.entrant in names)

    def _names(self) -> dict[Id, str]:
        return {entrant: name for name, entrant in self.host.view().ids.items()}

    def _key(self, code: str) -> str:
        return hashlib.sha256(ascii((self.host.id, code)).encode()).hexdigest()
