"""Seeded random sheets, all of them legal."""

import random
from pathlib import Path

import tiltyard

POST = Path(__file__).parents[1] / "tests" / "data" / "kingdom_post.txt"


def kingdom(luck, orders=False):
    house = tiltyard.house_rules("kingdom")
    while True:
        points = luck.sample(["Balance", "Build", "Eye", "Muscle", "Renown", "Wealth"] * 3, 7)
        lances = [
            (luck.choice(list(house.woods)), luck.choice([None, *house.tips]))
            for _ in range(luck.choice((1, 2, 2, 3)))
        ]
        armour, steed = luck.choice(list(house.armours)), luck.choice(list(house.steeds))
        items = [house.armours[armour], house.steeds[steed]]
        items += [house.woods[wood] for wood, _ in lances]
        items += [house.tips[tip] for _, tip in lances if tip]
        if 0 <= house.purse_of(points.count("Wealth")) - sum(x.price for x in items) <= 200:
            break
    sheet = {stat: points.count(stat) for stat in sorted(set(points))}
    sheet["Lances"] = "; ".join(f"{wood} {tip or ''}" for wood, tip in lances)
    stances = {"Stances": ", ".join(luck.choices(list(house.stances), k=5))} if orders else {}
    return sheet | {"Armor": armour, "Horse": steed} | stances


def pendragon(luck):
    sheet = {name: luck.randint(10, 18) for name in ("SIZ", "DEX", "STR", "CON")}
    return sheet | {name: luck.randint(11, 22) for name in ("Lance", "Sword", "Horsemanship")}


def spearfall(luck):
    house = tiltyard.house_rules("spearfall")
    return {
        "AC": luck.randint(12, 18),
        "Attack": luck.randint(3, 8),
        **{name: luck.randint(-1, 6) for name in ("Initiative", "Con Save", *house.approaches)},
        "Approach": luck.choice(list(house.approaches)),
        "Stance": luck.choice(list(house.stances)),
        "Defence": luck.choice(("dodge", "parry", "none", "best")),
        "Counterattack": luck.choice(("yes", "no")),
    }


def text(make, count, seed=1, **options):
    luck = random.Random(seed)
    sheets = ({"Name": f"Entrant {n}"} | make(luck, **options) for n in range(1, count + 1))
    return "\n\n".join("\n".join(f"{k}: {v}" for k, v in sheet.items()) for sheet in sheets)


def sheets(make, count, seed=1, **options):
    return tiltyard.validate_text(text(make, count, seed, **options), make.__name__).sheets()
