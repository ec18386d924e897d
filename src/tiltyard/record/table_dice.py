"""Dice at a table: thrown by hand, or else drawn by the program."""

import json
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
    """The seed's dice in one run, as in unattended play, but for those that are thrown by hand.

    A game night has the host's named rolls instead, from its secret seed.
    """

    waits = True

    def __init__(self, seed: str, state: State, mended: ByHand) -> None:
        super().__init__(self._throw)
        assert state.table
        self.table = table = state.table
        if not state.begun:
            table.rolled, table.thrown = [], {}
        self._run = _Stream(table.seed, table.dice_drawn)
        self._luck = _Stream(f"bots {table.seed}", table.luck_drawn)
        self._again, self._single = False, state.game.single
        # No deal by post is below zero, so a turn that goes on by post gets other dice.
        self.host = HostDice(seed, state, by_hand=mended, deal=-table.seed)
        self.host.seen.update({place[:3]: place.nth for place in table.rolled})
        self.match: Match | None = None  # whose dice may be thrown by hand
        self.typed: str | None = None  # for the next such roll; "" leaves it to the program

    def again(self, before: TableState, at_the_end: TableState) -> None:
        """For a mend: the table before this answer was first given, and at the end of its turn."""
        self._run = _Stream(before.seed, before.dice_drawn)
        self._luck = _Stream(f"bots {before.seed}", before.luck_drawn)
        self.table.thrown, self._again = self.table.thrown | at_the_end.thrown, True

    def focus(self, *entrants: Id) -> None:
        self.host.focus(*entrants)

    def luck(self, match: Match) -> random.Random:
        """For a bot's choice in the present step."""
        if not self.table.is_night:
            return self._luck
        rolls = sum(count for key, count in self.host.seen.items() if key[0] == match.pair)
        where = (self.host.turn, self.host.deal, match.pair, rolls, repr(match.position))
        return random.Random(derive(self.host.seed, "bot", *where))

    def note_where_they_stand(self) -> None:
        self.table.dice_drawn, self.table.luck_drawn = self._run.drawn, self._luck.drawn
        latest = {place[:3]: place for place in (*self.table.rolled, *self.host.places)}
        self.table.rolled = list(latest.values())

    def _throw(self, roll: Roll) -> Throw:
        if self._single:  # it is never mended, and a web page replays it for each answer
            return self._by_hand(roll) or thrown_by(self._run.random)(roll)
        typed, named = self._by_hand(roll), self.host.source(roll)
        throw = typed or (named if self.table.is_night else self._from_the_run(roll, named))
        return named if named.by_hand else throw  # a mended roll goes before any other

    def _from_the_run(self, roll: Roll, named: Throw) -> Throw:
        """Each is kept by its name, as a mend that adds or drops a roll would move all the rest."""
        *kind, nth = self.host.places[-1]
        kept = self.table.thrown.setdefault(json.dumps([*kind, roll.pool[:2]]), {})
        drawn = thrown_by(self._run.random)(roll)
        fresh = named if self._again else drawn  # the run's may be among those that are kept
        return named if named.by_hand else Throw(kept.setdefault(nth, fresh.faces))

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
