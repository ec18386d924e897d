"""Plans put together from parts whose meaning is known. Each is read as meant, or refused."""

import random
from itertools import pairwise

import pytest
from knights import HOUSE

from tiltyard import Refused
from tiltyard.engine.reading.markup import own_words
from tiltyard.rulesets.kingdom.orders import parse_order
from tiltyard.rulesets.kingdom.plan import plan_in

STANCES = ["Lion", "Eagle", "Boar", "Lance"]
WORDS = ["", "one", "two", "three", "four", "five"]
ORDINALS = ["", "first", "second", "third", "fourth", "fifth"]
SCORES = {
    (1,): ["ahead", "I'm ahead", "I lead", "I'm winning", "he's behind", "I have the lead"],
    (-1,): ["behind", "I'm behind", "I trail", "I'm losing", "he leads", "I'm the one behind"],
    (0,): ["level", "tied", "we're level", "it's a tie", "the scores are even"],
    (0, 1): ["I'm not behind", "level or ahead", "I'm at least level"],
    (0, -1): ["I'm not ahead", "I'm tied or losing"],
}
PLAIN = ["{a} {at}", "{At}, {a}", "{Name}: {a}", "{At} I ride {a}", "{Name} - {a}", "{a} ({name})"]
CHOICES = [  # each means b on the condition, and otherwise a
    "{Name}: {b} if {test}, otherwise {a}",
    "{Name}: {a}, or {b} if {test}",
    "{Name}: {a} ({b} if {test})",
    "{Name}: if {test}, {b}; if not, {a}",
    "{At}, {a} unless {test}, in which case {b}",
    "{At} go {b} when {test} and {a} otherwise",
    "{a} {at}, or {b} if {test}",
    "{a} {at} ({b} if {test})",
    "{a} {at}, but {b} {there} if {test}",
    "{a} {at}. If {test} {there}, {b}",
    "{a} {at}, unless {test}, then {b}",
    "{b} {at} if {test}, {a} if not",
    "If {test} {at}, {b}, otherwise {a}",
]
ITEMS = ["{a}, or {b} if {test}", "{a} ({b} if {test})", "{b} if {test}, otherwise {a}"]
EXCEPTIONS = ["{b} {at} if {test}", "If {test} {at}, {b}", "{Name}: {b} if {test}"]


def names(first, last):
    if first == last:
        own = [f"bout {first}", f"bout {WORDS[first]}", f"the {ORDINALS[first]}", f"pass {first}"]
        return own + ["the last bout"] * (last == 5)
    size = WORDS[last - first + 1]
    listed = ", ".join(map(str, range(first, last))) + f" and {last}"
    own = [f"bouts {first}-{last}", f"bouts {first} to {last}", f"bouts {listed}"]
    return own + [f"the first {size}"] * (first == 1) + [f"the last {size}"] * (last == 5)


def in_turn(first, last):
    """Names that hold only where the groups come in order."""
    size = WORDS[last - first + 1]
    own = [f"the next {size}"] * (first > 1) + ["the rest", "the remaining bouts"] * (last == 5)
    return own + [f"{size} bouts"] * (first < last)


def part(dice, form, first, last, meant, usual=None, more=()):
    """The words for some bouts. Their stances go into `meant`, by bout and lead."""
    a, b = dice.sample(STANCES, 2)
    a, b = (a, b) if usual is None else (usual, a if a != usual else b)
    leads, name = dice.choice(list(SCORES)), dice.choice([*names(first, last), *more])
    for bout in range(first, last + 1):
        meant |= {(bout, x): b if "{b}" in form and x in leads else a for x in (-1, 0, 1)}
    at = f"{dice.choice(['in', 'for'])} {name}"
    there = dice.choice(["in that one", "there"] if first == last else ["in those", "for those"])
    words = {"a": a, "b": b, "test": dice.choice(SCORES[leads]), "there": there}
    return form.format(**words, at=at, At=at.capitalize(), name=name, Name=name.capitalize())


def in_groups(dice, meant):
    cuts = [1, *sorted(dice.sample(range(2, 6), dice.randint(1, 3))), 6]
    forms = lambda end: PLAIN if end == 2 or dice.random() < 0.5 else CHOICES  # noqa: E731
    ordered = dice.random() < 0.8
    parts = [
        part(dice, dice.choice(forms(b)), a, b - 1, meant, None, in_turn(a, b - 1) * ordered)
        for a, b in pairwise(cuts)
    ]
    parts = parts if ordered else dice.sample(parts, len(parts))
    return dice.choice([". ", "\n", ".\n", "\n\n", "; ", *[". Then "] * ordered]).join(parts)


def line_by_line(dice, meant):
    label = dice.choice(["{}. ", "Bout {}: ", "- ", "", "{}) ", "[*]"])
    forms = ["{a}", *(dice.choice(["{a}", "{a}", *ITEMS]) for _ in range(4))]
    lines = [label.format(n) + part(dice, x, n, n, meant) for n, x in enumerate(forms, 1)]
    return dice.choice(
        ["\n", "\n", "\n\n", "; ", ". ", " / ", ", "][: 3 if "-" in label else 7]
    ).join(lines)


def with_exceptions(dice, meant):
    usual = dice.choice(STANCES)
    parts = [
        part(dice, dice.choice(["{a} throughout", "All {a}", "Default {a}"]), 1, 5, meant, usual)
    ]
    cuts = sorted(dice.sample(range(2, 7), dice.randint(2, 3)))
    parts += [
        part(dice, dice.choice(EXCEPTIONS), a, b - 1, meant, usual) for a, b in pairwise(cuts)
    ]
    return dice.choice([". ", "\n", "; "]).join(parts)


@pytest.mark.parametrize("times", [120, pytest.param(10_000, marks=pytest.mark.long)])
@pytest.mark.parametrize("compose", [in_groups, line_by_line, with_exceptions])
def test_a_composed_plan_is_read_as_meant_or_refused(compose, times):
    dice, read = random.Random(1), 0
    for _ in range(times):
        text = compose(dice, meant := {})
        try:
            plan = plan_in(parse_order(HOUSE, own_words(text), "Aldo", "Bram").plan)
        except Refused:
            continue
        read += 1
        met = [(bout, lead) for bout, lead in meant if bout > 1 or not lead]
        assert [plan.stance(*one) for one in met] == [meant[one] for one in met], text
    assert read > 0.85 * times
