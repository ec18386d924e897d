"""One command or press: who it is from, and what they may do."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tiltyard.chat.channel import Channel
from tiltyard.engine.house import read_settings, read_toml
from tiltyard.errors import Refused
from tiltyard.host import Host, Save, Stale, View, Viewer
from tiltyard.host.access.accounts import Accounts
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows
from tiltyard.text import decode


def several(typed: str) -> list[str]:
    """An option is one line, so a | stands between its parts."""
    return [one.strip() for one in typed.split("|") if one.strip()]


def check_turn(view: View, stamp: str, instead: str) -> None:
    """Refuse a button of another turn."""
    if stamp != view.stamp:
        turn = stamp.partition(".")[0]
        since = "was undone" if int(turn) >= view.turn else "has been played"
        now = f"{view.champion} is champion" if view.champion else instead
        raise Stale(f"that was for turn {turn}, which {since} since. Nothing is changed, and {now}")


@dataclass
class Request:
    save: Save
    server: str
    places: Sequence[str]  # the channel, and its parent if it is a thread
    account: str
    roles: Sequence[str]
    owns_bot: bool
    lacking: Sequence[str]  # permissions that the bot needs and has not got here
    arrived: float  # Unix time
    key: str = ""  # of the channel whose button it is
    picked: Sequence[str] = ()  # in a menu
    typed: str = ""  # into a box
    file: tuple[str, bytes] | None = None

    @cached_property
    def channel(self) -> Channel:
        """A button's own; else the one in play here, or the only one in play in this server."""
        ours = Channel.all(self.save, server=self.server)
        if self.key:
            if found := [one for one in ours if one.key == self.key]:
                return found[0]
            raise Refused("that button is of a tournament that is not held in this server now")
        if not ours:
            raise Refused("no tournament is held in this server; a GM begins one with /gm start")
        by_place = ([one for one in ours if one.channel == place] for place in self.places)
        near = next(filter(None, by_place), ours)
        in_play = [one for one in near if not one.host.view().champion] or near[-1:]
        if len(in_play) > 1:
            raise Refused("this server has several tournaments; ask in your tournament's channel")
        return in_play[0]

    @property
    def host(self) -> Host:
        return self.channel.host

    @property
    def accounts(self) -> Accounts:
        return Accounts(self.host)

    def runs(self, channel: Channel) -> bool:
        is_gm = channel.gm == self.account or channel.role in self.roles
        return is_gm and channel.server == self.server

    def with_posts_waiting(self) -> list[str]:
        """The names of such tournaments that the caller runs."""
        return [x.host.name for x in Channel.all(self.save) if self.runs(x) and x.unsent()]

    def as_gm(self) -> Host:
        if not self.runs(self.channel):
            raise Refused("only the GM may do that")
        return self.host

    def as_player(self) -> View:
        view = self.host.view()
        if name := self.accounts.entrant_of(self.account, view):
            return self.host.view(Viewer(name))
        if self.accounts.sign_up_of(self.account, view):
            raise Refused("your sheet is not admitted; /sheet says where it stands")
        way = "if one of the entrants is yours, ask the GM" if view.turn else "/signup enters one"
        raise Refused(f"you have no entrant in this tournament; {way}")

    def text(self) -> str:
        """What was pasted or attached."""
        if self.file and self.typed:
            raise Refused("there is both pasted text and a file; give one at a time")
        return decode(self.file[1], self.file[0]) if self.file else self.typed

    def house_changes(self, rules: str) -> dict[str, Any]:
        """Those of an attached file, and then those typed."""
        changes = read_toml(self.text(), self.file[0]) if self.file else {}
        return read_settings(several(rules), changes)

    # Drafts: what a private message's buttons act on. They last for the turn.

    @property
    def _drafts(self) -> Rows:
        return Rows(self.save.database, web_tables.drafts)

    def new_draft(self, stamp: str, value: object) -> str:
        key, ours = secrets.token_hex(6), {"tournament": self.host.id, "account": self.account}
        with self.host.transaction():
            for old in {row.stamp for row in self._drafts.all(**ours)} - {stamp}:
                self._drafts.drop(**ours, stamp=old)
            self._drafts.add(**ours, key=key, stamp=stamp, value=json.dumps(value))
        return key

    def draft(self, key: str) -> Any:
        if row := self._drafts.first(tournament=self.host.id, key=key, account=self.account):
            return json.loads(row.value)
        raise Stale("that button has been used, or is out of date")

    def change_draft(self, key: str, value: object) -> None:
        self._drafts.change({"value": json.dumps(value)}, tournament=self.host.id, key=key)

    def drop_draft(self, key: str) -> None:
        self._drafts.drop(tournament=self.host.id, key=key)
