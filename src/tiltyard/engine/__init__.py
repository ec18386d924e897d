"""What every rule set is built on: contests, tournaments, house rules and wording."""

from tiltyard.engine.clash import Clash, ClashRules
from tiltyard.engine.contest import Choices, Contest, Position, Question, Verdict, judges_coin
from tiltyard.engine.hooks import Hooks
from tiltyard.engine.house import HouseRules, Settings, switch
from tiltyard.engine.orders import MenuItem, Option, Order, Planned
from tiltyard.engine.ruleset import RuleSet
from tiltyard.engine.schedule import (
    Fixture,
    Gauntlet,
    Id,
    Knockout,
    NewId,
    Pair,
    RoundRobin,
    Schedule,
)
from tiltyard.engine.story import Block, Line, Phrase, Table, Wording
from tiltyard.engine.tournament import Tournament

__all__ = [
    "Block",
    "Choices",
    "Clash",
    "ClashRules",
    "Contest",
    "Fixture",
    "Gauntlet",
    "Hooks",
    "HouseRules",
    "Id",
    "Knockout",
    "Line",
    "MenuItem",
    "NewId",
    "Option",
    "Order",
    "Pair",
    "Phrase",
    "Planned",
    "Position",
    "Question",
    "RoundRobin",
    "RuleSet",
    "Schedule",
    "Settings",
    "Table",
    "Tournament",
    "Verdict",
    "Wording",
    "judges_coin",
    "switch",
]
