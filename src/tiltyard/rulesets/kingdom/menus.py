"""A day's order as a form with only legal answers. An empty answer orders nothing."""

from tiltyard.engine import Question
from tiltyard.rulesets.kingdom import gear, market, rest
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.market import Happening
from tiltyard.rulesets.kingdom.plan import WHEN_AHEAD, WHEN_BEHIND

_PURCHASES = 3  # boxes on the form; a typed order may buy more
STAT_EFFECTS = {
    "Balance": "harder to hit",
    "Build": "harder to unseat, but easier to hit",
    "Eye": "likelier to hit",
    "Muscle": "likelier to unseat, but harder on lances",
    "Renown": "draws bets, crowds and maidens",
    "Wealth": "more ducats to start with",
}


def joust_day(house: House, knight: Knight) -> list[Question]:
    stances = {name: gear.effects(traits) for name, traits in house.stances.items()}
    questions = [
        Question(f"Bout {bout}", {f"bout {bout}: {name}": does for name, does in stances.items()})
        for bout in range(1, house.bouts + 1)
    ]
    for when in (WHEN_AHEAD, WHEN_BEHIND):
        options = {f"{when}: {name}": does for name, does in stances.items()}
        questions.append(Question(when, {"": "keep to the plan", **options}))
    return questions + _gear(house, knight)


def rest_day(
    house: House, event: Happening | None, knight: Knight, free: list[Maiden]
) -> list[Question]:
    poison = f"; but {event.effect(house)}" if event is Happening.POISONING else ""
    does = {
        "court": f"+{house.courting} on her next choice",
        "share time": f"{house.sharing_multiplier} times the next joust's winnings{poison}",
        "attend services": f"+{house.blessing} to a random stat for the next joust",
    }
    actions = {
        str(action): does.get(action.deed)
        or f"+{house.training} for good: {STAT_EFFECTS[action.target or '']}"
        for action in rest.open_actions(knight, event, free)
    }
    owned = market.belongings(knight)
    sales = {f"sell {ware}": f"brings {market.resale(house, ware):,} ducats" for ware in owned}
    means = knight.ducats + sum(market.resale(house, ware) for ware in owned)
    purchases = {
        f"buy {ware}": f"{price:,} ducats: {gear.effects(*gear.items(house, ware))}"
        for ware, price in market.prices(house, event).items()
        if price <= means and (ware.kind == "lance" or ware not in owned)
    }
    return [
        Question("Action", actions),
        Question("Sell", {"": "nothing", **sales}),
        *(Question(f"Buy {box + 1}", {"": "nothing", **purchases}) for box in range(_PURCHASES)),
        *_gear(house, knight),
    ]


def _gear(house: House, knight: Knight) -> list[Question]:
    questions = []
    if len(set(knight.lances)) > 1:
        firsts = {
            f"lances: {lance}": gear.effects(*gear.items(house, gear.Ware("lance", *lance)))
            for lance in knight.lances
        }
        questions.append(Question("First lance", {"": "keep the order", **firsts}))
    for name in dict.fromkeys(knight.artifacts):
        options = [(f"wear {name}", gear.effects(house.artifacts[name])), (f"leave off {name}", "")]
        questions.append(Question(name, dict(options if name in knight.worn else options[::-1])))
    return questions
