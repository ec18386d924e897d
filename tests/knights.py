"""Kingdom knights and tournaments, made to measure."""

import random

import tiltyard
from tiltyard.dice import Given, Roller, Throw, seeded
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.knight import Knight, Lance

HOUSE = tiltyard.house_rules("kingdom")


def knight(name="Aldo", lances=("Tunian Oak",), house=HOUSE, **changes):
    """No modifier at all unless one is given. A lance is "Teak" or "Teak/Iron"."""
    rack = tuple(Lance(*lance.split("/")) for lance in lances)
    kit = {"armour": "Gambeson", "steed": "Plain"}
    return Knight(name=name, lances=rack, house=house, **kit | changes)


def random_field(size, seed):
    luck = random.Random(seed)
    return [
        knight(
            f"Knight {number}",
            [luck.choice(list(HOUSE.woods)) + luck.choice(["", "/Iron"]) for _ in range(2)],
            armour=luck.choice(list(HOUSE.armours)[:5]),
            steed=luck.choice(list(HOUSE.steeds)),
            ducats=luck.randrange(200),
            **{stat: luck.randrange(3) for stat in ("balance", "build", "eye", "muscle", "renown")},
        )
        for number in range(1, size + 1)
    ]


def given(text=""):
    return Roller(Given(text.split()))


def quiet(roll):
    """Tails on every coin, so no event begins; other dice fall as the roll's name has it."""
    return Throw((2,)) if roll.pool.keep == "coin" else seeded(str(roll))(roll)


def opened(*knights, source=quiet, **house):
    """A tournament on day 1 in which neighbours meet. There are no maidens unless asked for."""
    dice = Roller(source)
    rules = HOUSE.changed({"maidens": 0} | house)
    return RULES.start(knights, rules, dice, [one.name for one in knights]), dice


def resting(*knights, event=None, **house):
    tournament, _ = opened(*knights, **house)
    tournament.day, tournament.pairs, tournament.event = 2, [], event
    return tournament


def told(dice, kind):
    return [event for event in dice.events if type(event).__name__ == kind]
