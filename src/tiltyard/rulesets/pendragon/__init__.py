"""Pendragon: the jousts, duels, melees and games of skill of a MUSH's tourney."""

from importlib.resources import files

from tiltyard.engine import Hooks, RuleSet
from tiltyard.rulesets.pendragon.contests import contest_for
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import Knight
from tiltyard.rulesets.pendragon.sheet import KnightForm
from tiltyard.rulesets.pendragon.wording import WORDING

RULES = RuleSet(
    title="The Pendragon Tourney",
    house_rules=House,
    sheet=Knight,
    form=KnightForm,
    contest=contest_for,
    tournament=f"{__name__}.tournament:Tourney",
    wording=WORDING,
    examples=files(__package__).joinpath("examples.txt").read_text("utf-8"),
    stock=files(__package__).joinpath("stock.txt").read_text("utf-8"),
    demo={
        "programme": ["archery", "joust", "melee"],
        "glory": {"archery": [40, 20, 10], "joust": [100, 50, 25], "melee": [30]},
    },
    hooks=Hooks(
        needs=f"{__name__}.needs:needs",
        skill_check=f"{__name__}.checks:free_check",
        pasted_rolls=f"{__name__}.pasted_rolls:MushRolls",
    ),
    symmetric=True,
    variants=(
        {},
        {"three_blows": True, "lances": 1, "field": "round robin"},
        {"event": "duel"},
        {"event": "melee", "sharp": True},
        {"event": "archery"},
        {"event": "archery", "archery_counts": "every success", "field": "gauntlet"},
        {"event": "falconry", "long_falconry": True},
        {"event": "performance", "performance_skill": "Orate", "pieces": 3, "theme": "Spring"},
        {"event": "falconry", "programme": ["falconry", "melee", "joust"]},
    ),
)
