"""The host's dice: drawn from the secret seed by HMAC, or entered by hand."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiltyard.dice import DiceWanted, Modifiers, Roll, Throw, read_throw
from tiltyard.errors import Refused
from tiltyard.host.state import State
from tiltyard.text import plural, tidy

LEFT_TO_THE_HOST = ("", "-")


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, *label: Any) -> bytes:
    message = json.dumps(label, separators=(",", ":"), ensure_ascii=True)
    return hmac.digest(seed.encode(), message.encode(), "sha256")


class Place(NamedTuple):
    """Names a roll within its turn, so that changing one roll moves no other."""

    scope: tuple[str, ...]  # a match's sides, the one who obeys an order, or none for the judge
    who: str
    what: str
    nth: int


ByHand = list[tuple[Place, str]]


@dataclass(frozen=True)
class Typed:
    """Dice that the GM gives, by each roll's number in its turn."""

    entries: Mapping[int, str] = field(default_factory=dict)
    ask: bool = False  # raise DiceWanted for a roll that has no entry

    @classmethod
    def of(cls, dice: str | Iterable[str] | None, ask: bool = False) -> "Typed":
        entries = dice.split(",") if isinstance(dice, str) and dice else dice or ()
        return cls({number: tidy(entry) for number, entry in enumerate(entries, 1)}, ask)


class HostDice:
    """The source of one entry's dice."""

    def __init__(
        self, seed: str, state: State, salts: Mapping[str, str], by_hand: ByHand, typed: Typed
    ) -> None:
        self.seed, self.state, self.salts, self.typed = seed, state, salts, typed
        self.known = dict(by_hand)
        self.by_hand: ByHand = []  # those that were used
        self.rolls = 0
        self.seen: Counter[tuple[Any, ...]] = Counter()
        self.turn_to()

    def turn_to(self, *scope: str) -> None:
        """The next rolls are this match's or this entrant's, and take only their salts."""
        self.scope = scope
        salts = [self.salts.get(name, "") for name in scope or sorted(self.salts)]
        self.label = (self.state.turn, self.state.deal, scope, salts)

    def __call__(self, roll: Roll) -> Throw:
        self.rolls += 1
        key = (self.scope, roll.who, roll.what)
        self.seen[key] += 1
        place = Place(*key, self.seen[key])
        throw = self._by_hand(roll, place) or self._draw(roll, place)
        return throw._replace(modifiers=self._one_off(roll)) if self.state.modifiers else throw

    def check_all_used(self) -> None:
        if max(self.typed.entries, default=0) > self.rolls:
            raise Refused(
                f"there is no roll {max(self.typed.entries)}: play took only "
                f"{plural(self.rolls, 'roll')}, and nothing was changed"
            )

    def _draw(self, roll: Roll, place: Place) -> Throw:
        number, sides, _ = roll.pool
        digests = (derive(self.seed, "die", *self.label, *place[1:], die) for die in range(number))
        return Throw(tuple(int.from_bytes(digest) % sides + 1 for digest in digests))

    def _by_hand(self, roll: Roll, place: Place) -> Throw | None:
        entry = self.typed.entries.get(self.rolls)
        if entry is None and self.typed.ask:
            raise DiceWanted(roll, self.rolls - 1)
        throw = None
        if entry is None and (entry := self.known.get(place)):
            with suppress(Refused):  # after a correction the same roll may take other dice
                throw = read_throw(roll, entry)
        elif entry and entry not in LEFT_TO_THE_HOST:
            try:
                throw = read_throw(roll, entry)
            except Refused as error:
                raise Refused(f"roll {self.rolls}: {error}") from None
        if throw and entry:
            self.by_hand.append((place, entry))
        return throw

    def _one_off(self, roll: Roll) -> Modifiers:
        due = [one for one in self.state.modifiers if (one.name, one.roll) == roll[:2]]
        self.state.modifiers = [
            one for one in self.state.modifiers if one.whole_match or one not in due
        ]
        return tuple(("GM", one.amount) for one in due)
