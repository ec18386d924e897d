"""Which Discord account plays which entrant. The record never names an account."""

from typing import NamedTuple

from tiltyard.errors import Refused
from tiltyard.host.access.signups import SignUp, SignUps
from tiltyard.host.host import Host
from tiltyard.host.views.view import View
from tiltyard.names import Names
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows


class Player(NamedTuple):
    account: str
    reminders: bool


class Accounts:
    """An account plays one entrant in a tournament, and an entrant has one account."""

    def __init__(self, host: Host) -> None:
        self.host, self.sign_ups = host, SignUps(host)
        self.rows = Rows(host.repository.database, web_tables.accounts)

    def players(self, view: View) -> dict[str, Player]:
        """By entrant's name."""
        tied = {row.entrant: row for row in self.rows.all(tournament=self.host.id)}
        rows = {name: tied[entrant] for name, entrant in view.ids.items() if entrant in tied}
        return {name: Player(row.account, row.reminders) for name, row in rows.items()}

    def entrant_of(self, account: str, view: View) -> str | None:
        return next((x for x, one in self.players(view).items() if one.account == account), None)

    def sign_up_of(self, account: str, view: View) -> SignUp | None:
        """Its sheet that the GM has not admitted."""
        row = self.rows.first(tournament=self.host.id, account=account)
        return self.sign_ups.of(row.link, view) if row and row.link else None

    def sender_of(self, waiting: SignUp) -> str | None:
        row = self.rows.first(tournament=self.host.id, link=waiting.link)
        return row.account if row else None

    def sign_up(self, account: str, text: str) -> None:
        """Put a sheet before the GM, in place of any before. An entered one stands meanwhile."""
        ours, links = {"tournament": self.host.id, "account": account}, self.sign_ups.links
        with self.host.transaction():
            row = self.rows.first(**ours)
            if row and self.entrant_of(account, self.host.view()):
                link = row.link or self._link_of(links.issue("player", self.host.id))
                self.rows.change({"link": link}, **ours)
                self.sign_ups.change(link, text)
            else:
                self._forget(account=account)
                self.rows.add(**ours, reminders=False, link=self._link_of(self.sign_ups.add(text)))

    def _link_of(self, token: str) -> int:
        link = self.sign_ups.links.find(token)
        assert link
        return link.id

    def tie(self, account: str, name: str) -> str:
        """Give an entrant to an account. The record says so, as a player reads their orders."""
        with self.host.transaction():
            view = self.host.view()
            name = Names("entrant", view.ids).find(name)
            if name in view.stock:
                raise Refused(f"{name} is a stock opponent, and needs no player")
            if (plays := self.entrant_of(account, view)) == name:
                return name
            if plays in view.tournament.remaining():
                raise Refused(f"that member plays {plays} already")
            self._forget(account=account)
            self._forget(entrant=(entrant := view.ids[name]))
            self.rows.add(
                tournament=self.host.id, account=account, entrant=entrant, reminders=False
            )
            self.host.record(f"The GM chose who plays {name} on Discord.")
            return name

    def set_reminders(self, account: str, wanted: bool) -> None:
        self.rows.change({"reminders": wanted}, tournament=self.host.id, account=account)

    def _forget(self, **equal: object) -> None:
        """An account, and any sheet of its own that waits."""
        if (row := self.rows.first(tournament=self.host.id, **equal)) and row.link:
            self.sign_ups.links.rows.drop(id=row.link)
        self.rows.drop(tournament=self.host.id, **equal)
