"""Fields, players and comparisons for the tests of hosting."""

import multiprocessing
import random

import pytest

import tiltyard
from tiltyard.host import AS_USUAL, GM
from tiltyard.render import render

RULES = ("kingdom", "pendragon", "spearfall")
NAMES = ("Aldo", "Bram", "Cora", "Dain", "Edda", "Finn", "Gwen", "Hugo")
BODIES = {
    "kingdom": "Balance: 1\nBuild: 1\nEye: 2\nMuscle: 1\nRenown: 0\nWealth: 2\n"
    "Lances: 2x Teak\nArmor: Chainmail\nHorse: War",
    "pendragon": "SIZ: 14\nDEX: 11\nCON: 14\nDR: 5\n"
    "Lance: 15\nSword: 15\nHorsemanship: 15\nBow: 12",
    "spearfall": "AC: 15\nAttack: +6\nInitiative: +2\nCon Save: +3\nInsight: +4\n"
    "Teammate: Oda, Performance +5, Insight +3",
}


def sheet(name, rules="kingdom", more=""):
    return f"Name: {name}\n{BODIES[rules]}\n{more}\n\n"


def field_text(size=4, rules="kingdom", standing=None):
    names = size if isinstance(size, list) else [*NAMES, *(f"No {n}" for n in range(9, 257))][:size]
    return "".join(sheet(name, rules, (standing or {}).get(name, "")) for name in names)


def sheets(size=4, rules="kingdom", standing=None, **house):
    house |= {"half_finals_share_a_day": True} if rules == "kingdom" else {}
    return tiltyard.validate_text(field_text(size, rules, standing), rules, **house)


def some_order(view, name, luck=None):
    """A legal order from the menu: the same one for the same turn, unless `luck` is given."""
    luck = luck or random.Random(f"{view.turn} {name}")
    menu = [one for one in view.menu(name) if "" not in one.options and one.what != "Coach"]
    answers = [luck.choice([word for word in one.options if "best" not in word]) for one in menu]
    if view.tournament.notices() and not view.tournament.sheets[name].lances:
        return AS_USUAL
    return "; ".join(answers) or AS_USUAL


def batch(view):
    return "\n".join(f"{name}: {some_order(view, name)}" for name in view.waiting_on)


def play(host, turns=1000):
    for _ in range(turns):
        view = host.view()
        if view.champion:
            break
        if view.waiting_on:
            assert host.orders(batch(view))[1] == []
        host.advance()
    return host.view()


def standing(host):
    """All that an undo must put back."""
    view = host.view(GM)
    return view.turn, view.tournament.model_dump(), view.under_way, view.luck, view.replays


def rolls(entry, who=None):
    return [one for one in entry.events if getattr(one, "faces", 0) and who in (None, one.roll.who)]


def words(blocks):
    return render(blocks, "text")


def forked(work, *arguments):
    """A new process that needn't import anything, so that its time is spent on the save."""
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    return process
