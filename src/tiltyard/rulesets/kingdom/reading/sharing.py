"""Bouts and conditions that are said once, and hold for a rule's neighbours too."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise, takewhile

from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.joust_words import LEADS
from tiltyard.rulesets.kingdom.reading.rules import Rule

_UNCLEAR = "for which bouts? Name them, or put it in a sentence of its own"


def shared(rules: list[Rule], total: int) -> list[Rule]:
    _number_lines(rules, total)
    for at in range(len(rules)):
        _spread_back(rules, at)
    _place_counts(rules, total)
    _follow_pointers(rules)
    _share_headings(rules)
    _check_last_bouts(rules)
    rules = _with_lists_spread(_with_untils(rules, total), total)
    for at, rule in enumerate(rules[1:], 1):
        if rules[at - 1].sentence == rule.sentence:
            _inherit(rules, at)
    return rules


def _number_lines(rules: Sequence[Rule], total: int) -> None:
    """With a line for each bout, a condition is for the bout of its line."""
    lines = [[*line] for _, line in groupby(rules, lambda one: one.sentence)]
    usual = [[one for one in line if not one.tests] for line in lines]
    unplaced = not any(one.placed or one.clause.has("ALL", "UNTIL") for one in rules)
    if unplaced and len(rules) > total and [*map(len, usual)] == [1] * total:
        for bout, line in enumerate(lines, 1):
            for rule in line:
                rule.bouts = rule.bouts if rule.clause.is_general else {bout}


def _spread_back(rules: Sequence[Rule], at: int) -> None:
    """Bouts after a list, as in "Lion, Boar for the first two", are for all of it."""
    rule, bouts = rules[at], sorted(rules[at].bouts)
    run = [*takewhile(lambda x: x.is_bare and x.sentence == rule.sentence, rules[:at][::-1])]
    if not run or len(run) + 1 != len(bouts) or rule.tests or rule.clause.opens_with == "where":
        return
    others = any(x.placed or not x.tests for x in rules if x is not rule and x not in run)
    listed = rule.clause.links <= {"COMMA", "AND", "THEN"} and not rule.clause.has("EXCEPT")
    is_usual = at == 1 < bouts[0]  # as in "Lion, Boar for the last two"
    if others and listed and not is_usual:
        for one, bout in zip([*run[::-1], rule], bouts, strict=True):
            one.bouts = {bout}


def _place_counts(rules: Sequence[Rule], total: int) -> None:
    """A count that a condition goes with needs its bouts now, for the condition to take them."""
    reached = 0
    usual = [one for one in rules if not one.tests]
    for rule, after in pairwise(rules):
        if rule.tests:
            reached = max(reached, *rule.bouts, 0) + rule.count
        elif rule.bouts or not rule.otherwise:
            start, reached = reached + 1, max(rule.bouts, default=reached + (rule.count or 1))
            alone = [one for one in usual if one.sentence == rule.sentence] == [rule]
            goes_with = after.clause.points_to or (alone and after.sentence == rule.sentence)
            goes_with = goes_with or (after.is_aside and after is not rules[-1])
            if not (rule.bouts or rule.count or rule.is_bare) or rule.closes or reached > total:
                return
            if rule.count and after.tests and not after.placed and goes_with and len(usual) > 1:
                rule.bouts, rule.count = set(range(start, reached + 1)), 0


def _follow_pointers(rules: Sequence[Rule]) -> None:
    """ "In those" and "if I am" go on with the bouts of the rule before."""
    for last, rule in pairwise(rules):
        sizes, words = rule.clause.points_to, rule.clause.words
        points = len(last.bouts) in sizes or (last.rest and len(sizes) > 1)
        if points and sum(one.rule == "span" for one in last.clause.said) > 1:
            raise rule.clause.unplaced(_UNCLEAR)
        contrasts = any(one.kind in LEADS and one.said in ("am", "are", "is") for one in words)
        if rule.tests and not rule.placed and (points or contrasts):
            rule.bouts, rule.rest = set(last.bouts), last.rest


def _share_headings(rules: Sequence[Rule]) -> None:
    """Bouts that head a case for each score hold for them all, over the ends of lines too."""
    for at, first in enumerate(rules):
        run = [first, *takewhile(lambda x: x.tests and not x.placed, rules[at + 1 : at + 3])]
        heading = [x.sort for x in first.clause.before if x.sort != "link" or x.kind == "COLON"]
        if not (first.tests and (first.bouts or first.rest)):
            continue
        listed = [x for x in heading if x != "where"][:2] == ["link", "when"]
        listed &= bool(first.bouts) and heading[:1] == ["where"]
        listed &= all("STOP" not in one.clause.links for one in run[1:])
        leads = [x.lead for y in run for x in y.tests]
        alone = not any(one.tests for one in rules[:at][-1:])
        if listed or (len({*leads}) == len(leads) == 3 and (alone or heading[:1] == ["where"])):
            last = [x for x in rules[at + len(run) :][:1] if x.otherwise and not x.placed]
            for one in run + last:
                one.sentence = first.sentence


def _check_last_bouts(rules: Sequence[Rule]) -> None:
    """Bouts that follow several cases may be for the last of them, or for all."""
    for at, last in enumerate(rules):
        same = (x for x in reversed(rules[max(at - 2, 0) : at]) if x.sentence == last.sentence)
        run = [*takewhile(lambda x: x.tests and not x.placed, same)]
        sorts = [one.sort for one in last.clause.after]
        apart = "link" in takewhile(lambda x: x != "where", sorts)
        if run and last.tests and last.bouts and "where" in sorts and (len(run) > 1 or apart):
            raise last.clause.unplaced(_UNCLEAR)


def _with_untils(rules: list[Rule], total: int) -> list[Rule]:
    """ "Lion until I score, then Eagle" is Lion, but Eagle once I have scored."""
    for at, rule in enumerate(rules):
        if not rule.clause.has("UNTIL"):
            continue
        if at + 1 == len(rules):
            raise rule.clause.unplaced("say what to ride after that")
        heir = rules[at + 1]
        if rule.tests and not (heir.tests or heir.bouts or heir.count):
            heir.tests, rule.tests = rule.tests, []
            heir.rest = heir.otherwise = heir.closes = False
            heir.clause.links = {"BUT"}
            heir.bouts, heir.rest = set(rule.bouts), bool(at) and not rule.bouts
            rule.rest = not rule.bouts
        elif rule.tests or not rule.bouts:
            raise heir.clause.unplaced(_UNCLEAR)
        elif heir.bouts or max(rule.bouts) == total:
            heir.bouts = heir.bouts or rule.bouts
            heir.rest, rule.bouts, rule.rest = False, set(), True
        else:
            raise rule.clause.unplaced("is that bout included? Give the bouts by number")
    return rules


def _with_lists_spread(rules: list[Rule], total: int) -> list[Rule]:
    """A list under one heading, as in "Bouts 1-3: Lion, Boar, Lion", gives a stance to each."""
    for at, rule in enumerate(rules):
        heads = {one.sort for one in rule.clause.before} & {"when", "where"}
        usual = rule.clause.has("ALL") and rule.clause.has("COLON") and not rule.placed
        if not heads or not (rule.tests or len(rule.bouts) > 1 or usual):
            continue
        run = [rule]
        for one in rules[at + 1 : at + total + 1]:
            if not one.is_bare or one.sentence != rule.sentence:
                break
            run.append(one)
        named = (sorted(bouts_in(one, total)) for one in rule.clause.said if one.sort == "where")
        bouts = [x for x in dict.fromkeys(chain(*named, sorted(rule.bouts))) if x in rule.bouts]
        bouts = bouts or list(range(1, total + 1))
        if len(run) == len(bouts) > 1 and "THEN" not in run[1].clause.links:
            for one, bout in zip(run, bouts, strict=True):
                one.bouts, one.tests = {bout}, rule.tests
        elif (
            len(run) > 1
            and not usual
            and (rule.tests or "THEN" not in run[1].clause.links)
            and not rule.clause.has("ALTERNATE")
        ):
            raise run[1].clause.unplaced(_UNCLEAR)
    return _with_cycles(rules, total)


def _with_cycles(rules: list[Rule], total: int) -> list[Rule]:
    """ "Alternate Lion and Boar", or "Lion, Boar, repeat"."""
    marked = [one for one in rules if one.clause.has("ALTERNATE", "REPEAT")]
    if not marked:
        return rules
    start = marked[0].sentence
    cycle = [one for one in rules if one.sentence == start and not one.tests]
    if any(one.kind == "ALTERNATE" for one in marked[0].clause.before):
        cycle = cycle[cycle.index(marked[0]) :] if marked[0] in cycle else []
    elif marked[0].clause.has("ALTERNATE"):  # "Lance, then Eagle and Boar alternating"
        turns = (at for at, x in enumerate(cycle[:-1]) if x.rest or "THEN" in x.clause.links)
        cycle = cycle[max(turns, default=0) :]
    at = rules.index(cycle[0]) if cycle else 0
    stances = [one.stance for one in cycle]
    opener = next((x for x in rules[at + 2 :] if x.clause.has("OPENER") or x.bouts == {1}), None)
    if opener and opener.stance in stances[: len(stances) - (opener in cycle)]:
        rules = [one for one in rules if one is not opener]
        cycle = [one for one in cycle if one is not opener]
        turn = stances.index(opener.stance)
        cycle = cycle[turn:] + cycle[:turn]
    if len(cycle) == 1 and not marked[0].clause.has("ALTERNATE"):
        return rules
    scoped = [one for one in cycle if one.bouts]
    if len(cycle) < 2 or len(marked) > 1 or len(scoped) > 1 or any(x.count for x in cycle):
        raise marked[0].clause.unplaced("write the stances out, bout by bout")
    earlier = sum(x.count or len(x.bouts) or 1 for x in rules[:at] if not x.tests)
    named = {bout for x in rules[at:] if x not in cycle and not x.tests for bout in x.bouts}
    bouts = sorted(scoped[0].bouts) if scoped else range(earlier + 1, total + 1)
    echo = marked[0].clause.has("ALTERNATE") and len({x.stance for x in cycle}) < len(cycle)
    if echo or len(bouts) < len(cycle) or any(x.closes for x in cycle):
        raise marked[0].clause.unplaced("write the stances out, bout by bout")
    spread = [
        replace(cycle[turn % len(cycle)], bouts={bout}, rest=False)
        for turn, bout in enumerate(bouts)
        if bout not in named
    ]
    return [*rules[:at], *spread, *(one for one in rules[at:] if one not in cycle)]


def _inherit(rules: list[Rule], at: int) -> None:
    """Within a sentence, bouts or a condition that were given once hold for what follows."""
    last, rule = rules[at - 1], rules[at]
    opens = last.clause.opens_with
    if last.tests and last.bouts and opens == "when" and rule.placed and not rule.tests:
        if not (rule.otherwise or (last.clause.has("UNLESS") and not rule.clause.links)):
            rule.tests = last.tests
            rule.clause.before = [*last.clause.before, *rule.clause.before]
        return
    if last.count and last.tests and opens == "where" and rule.tests and not rule.placed:
        raise rule.clause.unplaced(_UNCLEAR)
    goes_on = last.is_bare and "THEN" in last.clause.links
    goes_on &= "STOP" in last.clause.links or (rule.is_aside and rule is rules[-1])
    if goes_on and rule.tests and not rule.placed and rules[at - 2].bouts - {1}:
        last.rest = True  # "Eagle in 1 and 2. Then Boar, but Lion if behind"
    if rule.placed or not (rule.tests or rule.otherwise) or not (last.bouts or last.rest):
        return
    if rule.clause.is_general and last.tests and last.clause.opens_with != "where":
        return
    earlier = rules[max(at - 12, 0) : at - 1]
    others = [one for one in earlier if one.sentence == rule.sentence]
    # As the second sentence is in "Lion for 1-3. Boar for 4-5, but Eagle if ahead".
    has_parts = any(one.placed or one.is_bare for one in earlier)
    is_one_part = has_parts and not (others or rule.clause.is_general)
    if last.tests or last.otherwise or rule.is_aside or goes_on:
        rule.bouts, rule.rest = set(last.bouts), last.rest
    elif rule.tests and "THEN" not in rule.clause.links and (opens == "where" or is_one_part):
        more = at + 1 < len(rules) and rules[at + 1].sentence == rule.sentence
        if not others or (more and rules[at + 1].bouts) or last.rest:
            rule.bouts, rule.rest = set(last.bouts), last.rest
        elif not rule.clause.links & {"BUT", "AND"}:
            raise rule.clause.unplaced(_UNCLEAR)
