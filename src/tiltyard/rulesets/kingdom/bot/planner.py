"""What each action and each kit is worth to a Kingdom knight. Bots and advice both go by this.

Worth is the logarithm of the chance of winning every round ahead, so the rounds add up. Everyone
is taken to go on training: rivals Eye and Balance by turns, and the knight whichever serves best.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom import happenings, rest
from tiltyard.rulesets.kingdom.bot.chances import AIM, kits_under
from tiltyard.rulesets.kingdom.bot.outlook import Outlook
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.orders import Action
from tiltyard.solver.matrix import Floats, Ints

HOPE = 0.05  # added to every chance, so that a hopeless joust doesn't outweigh all the rest

COURTING = Action("court")
# Each way that a day can go, as its action and the stat that it blesses. The first is an idle day.
WAYS: list[tuple[Action | None, tuple[str, ...]]] = [
    *((action, ()) for action in (None, *rest.TRAINING, COURTING, rest.SHARING)),
    *((rest.SERVICES, (stat,)) for stat in JOUSTING_STATS),
]
ACTIONS = [action for action, _ in WAYS]
BLESSED = ACTIONS.index(rest.SERVICES)


class Growth(NamedTuple):
    """What will have been added to a kit, by the day that each rival is met."""

    ours: Ints  # [stat trained after today, way that today goes, rival]
    theirs: Ints  # [rival]


class Planner:
    def __init__(self, house: House, event: str | None, outlook: Outlook, field: Ints) -> None:
        """`field` has the kits of all who remain."""
        self.house, self.event = house, event
        self.table, self.outlook = kits_under(house).table, outlook
        self.growth = _growth(house, event if house.happening(event).after else None, outlook)
        self.rivals = self.table.facing(field.take(outlook.places, axis=0) + self.growth.theirs)

    def expect(self, foe: Ints) -> None:
        """Take it as likely that the next opponent rides with this kit."""
        self.rivals[0] = self.table.facing(foe)

    def worth(self, kits: Ints, grown: Ints) -> Floats:
        """Of each kit, which will have grown so much by the day that each rival is met."""
        rounds = self.table.chances(kits, self.rivals + grown) @ self.outlook.shares
        worths: Floats = np.log(rounds + HOPE).sum(axis=-1)
        return worths

    def actions(self, kit: Ints) -> "Actions":
        return Actions(self.worth(kit, self.growth.ours).round(9), self.growth.ours)


class Actions:
    """What each action adds to a kit's worth, over an idle day."""

    def __init__(self, worths: Floats, growth: Ints) -> None:
        self.worths, self.growth = worths, growth
        self.idle, *best = map(max, *worths.tolist())
        gains = [worth - self.idle for worth in best]
        self.gains: dict[Action | None, float] = dict(zip(ACTIONS[1:], gains, strict=True))
        self.gains[rest.SERVICES] = sum(gains[BLESSED - 1 :]) / len(JOUSTING_STATS)

    def best_training(self, allowed: list[Action]) -> Action | None:
        drills = (action for action in allowed if action.deed == "train")
        return max(drills, key=self.gains.__getitem__, default=None)

    def grown(self, training: Action | None) -> Ints:
        """What this training today, and the best after it, will have added."""
        way = ACTIONS.index(training)
        grown: Ints = self.growth[self.worths[:, way].argmax(), way]
        return grown


@lru_cache(maxsize=4096)
def _growth(house: House, event: str | None, outlook: Outlook) -> Growth:
    lasting, passing = _ways(house, event)
    days, is_next = outlook.days[:, None], outlook.shares[:, :1] > 0
    balance, eye = (lasting[ACTIONS.index(Action("train", stat))] for stat in ("Balance", "Eye"))
    # A rival with a rest day to spare can answer Muscle and Build by shopping, but not aim.
    counted = np.where(days > 0, AIM, 1)
    today = lasting[:, None] * counted + passing[:, None] * is_next
    ours = np.array([today + stat * days for stat in (balance, eye)])
    return Growth(ours, (days + 2) // 2 * eye + (days + 1) // 2 * balance)


@lru_cache(maxsize=64)
def _ways(house: House, event: str | None) -> tuple[Ints, Ints]:
    """What each of the WAYS adds to a kit: for good, and for the next joust only."""
    kits, nobody, lasting, passing = kits_under(house), Knight(name=""), [], []
    for action, blessings in WAYS:
        knight = rest.trained(house, nobody, action.target) if action and action.target else nobody
        lasting.append(kits.of(knight) - kits.of(nobody))
        knight = happenings.after(house, event, nobody, action.deed) if action else nobody
        passing.append(kits.of(knight.changed(blessings=blessings)) - kits.of(nobody))
    return np.array(lasting), np.array(passing)
