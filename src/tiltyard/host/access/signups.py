"""Sheets that wait for the GM. Their standing orders stay sealed meanwhile."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Row

from tiltyard.api.sheets import validate_text
from tiltyard.engine.storing import dump_sheet
from tiltyard.errors import Refused
from tiltyard.host.access.limits import one_sheet
from tiltyard.host.access.links import Links
from tiltyard.host.host import Host
from tiltyard.host.views.changes import in_words
from tiltyard.host.views.view import View
from tiltyard.host.views.visible import Viewer
from tiltyard.record import acts
from tiltyard.record.field import claims as claims_of
from tiltyard.sheets import SheetReport
from tiltyard.sheets.changes import sheet_changes
from tiltyard.sheets.exports import condensed, is_export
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
    changes: str | None = None  # if its player is entered already, how it differs
    orders: Mapping[str, str] = {}  # for its player's eyes only


def posted_sheet(text: str, view: View) -> str:
    """What a player pasted or attached, as it is kept. Another game's sheet is refused."""
    text = one_sheet(condensed(text, view.tournament.form))
    if (game := _whole_sheet_of(text)) and game != view.rules.name:
        raise Refused(f"that is a {game.title()} sheet, and the game is {view.rules.name.title()}")
    return text


def _whole_sheet_of(text: str) -> str | None:
    """The game that reads a sheet without a remark. Games share too many fields to go by less."""
    try:
        sheet, *_ = (checked := validate_text(text)).sheets()
    except Refused:
        return None
    return None if checked.warnings else str(sheet.house.rules)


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
        return [self._read(row, view) for row in self._waiting() if not self._has_lapsed(row, view)]

    def of(self, link: int, view: View) -> SignUp | None:
        """For the link's own player, so with the standing orders."""
        row = self.rows.first(tournament=self.host.id, link=link)
        if not row or self._has_lapsed(row, view):
            return None
        return self._read(row, view, is_own=True)

    def _has_lapsed(self, row: Row[Any], view: View) -> bool:
        """After the draw a latecomer may yet take a bye, but no entrant may change their sheet."""
        return bool(view.turn and self._entered(row.link, view))

    def taken(self, view: View, but_by: int | None = None) -> set[tuple[str, str]]:
        """Each field and value, in lower case, that an entrant or a waiting sheet has claimed."""
        tournament, own = view.tournament, but_by and self._entered(but_by, view)
        claims = [json.loads(row.claims) for row in self._waiting() if row.link != but_by]
        claims += [
            claims_of(tournament.form, x) for x in tournament.sheets.values() if x is not own
        ]
        return {(field, value.casefold()) for one in claims for field, value in one.items()}

    def add(self, text: str) -> str:
        """Put one sheet before the GM, and return the token of its player's link."""
        with self.host.transaction():
            if len(self.numbers()) >= MAX_WAITING:
                raise Refused(f"{MAX_WAITING} sheets wait for the GM already, which is the limit")
            token = self.links.issue("player", self.host.id)
            link = self.links.find(token)
            assert link
            self.change(link.id, text)
            return token

    def change(self, link: int, text: str) -> None:
        """Put this before the GM as a player's sheet. One that is entered stands meanwhile."""
        with self.host.transaction():
            view = self.host.view()
            if view.turn:
                raise Refused("the draw is made, and entries are closed")
            checked = validate_text(text, house_rules=view.house)
            if len(checked.reports) > 1:
                raise Refused(f"that is {len(checked.reports)} sheets; sign up one at a time")
            (sheet,), form = checked.sheets(), view.tournament.form
            claims, taken = claims_of(form, sheet), self.taken(view, link)
            for field, value in claims.items():
                if (field, value.casefold()) in taken:
                    raise Refused(f"the {field.lower()} {value} is taken; choose another")
            self.rows.drop(link=link)
            if old := self._entered(link, view):
                self.host.check_standing_orders(self._with_old_orders(sheet, old))
            else:
                self.host.preview(lambda host: host.enter(checked))
            if sheet != old:
                row = {"tournament": self.host.id, "sheet": text, "claims": json.dumps(claims)}
                self.rows.add(link=link, **row)

    def to_change(self, link: int) -> tuple[str, Any]:
        """A player's latest sheet, as lines and as it reads. It is for their eyes only."""
        view, row = self.host.view(), self.rows.first(tournament=self.host.id, link=link)
        report = row and _report(row, view)
        sheet = (report and report.sheet) if row else self._entered(link, view)
        if row and not (sheet and is_export(row.sheet)):
            return str(row.sheet), sheet
        if not sheet:
            raise Refused("you have no place in this tournament")
        return view.tournament.form.write(sheet), sheet

    def admit(self, link: int) -> str:
        """Enter the sheet. The link that its player has already becomes the entrant's."""
        with self.host.transaction():
            view, row = self.host.view(), self.rows.first(tournament=self.host.id, link=link)
            if not row or row.declined is not None or self._has_lapsed(row, view):
                raise Refused("that sheet no longer waits")
            waiting = self._read(row, view)
            if not waiting.sheet:
                raise Refused(f"{waiting.name} no longer fits the house rules; decline the sheet")
            name = waiting.name
            if old := self._entered(link, view):
                self._replace(old, self.to_change(link)[1], view)
            else:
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
            if self._entered(link, self.host.view()):
                raise Refused("the sheet is admitted already; ask the GM to withdraw it")
            text, _ = self.to_change(link)
            self.links.rows.drop(id=link)
            return text

    def _entered(self, link: int, view: View) -> Any:
        """The sheet that a link's player has in the field, if any."""
        accounts = Rows(self.rows.database, web_tables.accounts)
        row = accounts.first(link=link) or self.links.rows.first(id=link)
        return view.tournament.sheets.get(view.names_by_id.get(row.entrant if row else "", ""))

    def _with_old_orders(self, sheet: Any, old: Any) -> Any:
        standing = self.host.view(Viewer(old.name)).standing_orders[old.name]
        return sheet.with_orders(standing | sheet.orders)

    def _replace(self, old: Any, new: Any, view: View) -> None:
        whole = self._with_old_orders(new, old)
        try:
            self.host.check_standing_orders(whole)
        except Refused:  # its cause would give a secret away
            raise Refused(f"{old.name}'s standing orders no longer fit; decline it") from None
        if new.public() != old:
            act = acts.Correct(
                entrant=view.ids[old.name],
                asked=[],
                changes=sheet_changes(view.tournament.form, old, new),
                sheet=dump_sheet(whole),
                reason="the player asked for it",
            )
            self.host.do(act)
        if new.orders:
            self.host.set_standing_orders(new.name, whole.orders, by=Viewer(new.name))

    def _read(self, row: Row[Any], view: View, is_own: bool = False) -> SignUp:
        if not (report := _report(row, view)):
            name, remarks = json.loads(row.claims)["Name"], ["It no longer fits the house rules."]
            return SignUp(row.link, name, None, remarks, row.declined, [])
        old, sheet = self._entered(row.link, view), report.sheet and report.sheet.public()
        changes = old and in_words(sheet_changes(view.tournament.form, old, sheet))
        # A remark on a standing order may quote it.
        secret = [one.name for one in view.tournament.form.orders] * view.viewer.gm
        remarks = [one for one in report.warnings if not any(name in one for name in secret)]
        orders = report.sheet.orders if is_own and report.sheet else {}
        said = (remarks, row.declined, report.notes, changes, orders)
        return SignUp(row.link, report.name, sheet, *said)


def _report(row: Row[Any], view: View) -> SheetReport[Any] | None:
    with suppress(Refused):  # an error could quote a standing order
        report, *others = validate_text(row.sheet, house_rules=view.house, lenient=True).reports
        if report.sheet and not others:
            return report
    return None
