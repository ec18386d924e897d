"""Dice at a table: thrown by hand, or else drawn by the program."""

import random

from tiltyard.dice import DiceWanted, Roll, Roller, Throw, read_throw
from tiltyard.dice.sources import thrown_by
from tiltyard.engine import Id
from tiltyard.engine.match import Match
from tiltyard.record.dice import ByHand, HostDice, derive
from tiltyard.record.state import State, TableState


class _Stream(random.Random):
    """Counts its draws, so that a save can say where it stands."""

    def __init__(self, seed: int | str, drawn: int) -> None:
        super().__init__(seed)
        self.drawn = drawn
        for _ in range(drawn):
            super().random()

    def random(self) -> float:
        self.drawn += 1
        return super().random()


class TableDice(Roller):
    """The seed's dice, as in unattended play, but for those that are thrown by hand."""

    waits = True

    def __init__(self, table: TableState) -> None:
        super().__init__(self._throw)
        self.table, self._stream = table, _Stream(table.seed, table.dice_drawn)
        self._luck = _Stream(f"bots {table.seed}", table.luck_drawn)
        self.match: Match | None = None  # whose dice may be thrown by hand
        self.typed: str | None = None  # for the next such roll; "" leaves it to the program

    def luck(self, match: Match) -> random.Random:
        """For a bot's choice in the present step."""
        return self._luck

    def note_where_they_stand(self) -> None:
        self.table.dice_drawn, self.table.luck_drawn = self._stream.drawn, self._luck.drawn

    def _throw(self, roll: Roll) -> Throw:
        return self._by_hand(roll) or thrown_by(self._stream.random)(roll)

    def _by_hand(self, roll: Roll) -> Throw | None:
        """The judge's dice are thrown by hand when both sides' are."""
        if not (match := self.match):
            return None
        names = match.contest.names
        throwers = [match.pair[names.index(roll.who)]] if roll.who in names else match.pair
        if not all(one in self.table.by_hand for one in throwers):
            return None
        typed, self.typed = self.typed, None
        if typed is None:
            raise DiceWanted(roll, 0)
        return read_throw(roll, typed) if typed else None


class NightDice(TableDice):
    """On a game night the program draws from the host's secret seed, as it does by post."""

    def __init__(self, seed: str, state: State, mended: ByHand) -> None:
        assert state.table
        super().__init__(state.table)
        # No deal by post is below zero, so a turn that goes on by post gets other dice.
        self.host = HostDice(seed, state, by_hand=mended, deal=-state.table.seed)
        self.host.seen.update({place[:3]: place.nth for place in state.table.rolled})

    def focus(self, *entrants: Id) -> None:
        self.host.focus(*entrants)

    def luck(self, match: Match) -> random.Random:
        rolls = sum(count for key, count in self.host.seen.items() if key[0] == match.pair)
        where = (self.host.turn, self.host.deal, match.pair, rolls, repr(match.position))
        return random.Random(derive(self.host.seed, "bot", *where))

    def note_where_they_stand(self) -> None:
        latest = {place[:3]: place for place in (*self.table.rolled, *self.host.places)}
        self.table.rolled = list(latest.values())

    def _throw(self, roll: Roll) -> Throw:
        typed, own = self._by_hand(roll), self.host.source(roll)
        return own if own.by_hand else typed or own  # a mended roll goes before a typed one
