"""The console on a hosted tournament, whose matches it plays and whose results it enters."""

from typing import Any

from tiltyard.dice import QuietRoller
from tiltyard.engine import Block, Line, Pair
from tiltyard.engine.game import AnyTournament
from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.record.acts import Change
from tiltyard.sheets import Sheet
from tiltyard.table.console import Console
from tiltyard.table.entries import Setup
from tiltyard.table.live import LiveMatch

REASON = "played at the console"


class HostedConsole(Console):
    """A match counts if the tournament calls for it now. Any other is practice."""

    def __init__(self, host: Host, seed: int | None = None) -> None:
        self.host = host
        self._counting: Pair | None = None
        if not self._tournament().sheets:
            raise Refused("nobody has entered that tournament yet")
        super().__init__(self._tournament().sheets.values(), seed)

    def _tournament(self) -> AnyTournament:
        return self.host.log.state_after(self.host.version().number).tournament

    def _catch_up(self) -> None:
        """The GM may be changing the save from elsewhere."""
        tournament = self._tournament()
        self.house = tournament.house
        self.sheets |= {sheet.name: sheet for sheet in tournament.sheets.values()}

    def hear(self, text: str) -> list[Block]:
        self._catch_up()
        if text.lower() in ("advance", "+advance"):
            return self.advance()
        return super().hear(text)

    def match_for(self, text: str) -> LiveMatch | None:
        self._catch_up()
        return super().match_for(text)

    def begin(self, first: Sheet, second: Sheet, terms: dict[str, Any]) -> LiveMatch:
        tournament, self._counting = self._tournament(), None
        for pair in tournament.pairs:
            contest = tournament.contest(pair)
            called = {*contest.names} == {first.name, second.name}
            if called and contest.house.changed(terms) == contest.house:
                self._counting = pair
                one, other = (x.public().changed(house=contest.house) for x in contest.sheets)
                return LiveMatch(one, other, Setup((), contest.names, self.new_seed()))
        return super().begin(first, second, terms)

    def take_result(self, live: LiveMatch) -> list[Block]:
        if not (pair := self._counting):
            return [Line("note", "The tournament doesn't call for that match, so it was practice.")]
        before = self._tournament()
        if pair not in before.pairs:
            raise Refused("the tournament has gone on meanwhile, so that match was not entered")
        after = before.model_copy(deep=True)
        after.settle(pair, live.position, QuietRoller(0))
        for entrant in pair:
            old, new = (dict(x.form.labelled(x.sheets[entrant])) for x in (before, after))
            changed = {key: now for key, now in new.items() if old.get(key) != now}
            if changes := [Change(field=key, value=now) for key, now in changed.items()]:
                self.host.correct(before.name(entrant), changes, REASON)
        result = live.result()
        loser = next(name for name in live.contest.names if name != result.winner)
        self.host.correct_result(result.winner, loser, f"{REASON}, by {result.how}")
        return [Line("note", f"Entered in {self.host.name}."), self._what_next()]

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
