"""The standard Pendragon joust and duel as a PRISM chain, which Storm builds and checks.

Each round is one command whose equal outcomes are merged beforehand, and every finished contest
is one of two states, so the chain is as small as it can be.
"""

import tempfile
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import stormpy

FUMBLE, FAILURE, CRITICAL = -1, 0, 99  # a success is worth its number
ARMOUR, SHIELD = 12, 6


@cache
def check(skill):
    grades = defaultdict(float)
    for die in range(1, 21):
        if skill >= 20:
            grade = CRITICAL if die + skill - 20 >= 20 else die + skill - 20
        else:
            grade = FUMBLE if die == 20 else CRITICAL if die == skill else die * (die < skill)
        grades[grade] += 0.05
    return grades


@cache
def damage(dice):
    return np.polynomial.polynomial.polypow([0, *[1 / 6] * 6], dice).tolist()


@cache
def opposed(first, second):
    """(the winner or None, a critical, the loser's shield, each side's fumble). None: no check."""
    results = defaultdict(float)
    checks = ({FAILURE: 1.0} if skill is None else check(skill) for skill in (first, second))
    for (a, p), (b, q) in product(*(one.items() for one in checks)):
        fumbles = (a == FUMBLE, b == FUMBLE)
        if a == b or max(a, b) <= FAILURE:
            results[None, False, False, fumbles] += p * q
        else:
            results[int(b > a), max(a, b) == CRITICAL, min(a, b) > FAILURE, fumbles] += p * q
    return results


def outcomes(knights, skills, mounted, falls_end):
    """(the striker, the wound, the striker's lance broke, each side's fumble); a fall is 99."""
    merged = defaultdict(float)
    for (side, critical, shield, fumbles), chance in opposed(*skills).items():
        if side is None:
            merged[None, 0, False, fumbles] += chance
            continue
        own, foe = knights[side], knights[1 - side]
        dice = 6 if mounted else (own["SIZ"] + own["STR"] + 3) // 6
        keeps = sum(p for x, p in check(foe["Horsemanship" if mounted else "DEX"]).items() if x > 0)
        for rolled, share in enumerate(damage(dice * (1 + critical))):
            wound = max(rolled - ARMOUR - SHIELD * shield, 0)
            stays = 1 if rolled < foe["SIZ"] or not falls_end else keeps * (rolled < 2 * foe["SIZ"])
            wound = wound if mounted else (wound + 1) // 2
            merged[side, wound, mounted and rolled % 2, fumbles] += chance * share * stays
            merged[side, 99, False, (False, False)] += chance * share * (1 - stays)
    return {outcome: chance for outcome, chance in merged.items() if chance > 1e-300}


def program(knights, event):
    """w: wounds; n: broken lances or strikes; f: fumbled; foot: on foot; won: 1 or 2, by whom."""
    hit_points = [one["SIZ"] + one["CON"] for one in knights]
    limits = [hp - (hp + 2) // 4 + 1 for hp in hit_points]
    names = ("w0", "w1", "n0", "n1", "f0", "f1", "foot")

    def update(side, wound, broke, fumbles, mounted):
        new = dict(zip(names, names, strict=True))
        if mounted:
            counts = [f"n{x}+{int(fumbles[x] or (broke and x == side))}" for x in (0, 1)]
            afoot = f"({counts[0]}=3|{counts[1]}=3)"
            new |= {f"n{x}": f"({afoot}?0:{counts[x]})" for x in (0, 1)} | {
                "foot": f"({afoot}?1:0)"
            }
        else:
            new |= {"f0": int(fumbles[0]), "f1": int(fumbles[1])}
        if side is None:
            return "&".join(f"({name}'={value})" for name, value in new.items())
        over = f"w{1 - side}+{wound}>={limits[1 - side]}"
        new[f"w{1 - side}"] += f"+{wound}"
        if event == "duel":
            over, new[f"n{side}"] = f"({over}|n{side}=2)", f"n{side}+1"
        changes = "&".join(f"({name}'=({over}?0:{value}))" for name, value in new.items())
        return f"{changes}&(won'=({over}?{side + 1}:0))"

    def command(guard, skills, mounted):
        found = outcomes(knights, skills, mounted, event == "joust")
        updates = (f"{p:.20f}:{update(*outcome, mounted)}" for outcome, p in found.items())
        return f"[] won=0&{guard} -> {' + '.join(updates)};"

    lines = [f"w{x}: [0..{limits[x]}]; n{x}: [0..3]; f{x}: [0..1];" for x in (0, 1)]
    lines += [f"foot: [0..1] init {int(event == 'duel')}; won: [0..2];", "[] won>0 -> true;"]
    if event == "joust":
        lines.append(command("foot=0", [one["Lance"] for one in knights], True))
    for lost in product((0, 1), repeat=2):
        skills = [None if out else one["Sword"] for one, out in zip(knights, lost, strict=True)]
        lines.append(command(f"foot=1&f0={lost[0]}&f1={lost[1]}", skills, False))
    return "\n".join(("dtmc", "module contest", *lines, "endmodule"))


def storm(first, second, event):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "contest.pm")
        path.write_text(program((first.numbers, second.numbers), event), "utf-8")
        parsed = stormpy.parse_prism_program(str(path))
    (goal,) = stormpy.parse_properties("P=? [F won=1]", parsed)
    model = stormpy.build_model(parsed, [goal])
    return stormpy.model_checking(model, goal, only_initial_states=True).get_value(
        model.initial_states[0]
    )
