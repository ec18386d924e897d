"""Knights for tests, and matches between them with given dice."""

import tiltyard
from tiltyard.dice import Rolled

PLAIN = {"SIZ": 14, "CON": 14, "DEX": 11, "DR": 5, "Lance": 15, "Sword": 15, "Horsemanship": 15}
PLAIN |= dict.fromkeys(("Bow", "Falconry", "Hunting", "Singing"), 15)


def sheet(name, **fields):
    """A plain knight's sheet. None leaves a line out, and "_" in a field's name is a space."""
    lines = {"Name": name, **PLAIN, **fields}.items()
    return "".join(
        f"{key.replace('_', ' ')}: {value}\n" for key, value in lines if value is not None
    )


def knight(name, **fields):
    return tiltyard.validate_text(sheet(name, **fields), "pendragon").sheets()[0]


def play(dice, a=None, b=None, **terms):
    """A against B. It is refused unless the match takes exactly these dice."""
    return tiltyard.match(knight("A", **a or {}), knight("B", **b or {}), dice=dice, **terms)


def told(result, kind):
    return [event for event in result.events if isinstance(event, kind)]


def rolls(result):
    return [str(event.roll) for event in told(result, Rolled)]


def ending(result):
    return result.winner, result.how


def words(result):
    return " ".join(result.story().split())
