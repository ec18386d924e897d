"""Spearfall: a d20 weapons tourney, fought before a crowd with a team in each corner."""

from importlib.resources import files

from tiltyard.engine import Hooks, RuleSet
from tiltyard.rulesets.spearfall.fighter import Fighter
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.sheet import FighterForm
from tiltyard.rulesets.spearfall.tie import contest
from tiltyard.rulesets.spearfall.wording import WORDING

RULES = RuleSet(
    title="The Spearfall Weapons Tourney",
    house_rules=House,
    sheet=Fighter,
    form=FighterForm,
    contest=contest,
    tournament=f"{__name__}.tournament:Tourney",
    wording=WORDING,
    examples=files(__package__).joinpath("examples.txt").read_text("utf-8"),
    stock=files(__package__).joinpath("stock.txt").read_text("utf-8"),
    hooks=Hooks(
        order_search=f"{__name__}.advice:Search",
        study=f"{__name__}.study:findings",
    ),
    symmetric=True,
    variants=(
        {},
        {"points_to_win": 2, "criticals_can_be_defended": True, "critical_from": 18},
        {"points_to_win": 1, "field": "round robin"},
    ),
)
