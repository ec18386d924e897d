"""Plain fighters, and a fight stepped with given dice."""

import tiltyard
from tiltyard.dice import DiceWanted, Given, Rolled, Roller, total
from tiltyard.engine import match
from tiltyard.rulesets.spearfall.fight import Fight


def sheet(name, lines=""):
    """AC 15 and +0 in everything, but for the lines given, which are parted by "|"."""
    plain = ("AC: 15", "Attack: 0", "Initiative: 0", "Con Save: 0")
    kept = [one for one in plain if one.split(":")[0] + ":" not in lines]
    return "\n".join([f"Name: {name}", *kept, *lines.split("|")]) + "\n\n"


def pair(first="", second="", **house):
    return tiltyard.validate_text(
        sheet("A", first) + sheet("B", second), "spearfall", **house
    ).sheets()


class Bout:
    """A fight on standing orders, stopped where the dice given so far run out."""

    def __init__(self, first="", second="", at=None, **house):
        a, b = pair(first, second, **house)
        self.fight = Fight(a, b, a.house)
        self.position = self.fight.place(at or {})
        self.rolls = []

    def step(self, dice="", choices=None):
        """One step, which must use all of these dice."""
        given = Given(filter(None, dice.split(",")))
        self._advance(given, choices)
        given.check_all_used()
        return self

    def play(self, dice):
        """These dice, and then on to the next roll, which is kept as `wanted`."""
        given = Given(filter(None, dice.split(",")))
        self.wanted = None
        while not self.position.verdict:
            used = given.used
            try:
                self._advance(given, None)
            except DiceWanted as wanted:
                assert used == given.used, f"the dice ran out within a step, at {wanted.roll}"
                self.wanted = wanted.roll
                break
        given.check_all_used()
        return self

    def _advance(self, given, choices):
        state, roller = self.position.state, Roller(given)
        ordered = [
            self.fight.standing(state, side) if side in self.asked else None for side in (0, 1)
        ]
        self.position = match.advance(self.fight, self.position, choices or ordered, roller)
        self.rolls += [event for event in roller.events if isinstance(event, Rolled)]

    @property
    def asked(self):
        return match.questions(self.fight, self.position)

    @property
    def next(self):
        return self.wanted.who, self.wanted.what

    @property
    def points(self):
        return self.position.counts

    @property
    def favour(self):
        return tuple(footing.favour for footing in self.position.state.footings)

    def last(self, who, what):
        return next(r for r in reversed(self.rolls) if (r.roll.who, r.roll.what) == (who, what))

    def bonus(self, who, what):
        return total(self.last(who, what).roll.modifiers)

    def ac(self, striker):
        return total(self.last(striker, "attack").roll.against)
