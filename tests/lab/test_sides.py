"""A game that favours the side named first, as a designer's own may."""

from dataclasses import dataclass
from typing import NamedTuple

import pytest

import tiltyard
from tiltyard import rulesets
from tiltyard.dice import Pool, Roll
from tiltyard.engine import Contest, HouseRules, RuleSet, Verdict
from tiltyard.lab.forecast import forecast
from tiltyard.sheets import Form, Sheet, number


class House(HouseRules):
    rules = "shove"


@dataclass(frozen=True, kw_only=True)
class Shover(Sheet):
    arm: int = 0


class ShoverForm(Form):
    noun = "Shover"
    fields = (number("Arm", 0, 5, required=True),)

    def build(self, draft, **common):
        return Shover(arm=draft.values.get("Arm", 0), **common)

    def entries(self, sheet):
        return [("Arm", sheet.arm)]


class State(NamedTuple):
    over: bool = False


class Shove(Contest):
    """The higher d2 + Arm wins, and the first side takes a tie: 3 in 4 between equals."""

    def start(self):
        return State()

    def step(self, state, choices, dice):
        rolls = (Roll(x.name, "shove", Pool(1, 2), (("Arm", x.arm),)) for x in self.sheets)
        higher = dice.higher(*rolls)
        return Verdict(higher or 0, "tie" if higher is None else "roll", State(True))

    def score(self, state, side, count):
        return ""


RULES = RuleSet(
    title="Shoving", house_rules=House, sheet=Shover, form=ShoverForm, contest=Shove,
    examples="", wording={},
)  # fmt: skip


@pytest.fixture
def shovers(monkeypatch):
    monkeypatch.setattr(rulesets, "get", lambda name: RULES)
    house = House.standard()
    return lambda *arms: [
        Shover(name=f"Shover {at}", arm=arm, house=house) for at, arm in enumerate(arms)
    ]


@pytest.mark.parametrize("count", [2, 3, 4, 8])
def test_equals_have_equal_chances_before_the_draw(shovers, count):
    told = forecast(shovers(*[1] * count))
    assert told.exact and told.title == pytest.approx([1 / count] * count)


def test_a_bracket_gives_the_upper_place_its_edge(shovers):
    sheets = shovers(1, 1, 1, 1)
    order = [sheets[at].name for at in (3, 0, 2, 1)]
    told = forecast(sheets, pairings=order)
    titles = dict(zip(told.names, told.title, strict=True))
    assert [titles[name] for name in order] == pytest.approx([9 / 16, 3 / 16, 3 / 16, 1 / 16])


def test_the_odds_of_every_pair_do_not_follow_the_order_of_the_file(shovers):
    """The stronger always wins when first, and when second loses only a tie: 1 in 4."""
    weak, strong = shovers(1, 2)
    assert tiltyard.field_odds([weak, strong]).win[1][0] == pytest.approx(7 / 8)
    odds = tiltyard.field_odds([strong, weak])
    assert odds.win[0][1] == pytest.approx(7 / 8)
    assert odds.endings == pytest.approx({"roll": 3 / 4, "tie": 1 / 4})
