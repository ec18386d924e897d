"""What a knight has gained in a tournament, beside the lines of the sheet."""

from collections.abc import Iterator

from tiltyard.engine import Id
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.entries import Traits
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.text import listing


def condition(tournament: KingdomTournament, entrant: Id) -> Iterator[tuple[str, str]]:
    knight, house = tournament.sheets[entrant], tournament.house
    if knight.maiden:
        yield "Maiden", f"{knight.maiden}: winnings times {house.maiden_multiplier}"
    elif house.maidens:
        yield "Maiden", "none yet"
    for maiden in tournament.free_maidens():
        if bonus := maiden.courting.get(entrant):
            yield "Courting", f"{maiden.name}: {bonus:+} when she next chooses"
    waiting = [("Blessing", f"{house.blessing:+} {stat}") for stat in knight.blessings]
    if knight.poisoned:
        waiting.append(("Poison", f"{-house.poison} Eye and Balance"))
    if knight.shared_time:
        waiting.append(("Crowd", f"winnings times {house.sharing_multiplier}"))
    for event, numbers in knight.conditions:
        traits = Traits.model_validate(dict(zip(Traits.model_fields, numbers, strict=True)))
        waiting.append((event, gear.effects(traits)))
    yield from ((what, f"{does} in the next joust") for what, does in waiting)
    if knight.left_off:
        yield "Not worn", listing(knight.left_off)
