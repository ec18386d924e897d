"""The host's dice: drawn from the secret seed by HMAC, or entered by hand."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tiltyard.dice import DiceWanted, Roll, Roller, Throw, read_throw
from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.record.state import Place, State
from tiltyard.text import plural, tidy

LEFT_TO_THE_HOST = ("", "-")


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, *label: Any) -> bytes:
    message = json.dumps(label, separators=(",", ":"), ensure_ascii=True)
    return hmac.digest(seed.encode(), message.encode(), "sha256")


ByHand = list[tuple[Place, str]]


@dataclass(frozen=True)
class GivenDice:
    """A turn's first rolls, as the GM typed them."""

    entries: Sequence[str] = ()
    ask: bool = False  # raise DiceWanted for a roll that has no entry

    @classmethod
    def of(cls, dice: str | Iterable[str] | None, ask: bool = False) -> "GivenDice":
        entries = dice.split(",") if isinstance(dice, str) and dice else dice or ()
        return cls([tidy(entry) or "-" for entry in entries], ask)


class HostDice(Roller):
    """One entry's dice."""

    def __init__(
        self,
        seed: str,
        state: State,
        salts: Mapping[Id, str] = {},
        by_hand: Iterable[tuple[Place, str]] = (),
        labels: Mapping[Id, str] = {},
        given: GivenDice | None = None,
        deal: int = 0,
    ) -> None:
        super().__init__(self._throw)
        self.seed, self.salts, self.labels = seed, salts, labels
        self.turn, self.deal, self.ids = state.turn, deal, state.ids()
        self.given, self.known = given or GivenDice(), dict(by_hand)
        self.by_hand: ByHand = []  # those that were used
        self.places: list[Place] = []  # of each roll so far
        self.seen: Counter[tuple[Any, ...]] = Counter()
        self.focus()

    def focus(self, *entrants: Id) -> None:
        """The next rolls take only these entrants' salts, or for the judge everyone's."""
        self.scope = entrants
        salts = [self.salts.get(one, "") for one in entrants or sorted(self.salts, key=self._label)]
        self.prefix = (self.turn, self.deal, list(map(self._label, entrants)), salts)

    def check_all_used(self) -> None:
        if len(self.given.entries) > len(self.places):
            raise Refused(
                f"there is no roll {len(self.given.entries)}: play took only "
                f"{plural(len(self.places), 'roll')}, and nothing was changed"
            )

    def _label(self, entrant: Id) -> str:
        return self.labels.get(entrant, entrant)

    def _throw(self, roll: Roll) -> Throw:
        key = (self.scope, self.ids.get(roll.who, roll.who), roll.what)
        self.seen[key] += 1
        self.places.append(place := Place(*key, self.seen[key]))
        return self._by_hand(roll, place) or self._draw(roll, place)

    def _draw(self, roll: Roll, place: Place) -> Throw:
        number, sides, _ = roll.pool
        label = ("die", *self.prefix, self._label(place.who), place.what, place.nth)
        digests = (derive(self.seed, *label, die) for die in range(number))
        return Throw(tuple(int.from_bytes(digest) % sides + 1 for digest in digests))

    def _by_hand(self, roll: Roll, place: Place) -> Throw | None:
        number, throw = len(self.places), None
        if number <= len(self.given.entries):
            if (entry := self.given.entries[number - 1]) not in LEFT_TO_THE_HOST:
                try:
                    throw = read_throw(roll, entry)
                except Refused as error:
                    raise Refused(f"roll {number}: {error}") from None
        elif self.given.ask:
            raise DiceWanted(roll, number - 1)
        elif entry := self.known.get(place, ""):
            with suppress(Refused):  # after a correction the same roll may take other dice
                throw = read_throw(roll, entry)
        if throw:
            self.by_hand.append((place, entry))
        return throw
