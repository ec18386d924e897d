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
        row = self.rows.first(tournament=self.host.id, account=account)
        return self.sign_ups.of(row.link, view) if row and row.link else None

    def sender_of(self, waiting: SignUp) -> str | None:
        row = self.rows.first(tournament=self.host.id, link=waiting.link)
        return row.account if row else None

    def sign_up(self, account: str, text: str) -> SignUp:
        """Put a sheet before the GM, in place of any that this account sent before."""
        with self.host.transaction():
            view = self.host.view()
            if name := self.entrant_of(account, view):
                raise Refused(f"you play {name} already; ask the GM to change the sheet")
            if earlier := self.sign_up_of(account, view):
                self.sign_ups.retract(earlier.link)
            link = self.sign_ups.links.find(self.sign_ups.add(text))
            assert link
            self._keep(account, link=link.id)
            waiting = self.sign_ups.of(link.id, view)
            assert waiting
            return waiting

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
            if earlier := self.sign_up_of(account, view):
                self.sign_ups.retract(earlier.link)
            self.rows.drop(tournament=self.host.id, entrant=view.ids[name])
            self._keep(account, entrant=view.ids[name])
            self.host.record(f"The GM chose who plays {name} on Discord.")
            return name

    def set_reminders(self, account: str, wanted: bool) -> None:
        self.rows.change({"reminders": wanted}, tournament=self.host.id, account=account)

    def _keep(self, account: str, **tie: object) -> None:
        self.rows.drop(tournament=self.host.id, account=account)
        self.rows.add(tournament=self.host.id, account=account, reminders=False, **tie)
