"""What each event of a tourney needs on a sheet, for a form to mark."""

from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import Knight


def needs(house: House, knight: Knight | None = None) -> dict[str, list[tuple[str, ...]]]:
    knight = knight or Knight(name="")
    found: dict[str, list[tuple[str, ...]]] = {}
    for event in (one for one in house.events if one in (knight.events or house.events)):
        names = [name for name in knight.needs(house, event) if name not in knight.numbers]
        names += ["Team"] * (event == "melee" and not knight.team)
        if names:
            found[event] = [("DR", "STR") if name == "DR" else (name,) for name in names]
    return found
