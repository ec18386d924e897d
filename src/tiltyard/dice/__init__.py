"""Rolls, the dice object that rules call, and the places that faces come from."""

from tiltyard.dice.events import Event, Rolled, event
from tiltyard.dice.quiet import QuietRoller
from tiltyard.dice.roller import Counter, Dice, Roller
from tiltyard.dice.rolls import COIN, D20, NO_DICE, Modifiers, Pool, Reading, Roll, Throw, total
from tiltyard.dice.sources import DiceWanted, Given, Source, read_throw, seeded

__all__ = [
    "COIN",
    "D20",
    "NO_DICE",
    "Counter",
    "Dice",
    "DiceWanted",
    "Event",
    "Given",
    "Modifiers",
    "Pool",
    "QuietRoller",
    "Reading",
    "Roll",
    "Rolled",
    "Roller",
    "Source",
    "Throw",
    "event",
    "read_throw",
    "seeded",
    "total",
]
