"""A tournament's place on Discord: its channel, its GM, and the messages still to send."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from tiltyard.chat.messages import Button, Colour, Message
from tiltyard.host import Host, Save
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows


class Unsent(NamedTuple):
    nonce: str  # Discord keeps one message of a nonce, however often it is sent
    message: Message


_UNSENT = TypeAdapter(Unsent)


@dataclass(frozen=True)
class Channel:
    """A row of `web_tables.channels`, as it was read."""

    save: Save
    tournament: int
    key: str
    server: str
    channel: str
    gm: str
    role: str
    posted: int
    reminded: str
    threads: str

    @classmethod
    def all(cls, save: Save, **equal: object) -> list["Channel"]:
        rows = Rows(save.database, web_tables.channels).all(**equal)
        return [cls(save, **row._asdict()) for row in rows]

    @classmethod
    def open(cls, save: Save, host: Host, server: str, channel: str, gm: str) -> "Channel":
        """Post here from now on. Within one server it keeps its role, buttons and unsent posts."""
        rows, ours = Rows(save.database, web_tables.channels), {"tournament": host.id}
        place = {"channel": channel, "gm": gm, "posted": host.version().number, "threads": "{}"}
        if not rows.change(place, **ours, server=server):
            cls.close(save, host)
            key = secrets.token_hex(4)
            rows.add(**ours, **place, key=key, server=server, role="", reminded="")
        return cls.all(save, **ours)[0]

    @staticmethod
    def close(save: Save, host: Host) -> None:
        for table in (web_tables.channels, web_tables.outbox):
            Rows(save.database, table).drop(tournament=host.id)

    @property
    def host(self) -> Host:
        return self.save.tournament(self.tournament)

    def change(self, values: dict[str, Any], **still: object) -> bool:
        """False if the row is no longer as `still` says."""
        rows = Rows(self.save.database, web_tables.channels)
        return bool(rows.change(values, tournament=self.tournament, **still))

    def id_for(self, action: str, *arguments: object) -> str:
        """All that a press needs is in its id, so it works after a restart."""
        return ":".join(map(str, (action, self.key, *arguments)))

    def button(
        self, label: str, action: str, *arguments: object, colour: Colour = "secondary"
    ) -> Button:
        return Button(label, self.id_for(action, *arguments), colour)

    # Live matches

    def thread_ids(self) -> dict[str, str]:
        """By match, as they are now. One is empty until Discord has made it."""
        (now,) = self.all(self.save, tournament=self.tournament)
        return dict(json.loads(now.threads))

    def set_thread_ids(self, ids: dict[str, str]) -> None:
        with self.host.transaction():
            self.change({"threads": json.dumps(self.thread_ids() | ids)})

    # The outbox

    @property
    def _outbox(self) -> Rows:
        return Rows(self.save.database, web_tables.outbox)

    def post(self, messages: Iterable[Message]) -> None:
        """They wait in the save until Discord has taken them."""
        with self.host.transaction():
            last = max((x.number for x in self._outbox.all(tournament=self.tournament)), default=0)
            for number, message in enumerate(messages, last + 1):
                stored = _UNSENT.dump_json(Unsent(secrets.token_hex(12), message)).decode()
                self._outbox.add(tournament=self.tournament, number=number, message=stored)

    def unsent(self) -> dict[int, Unsent]:
        rows = self._outbox.all(tournament=self.tournament)
        return {row.number: _UNSENT.validate_json(row.message) for row in rows}

    def sent(self, number: int) -> None:
        self._outbox.drop(tournament=self.tournament, number=number)
