"""Sheets that wait for the GM. Their standing orders stay sealed meanwhile."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Row

from tiltyard.api.sheets import validate_text
from tiltyard.errors import Refused
from tiltyard.host.access.links import Links
from tiltyard.host.host import Host
from tiltyard.host.views.view import View
from tiltyard.record.field import claims as claims_of
from tiltyard.sheets.exports import is_export
from tiltyard.store import web_tables
from tiltyard.store.web_tables import Rows
from tiltyard.text import tidy

MAX_WAITING = 300  # in one tournament
MAX_REASON = 300


class SignUp(NamedTuple):
    link: int
    name: str
    sheet: Any  # without standing orders; None if it no longer reads under the house rules
    remarks: list[str]
    declined: str | None
    notes: list[str]  # how its numbers were reached


class SignUps:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.links = Links(host.repository.database)
        self.rows = Rows(host.repository.database, web_tables.sign_ups)

    def _waiting(self) -> list[Row[Any]]:
        return [row for row in self.rows.all(tournament=self.host.id) if row.declined is None]

    def numbers(self) -> list[int]:
        return [row.link for row in self._waiting()]

    def waiting(self, view: View) -> list[SignUp]:
        return [_read(row, view) for row in self._waiting()]

    def of(self, link: int, view: View) -> SignUp | None:
        row = self.rows.first(tournament=self.host.id, link=link)
        return _read(row, view) if row else None

    def taken(self, view: View) -> set[tuple[str, str]]:
        """Each field and value, in lower case, that an entrant or a waiting sheet has claimed."""
        claims = [json.loads(row.claims) for row in self._waiting()]
        claims += [claims_of(view.tournament.form, one) for one in view.tournament.sheets.values()]
        return {(field, value.casefold()) for one in claims for field, value in one.items()}

    def add(self, text: str) -> str:
        """Put one sheet before the GM, and return the token of its player's link."""
        with self.host.transaction():
            view = self.host.view()
            if view.turn:
                raise Refused("the draw is made, and entries are closed")
            if len(self.numbers()) >= MAX_WAITING:
                raise Refused(f"{MAX_WAITING} sheets wait for the GM already, which is the limit")
            checked = validate_text(text, house_rules=view.house)
            if len(checked.reports) > 1:
                raise Refused(f"that is {len(checked.reports)} sheets; sign up one at a time")
            claims, taken = claims_of(view.tournament.form, *checked.sheets()), self.taken(view)
            for field, value in claims.items():
                if (field, value.casefold()) in taken:
                    raise Refused(f"the {field.lower()} {value} is taken; choose another")
            self.host.preview(lambda host: host.enter(checked))
            token = self.links.issue("player", self.host.id)
            link = self.links.find(token)
            assert link
            self.rows.add(
                link=link.id, tournament=self.host.id, sheet=text, claims=json.dumps(claims)
            )
            return token

    def admit(self, link: int) -> str:
        """Enter the sheet. The link that its player has already becomes the entrant's."""
        with self.host.transaction():
            row = self.rows.first(tournament=self.host.id, link=link)
            if not row or row.declined is not None:
                raise Refused("that sheet no longer waits")
            waiting = _read(row, self.host.view())
            if not waiting.sheet:
                raise Refused(f"{waiting.name} no longer fits the house rules; decline the sheet")
            name = waiting.name
            self.host.enter(row.sheet, lenient=True)  # the GM has seen its remarks
            entrant = {"entrant": self.host.view().ids[name]}
            self.links.rows.change(entrant, id=link)
            accounts = Rows(self.rows.database, web_tables.accounts)
            if accounts.change(entrant | {"link": None}, link=link):
                self.links.rows.drop(id=link)  # it came by Discord, so nobody holds the link
            self.rows.drop(link=link)
            return name

    def decline(self, link: int, reason: str) -> None:
        with self.host.transaction():
            declined = {"declined": tidy(reason)[:MAX_REASON]}
            if not self.rows.change(declined, tournament=self.host.id, link=link):
                raise Refused("that sheet no longer waits")

    def retract(self, link: int) -> str:
        """Give a player back their sheet, and forget it and its link."""
        with self.host.transaction():
            if not (row := self.rows.first(tournament=self.host.id, link=link)):
                raise Refused("the sheet is admitted already; ask the GM to change it")
            self.links.rows.drop(id=link)
            view = self.host.view()
            if is_export(row.sheet) and (sheet := _read(row, view).sheet):
                return view.tournament.form.write(sheet)  # as lines that the player can change
            return str(row.sheet)


def _read(row: Row[Any], view: View) -> SignUp:
    with suppress(Refused):  # an error could quote a standing order
        report, *others = validate_text(row.sheet, house_rules=view.house, lenient=True).reports
        if report.sheet and not others:
            sheet = report.sheet.public()
            return SignUp(row.link, report.name, sheet, report.warnings, row.declined, report.notes)
    name = json.loads(row.claims)["Name"]
    return SignUp(row.link, name, None, ["It no longer fits the house rules."], row.declined, [])
