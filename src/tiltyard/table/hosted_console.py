"""The console on a hosted tournament, whose matches it plays into the record."""

from typing import Any

from tiltyard.engine import Block, Line
from tiltyard.engine.game import AnyTournament
from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.sheets import Sheet
from tiltyard.table.console import Console
from tiltyard.table.hosted import HostedMatch
from tiltyard.table.live import Live


class HostedConsole(Console):
    """A match counts if the tournament calls for it now. Any other is practice."""

    def __init__(self, host: Host, seed: int | None = None) -> None:
        self.host = host
        if not self._tournament().sheets:
            raise Refused("nobody has entered that tournament yet")
        super().__init__((one.public() for one in self._tournament().sheets.values()), seed)

    def _tournament(self) -> AnyTournament:
        return self.host.state().tournament

    def is_stock(self, name: str) -> bool:
        view = self.host.view()
        return name in view.stock if name in view.ids else super().is_stock(name)

    def _catch_up(self) -> None:
        """The GM may be changing the save from elsewhere."""
        tournament = self._tournament()
        self.house = tournament.house
        self.sheets |= {sheet.name: sheet.public() for sheet in tournament.sheets.values()}

    def hear(self, text: str) -> list[Block]:
        self._catch_up()
        if text.lower() in ("advance", "+advance"):
            return self.advance()
        return super().hear(text)

    def match_for(self, text: str) -> Live | None:
        self._catch_up()
        return super().match_for(text)

    def begin(self, first: Sheet, second: Sheet, terms: dict[str, Any]) -> Live:
        tournament = self._tournament()
        for pair in tournament.pairs:
            contest = tournament.contest(pair)
            called = {*contest.names} == {first.name, second.name}
            if called and contest.house.changed(terms) == contest.house:
                return HostedMatch(self.host, pair)
        return super().begin(first, second, terms)

    def take_result(self, live: Live) -> list[Block]:
        if not isinstance(live, HostedMatch):
            return [Line("note", "The tournament doesn't call for that match, so it was practice.")]
        live.leave()
        if len(self._tournament().remaining()) == 1 and not self.host.state().is_night:
            self.host.advance(force=True)  # which crowns them
        return [Line("note", f"Entered in {self.host.name}."), self._what_next()]

    def break_off(self, live: Live) -> str:
        if not isinstance(live, HostedMatch):
            return super().break_off(live)
        live.leave()
        return "The match is on record as far as it went. Call it again, or finish it by post."

    def advance(self) -> list[Block]:
        if self._tournament().pairs:
            raise Refused(f"this round isn't over. {self._what_next().text}")
        self.host.advance(force=True)
        return [self._what_next()]

    def heal(self, name: str) -> list[Block]:
        self.host.heal(name, "healed at the console")
        return [Line("note", f"{name} is healed.")]

    def standings(self) -> list[Block]:
        return [*self._tournament().boards(), self._what_next()]

    def _what_next(self) -> Line:
        tournament = self._tournament()
        if tournament.champion:
            return Line("note", f"{tournament.name(tournament.champion)} is the champion.")
        if not tournament.pairs:
            return Line("note", "Type advance to call the next round.")
        due = "; ".join(" vs ".join(map(tournament.name, pair)) for pair in tournament.pairs)
        return Line("note", f"To be played ({tournament.stage()}): {due}.")
