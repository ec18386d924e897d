"""A reading's rules, laid out over the bouts. A reading that leaves a doubt is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, takewhile

from tiltyard.engine.reading.phrases import COMMA, STOP
from tiltyard.rulesets.kingdom.plan import Case
from tiltyard.rulesets.kingdom.reading.joust.rules import WHICH_BOUTS, Rule
from tiltyard.text import listing, plural

Bouts = frozenset[int]


@dataclass
class Layout:
    stances: dict[int, str] = field(default_factory=dict)  # by bout
    cases: list[Case] = field(default_factory=list)  # each with its bouts
    filled: set[int] = field(default_factory=set)  # bouts that only "the rest" or "all" gave
    assumed: set[int] = field(default_factory=set)  # bouts into which a stance was carried on
    bouts: dict[Rule, Bouts] = field(default_factory=dict)  # of each rule with no condition
    is_strained: bool = False  # if so, it counts only where there is no other

    @property
    def unsaid(self) -> set[int]:
        return self.filled | self.assumed


def laid_out(rules: Sequence[Rule], total: int, earlier: Layout | None = None) -> Layout:
    """With an `earlier` plan to change, bouts may be left without a stance."""
    layout = Layout()
    plain = [one for one in rules if one.is_plain]
    layout.bouts = bouts = _bouts_of_plain(plain, total, layout, patches=earlier is not None)
    copies = {rule: _model(rule, rules, bouts) for rule in plain if _is_a_copy(rule)}
    for rule in plain:
        known = layout.stances.get(copies.get(rule, 0)) or (earlier or layout).stances.get(
            copies.get(rule, 0)
        )
        layout.stances |= _by_bout(rule._replace(stances=(known,)) if known else rule, bouts[rule])
    _add_cases(rules, bouts, layout, total, (earlier or layout).stances)
    for rule, model in copies.items():
        theirs = [one for one in layout.cases if model in one.bouts]
        layout.cases += [x._replace(bouts=frozenset({n})) for x in theirs for n in bouts[rule]]
    return layout


def _is_a_copy(rule: Rule) -> bool:
    return len(rule.stances) == 1 and isinstance(rule.stances[0], int)


def _model(rule: Rule, rules: Sequence[Rule], bouts: dict[Rule, Bouts]) -> int:
    """The bout that "the same" refers to: the one it names, or the last of the part before."""
    if rule.stances[0]:
        return int(rule.stances[0])
    before = [x for x in rules[: rules.index(rule)] if not x.place.has("THAT")][-1:]
    if (
        not before
        or before[0] not in bouts
        or len(before[0].stances) > 1
        or (rule.place.size > 1 and not rule.phrases[-1].follows("for"))
    ):
        return 0
    return max(bouts[before[0]])


def _by_bout(rule: Rule, bouts: Bouts) -> dict[int, str]:
    size = len(rule.stances)
    if size > len(bouts) or (rule.place.has("LISTED") and size < len(bouts)):
        raise rule.unplaced(f"that is {plural(size, 'stance')} for {plural(len(bouts), 'bout')}")
    if any(isinstance(one, int) for one in rule.stances):
        raise rule.unplaced("the same as what? Name the stance")
    return dict(zip(sorted(bouts), cycle(map(str, rule.stances)), strict=False))


def _usual(rules: Sequence[Rule], total: int) -> Rule | None:
    """The rule for all the bouts that no other names."""
    usual = [x for x in rules if x.place.has("REST", "ALL", "ELSE") and not x.place.bouts]
    usual = [x for x in usual if not x.place.has("EARLIER", "CYCLE")]
    usual = [x for x in usual if not (x.place.has("LATER") and not x.place.has("REST"))]
    unnamed = [x for x in rules if not x.place.bouts and not x.place.has("CLOSER", "OPENER")]
    if not usual and len(unnamed) == 1 and not unnamed[0].place.is_given:
        before = rules[: rules.index(unnamed[0])]
        first = not before and not any("THEN" in x.links or x.place.has("SWITCH") for x in rules)
        last = before and (total in before[-1].place.bouts or before[-1].place.has("CLOSER"))
        last = last or (before and unnamed[0].place.has("CHOICE"))
        usual = unnamed if first or (last and "THEN" not in unnamed[0].links) else []
    if len(usual) > 1:
        raise usual[1].unplaced("those bouts have a stance already")
    return usual[0] if usual else None


def _bouts_of_plain(
    rules: Sequence[Rule], total: int, layout: Layout, patches: bool
) -> dict[Rule, Bouts]:
    usual = None if patches else _usual(rules, total)
    owners: dict[int, Rule] = {}
    named: dict[Rule, Bouts] = {}
    reached = 0
    for at, rule in enumerate(rules):
        if rule is usual or (rule.place.has("EARLIER", "INSIDE") and not rule.place.bouts):
            continue
        follows_usual = usual in rules[:at] and not rule.place.has("OPENER", "CLOSER")
        if (follows_usual or patches) and not (
            rule.place.bouts or rule.place.has("OPENER", "CLOSER")
        ):
            raise rule.unplaced(WHICH_BOUTS)
        bouts = named[rule] = _next_bouts(rule, reached, total)
        for bout in sorted(bouts):
            if bout in owners and not _gives_way(owners[bout], rule):
                raise rule.unplaced(f"bout {bout} is given twice; keep one")
            owners[bout] = rule
        reached = max(bouts)
    if rules and not patches:
        _fill(rules, usual, owners, total, layout)
    found = {rule: frozenset(n for n in owners if owners[n] is rule) for rule in rules}
    found |= {
        x: found[x] | named[x]
        for x in named
        if all(owners[n].stances == x.stances for n in named[x])
    }
    for rule, bouts in found.items():
        wanted = 0 if rule.place.has("ALL") or rule.place.bouts else rule.place.size
        broken = rule.place.has("CYCLE") and bouts and max(bouts) - min(bouts) >= len(bouts)
        broken = broken or (rule.place.has("CYCLE") and rule is rules[0] and 1 not in bouts)
        if not bouts or (broken and not rule.place.bouts) or wanted not in (0, len(bouts)):
            raise rule.unplaced("the rest of the plan doesn't leave it those bouts")
    return found


def _next_bouts(rule: Rule, reached: int, total: int) -> Bouts:
    place, size = rule.place, rule.place.size or len(rule.stances)
    if place.bouts:
        return place.bouts
    start = total - size if place.has("CLOSER") else 0 if place.has("OPENER") else reached
    if start + size > total or start < 0:
        raise rule.unplaced(f"that is more stances than the {plural(total, 'bout')}")
    return frozenset(range(start + 1, start + size + 1))


def _gives_way(first: Rule, second: Rule) -> bool:
    """As in "Lion for 1-4, except Boar in 3", and "Lion from 2 on, Boar in 5"."""
    inside = second.place.bouts and min(second.place.bouts) > min(first.place.bouts, default=0)
    lasts = first.place.has("ONWARD") and inside
    excepted = second.place.bouts and second.links & {"EXCEPT", "BUT"}
    return bool(lasts or excepted or (first.stances == second.stances and second.place.bouts))


def _fill(
    rules: Sequence[Rule], usual: Rule | None, owners: dict[int, Rule], total: int, layout: Layout
) -> None:
    """Give each run of open bouts to the one rule that its words stretch over it."""
    for first in range(1, total + 1):
        if not (run := [*takewhile(lambda n: n not in owners, range(first, total + 1))]):
            continue
        before, after = owners.get(first - 1), owners.get(run[-1] + 1)
        said = [
            x for x in rules if x.place.has("EARLIER") and after and not (x.place.bouts or before)
        ]
        said += [x for x in rules if x.place.has("INSIDE") and before and after]
        said += [before] if before and _runs_on(before) else []
        if rule := next(iter(said), usual):
            layout.filled |= {*run}
        elif rule := _carried_on(rules, before, after):
            layout.assumed |= {*run}
        else:
            which = f"bout{'s' * (len(run) > 1)} {listing(map(str, run))}"
            raise (before or rules[0]).unplaced(f"no stance is given for {which}")
        owners |= dict.fromkeys(run, rule)


def _runs_on(rule: Rule) -> bool:
    return rule.place.has("LATER", "ONWARD", "CYCLE") and not (rule.place.bouts or rule.place.size)


def _carried_on(rules: Sequence[Rule], before: Rule | None, after: Rule | None) -> Rule | None:
    """The last of a list repeats, and "then Eagle" lasts until another bout is named."""
    if not before:
        return None
    at, place = rules.index(before), before.place
    if place.has("SWITCH") and len(place.bouts) == 1:
        return before
    if after:
        in_a_list = at and rules[at - 1].is_bare and "THEN" not in before.links
        opens = place.has("OPENER") and not place.size and after.place.has("SWITCH", "ONWARD")
        if (before.is_bare and not in_a_list) or opens:
            return before
        closes = after.place.has("CLOSER") and not (after.place.size or after.place.bouts)
        return after if closes and (place.size or len(place.bouts) > 1 or at) else None
    numbered = all(one.place.has("NUMBERED") for one in rules)
    numbered |= len(rules) == 1 and place.has("OPENER") and not place.size
    return before if before.is_bare or numbered else None


def _add_cases(
    rules: Sequence[Rule],
    bouts: dict[Rule, Bouts],
    layout: Layout,
    total: int,
    stances: dict[int, str],
) -> None:
    every = frozenset(range(1, total + 1))
    last: Bouts = frozenset()  # the bouts of the rule before
    for at, rule in enumerate(rules):
        if not rule.tests:
            last = bouts.get(rule, rule.place.bouts)
            continue
        place = rule.place
        given = {n for one in rules[:at] for n in bouts.get(one, ())}
        if rule.replaces and not place.bouts:
            mine = frozenset(n for n in stances if stances[n] == rule.replaces)
        elif place.bouts or place.has("CLOSER"):
            mine = place.bouts or _next_bouts(rule, 0, total)
        elif place.has("THAT"):
            mine = last if place.size in (0, len(last)) else frozenset()
        elif place.has("REST", "LATER") or ("THEN" in rule.links and given and given != every):
            mine = every - {n for n in given if n not in layout.unsaid}
        elif place.size or place.has("OPENER", "EARLIER", "INSIDE", "ONWARD"):
            mine = frozenset()
        else:
            mine = _general(rules, at, bouts, every)
        if not mine:
            raise rule.unplaced(WHICH_BOUTS)
        last = mine
        for bout, stance in _by_bout(rule, mine).items():
            layout.cases += [Case(stance, *test, frozenset({bout})) for test in rule.tests]


def _general(rules: Sequence[Rule], at: int, bouts: dict[Rule, Bouts], every: Bouts) -> Bouts:
    """The bouts of a condition that names none: all, unless it stands inside a part of the plan."""
    while rules[at].place.has("FOLLOWS"):
        at -= 1
    rule, before = rules[at], rules[:at]
    after = [one for one in rules[at:] if not one.tests or one.place.is_given]
    parted = max((one.gap for one in before[1:] if not one.place.has("THAT")), default=0)
    whenever = any(x.tokens[0].value == "any" for x in rule.phrases)
    whenever &= bool(before) and before[-1].phrases[0].kind != "PLACE"
    if before and not (rule.place.has("ANY", "ALL") or whenever):
        gap = rule.gap if before[-1].place.is_given else rule.phrases[0].firmest
        inside = gap < min(parted, STOP) or (rule.gap < parted and bool(after))
        inside |= parted < COMMA and before[-1].place.is_given and rule.gap < STOP
        if (
            inside
            or "OR" in rule.links
            or (before[-1].tests and before[-1].place.is_given and rule.gap < STOP)
        ):
            return frozenset()
    given = {n for one in before for n in bouts.get(one, ())}
    later = {n for one in after if one.place.bouts for n in bouts.get(one, ())}
    if given and given | later != every:
        return frozenset()
    firm = [x for x in bouts if x.place.has("REGARDLESS") and (x.place.is_given or len(bouts) > 1)]
    firm += [x for x in bouts if x.place.has("ALL") and x.place.bouts]
    if given and later and not any(len(x.place.bouts) == 0 for x in before if not x.tests):
        return frozenset()
    return every - {n for one in firm for n in bouts[one]} - (later if given else set())
