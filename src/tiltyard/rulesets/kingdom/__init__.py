"""Kingdom: a forum jousting game with sheets, a market, bets, maidens and events."""

from importlib.resources import files

from tiltyard.engine import Hooks, RuleSet
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.sheet import KnightForm
from tiltyard.rulesets.kingdom.wording import WORDING

RULES = RuleSet(
    title="The Jousting Tournament of the Kingdom",
    house_rules=House,
    sheet=Knight,
    form=KnightForm,
    contest=Joust,
    tournament=f"{__name__}.tournament:KingdomTournament",
    wording=WORDING,
    examples=files(__package__).joinpath("examples.txt").read_text("utf-8"),
    stock=files(__package__).joinpath("stock.txt").read_text("utf-8"),
    hooks=Hooks(
        bot=f"{__name__}.bot.day:day_orders",
        luck=f"{__name__}.bot.gifts:luck_of_the_gifts",
        pair_advice=f"{__name__}.advice:against",
        turn_advice=f"{__name__}.advice:in_tournament",
        builder=f"{__name__}.builder:KnightBuilder",
        condition=f"{__name__}.condition:condition",
        best_build=f"{__name__}.builds.best:best_builds",
        best_for_title=f"{__name__}.builds.best:best_builds",
        study=f"{__name__}.builds.study:findings",
    ),
    symmetric=True,
    variants=(
        {},
        {"bouts": 3, "lance_strain": "bare stat", "without_a_lance": "none left"},
        {"aim_die": 4, "guard_die": 3, "unseating_die": 4},
    ),
)
