"""A plan's clauses as rules: each a stance, with the bouts and the condition that it is for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile

from tiltyard.engine.reading.words import SENTENCE_ENDS
from tiltyard.rulesets.kingdom.reading.attaching import TESTS, Clause, Phrase
from tiltyard.rulesets.kingdom.reading.conditions import Test, bouts_in, condition, negated
from tiltyard.rulesets.kingdom.reading.joust_words import LEADS

_EQUALS = {"is", "be", "becomes", "to", ":", "="}  # a number before one of these is a bout
_NAMING = {"in", "on", "at", "bout", "round"}  # and so is one after any of these
_UNCLEAR = "for which bouts? Name them, or put it in a sentence of its own"


@dataclass(eq=False)
class Rule:
    clause: Clause
    sentence: int
    bouts: set[int] = field(default_factory=set)
    count: int = 0  # so many bouts, from where the plan has got to
    rest: bool = False  # for the bouts that nothing else names
    tests: list[Test] = field(default_factory=list)
    otherwise: bool = False
    closes: bool = False  # its count is of the last bouts

    @property
    def stance(self) -> str:
        if self.clause.stance.rule == "same":
            raise self.clause.unplaced("the same as what? Name the stance")
        return str(self.clause.stance.tokens[0].value)

    @property
    def placed(self) -> bool:
        return bool(self.bouts or self.count or self.rest or self.closes)

    @property
    def is_bare(self) -> bool:
        return not (self.placed or self.tests or self.otherwise or self.clause.has("ALL"))

    @property
    def is_plural(self) -> bool:
        named = self.clause.stance.tokens[0]
        return named.said == f"{named.value}s".lower()

    @property
    def is_aside(self) -> bool:
        """Whether it is worded as the other way to ride the bout before it."""
        return bool(self.clause.links & {"OPEN", "OR"}) or self.clause.has("UNLESS")


def rules_of(clauses: Sequence[Clause], total: int) -> list[Rule]:
    counting = _numbers_count(clauses, total)
    numbers = [x.tokens[0].value for one in clauses for x in one.before if x.rule == "number"]
    labelled = numbers == [*range(1, total + 1)]
    rules: list[Rule] = []
    sentence = 0
    for at, clause in enumerate(clauses):
        goes_on = clause.has("ELSE", "IFNOT", "THEREUPON") and not clause.has("LABEL")
        sentence += bool(clause.links & SENTENCE_ENDS) and not goes_on
        then = at + 1 < len(clauses) and "THEN" in clauses[at + 1].links
        reached = max(rules[-1].bouts if rules else (), default=0)
        rules.append(_rule(clause, sentence, total, counting, then, reached, labelled))
    if len(rules) > 1 and rules[1].rest and _may_be_a_count(rules[0], total):
        raise rules[0].clause.unplaced('that bout, or so many? Write "in bout 2" or "x2"')
    if len(rules) == 2 and _is_a_switch(rules[0], rules[1], total):
        rules[0].bouts = set(range(1, min(rules[1].bouts)))
        rules[1].bouts = set(range(min(rules[1].bouts), total + 1))
    _number_lines(rules, total)
    _spread_back(rules)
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


def _spread_back(rules: Sequence[Rule]) -> None:
    """Bouts after a list, as in "Lion, Boar for the first two", are for all of it."""
    for at, rule in enumerate(rules):
        bouts = sorted(rule.bouts) if rule.clause.opens_with != "where" and not rule.tests else []
        run = [*takewhile(lambda x: x.is_bare and x.sentence == rule.sentence, rules[:at][::-1])]
        others = [x for x in rules if x is not rule and x not in run and (x.placed or not x.tests)]
        if run and others and len(run) + 1 == len(bouts) and not rule.clause.has("EXCEPT"):
            if rule.clause.links - {"COMMA", "AND", "THEN"} or len(run) == at == 1 < bouts[0]:
                continue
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
            if not (rule.bouts or rule.count or rule.is_bare) or rule.closes or reached > total:
                return
            if rule.count and after.tests and not after.placed and goes_with and len(usual) > 1:
                rule.bouts, rule.count = set(range(start, reached + 1)), 0


def _follow_pointers(rules: Sequence[Rule]) -> None:
    """ "In those" and "if I am" go on with the bouts of the rule before."""
    for last, rule in pairwise(rules):
        sizes = rule.clause.points_to
        points = len(last.bouts) in sizes or (last.rest and len(sizes) > 1)
        contrasts = any(
            x.kind in LEADS and x.said in ("am", "are", "is") for x in rule.clause.words
        )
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


def _may_be_a_count(rule: Rule, total: int) -> bool:
    """As the number does in "Lion for 2, Boar for the rest"."""
    said = [(x.rule, x.tokens[0].before) for x in rule.clause.said if x.rule != "link"]
    return said == [("number", "for")] and 1 < min(rule.bouts, default=1) < total


def _is_a_switch(first: Rule, second: Rule, total: int) -> bool:
    """In "open with Lion, and switch to Boar for the last two", Lion lasts until then."""
    start = min(second.bouts, default=0)
    points = {"at"} if "BUT" in second.clause.links else {"at", "in", "on"}
    at = len(second.bouts) == 1 and any(x.tokens[0].before in points for x in second.clause.after)
    to_the_end = at or (first.clause.has("OPENER") and second.bouts == {*range(start, total + 1)})
    switches = second.clause.stance.tokens[0].before == "to"
    switches |= any(one.rule == "onward" for one in second.clause.said)
    return first.is_bare and start > 1 and switches and to_the_end and not second.tests


def _numbers_count(clauses: Sequence[Clause], total: int) -> bool:
    """Whether bare numbers say how many bouts, as in "3 Lion, 2 Eagle", and not which."""
    said = [[x for x in one.said if x.sort == "where"] for one in clauses]
    said = [ones for ones in said if ones]
    bare = [x[0].tokens[0] for x in said if len(x) == 1 and x[0].rule in ("number", "count")]
    numbers = [one.value or 0 for one in bare if one.before not in _NAMING]
    equated = any(one.stance.tokens[0].before in _EQUALS for one in clauses)
    return len(numbers) == len(said) == len(clauses) and sum(numbers) == total and not equated


def _rule(
    clause: Clause,
    sentence: int,
    total: int,
    counting: bool,
    then: bool,
    reached: int,
    labelled: bool,
) -> Rule:
    rule = Rule(clause, sentence, tests=condition(clause.said))
    rule.otherwise = clause.has("ELSE", "IFNOT")
    places = _places(clause, total)
    alone = sum(one.rule not in ("opener", "closer", "pattern") for one in places) == 1
    for phrase in places:
        token = phrase.tokens[0]
        number = next((x.value for x in phrase.tokens if x.kind in ("NUM", "COUNT", "SIZE")), None)
        spelt = not token.said.isdigit() and token.before not in _NAMING
        spelt &= phrase.rule == "number" and not any(x.kind == "COLON" for x in clause.before[-1:])
        spelt &= not labelled
        spelt &= not number == reached + 1 > total - reached  # "bouts 1-4 Lion, Boar for five"
        how_many = counting or rule.is_plural or spelt or (token.before == "for" and then)
        if phrase.rule in ("count", "next_few") or (phrase.rule == "number" and alone and how_many):
            if rule.count or number == 0 or (number or 0) > total:
                raise clause.unplaced(f"give one count, from 1 to {total}")
            rule.count = number or 1
        elif phrase.kind == "ALL" and number not in (None, total):
            raise clause.unplaced(f"a joust has {total} bouts")
        elif phrase.kind in ("REST", "ONWARD") or phrase.rule == "middle":
            rule.bouts |= bouts_in(phrase, total)
            rule.rest = True
        else:
            rule.bouts |= bouts_in(phrase, total)
    if rule.bouts and rule.count and rule.count != len(rule.bouts):
        if len(rule.bouts) > 1 or max(rule.bouts) + rule.count - 1 > total:
            raise clause.unplaced("its count and its bouts differ")
        rule.bouts = set(range(min(rule.bouts), min(rule.bouts) + rule.count))
    if clause.has("OPENER") and len(rule.bouts) == 1 < min(rule.bouts) < total:
        raise clause.unplaced("in that bout, or from then on? Give the bouts by number")
    if "BUT" in clause.links and clause.has("OPENER") and not (rule.bouts or rule.tests):
        rule.bouts = set(range(1, (rule.count or 1) + 1))  # "Lion, but start with Boar"
    rule.count = 0 if rule.bouts else rule.count
    rule.rest &= not (rule.bouts or rule.count)
    rule.closes = clause.has("CLOSER") and not (rule.bouts or rule.rest)
    if rule.closes and rule.tests:
        rule.bouts = set(range(total - (rule.count or 1) + 1, total + 1))
        rule.closes, rule.count = False, 0
    named_bouts = rule.bouts and any(one.kind != "NUM" for one in places)  # "2-2" may be a score
    named_bouts = named_bouts and all(x.tokens[-1].said != "final" for x in places)  # or a round
    if clause.has("IF", "UNLESS") and not (rule.tests or named_bouts):
        raise clause.unplaced("a plan can depend on the bout, the points and the lances")
    opening = {one.kind for one in clause.before if clause.first}
    excepts = "UNLESS" in opening or ("EXCEPT" in opening and not rule.placed)
    if rule.tests and (excepts or any(one.kind == "UNLESS" for one in clause.after)):
        rule.tests = negated(rule.tests)
    if any(one.kind == "EXCEPT" for one in clause.after):
        raise clause.unplaced("say what to ride in that case")
    _check_exception(rule, total)
    return rule


def _places(clause: Clause, total: int) -> list[Phrase]:
    """In "if behind after bout 2, Boar in bout 3", the first place only says when to look."""
    places = [one for one in clause.said if one.sort == "where"]
    looks: list[Phrase] = []
    for side in (clause.before, clause.after):
        for at in (at for at, one in enumerate(side) if one.rule in TESTS):
            run = [*takewhile(lambda x: x.sort == "where", _unjoined(side[at + 1 :]))]
            looks += run[:1] if run and run[0].kind == "AFTER" else run
    rides = [one for one in places if one not in looks]
    when, where = ({n for one in part for n in bouts_in(one, total)} for part in (looks, rides))
    if not (when and where):
        return places
    if min(when) != min(where):
        raise clause.unplaced("a condition is tested as its own bout begins; name those bouts once")
    return rides


def _unjoined(said: Sequence[Phrase]) -> Iterator[Phrase]:
    """Without the links in "2, 3 or 4"."""
    for one, after in pairwise([*said, *said[-1:]]):
        listed = after.sort == "where" and after.tokens[0].before in (",", "and", "or", "&", "the")
        if not (one.rule == "link" and listed):
            yield one


def _check_exception(rule: Rule, total: int) -> None:
    """After "Lion except in bout 5.", the next sentence must be of just that bout."""
    said = rule.clause.said
    start = next((at for at, one in enumerate(said) if one.kind == "EXCEPT"), len(said))
    ends = (at for at, one in enumerate(rule.clause.before) if one.kind in SENTENCE_ENDS)
    if end := next((at for at in ends if at > start), 0):
        left_out, given = (
            {bout for one in part for bout in bouts_in(one, total)}
            for part in (said[start:end], said[end:])
        )
        if left_out and left_out != given and (given or rule.tests):
            raise rule.clause.unplaced("say what to ride in the bouts that are left out")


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
        bouts = sorted(rule.bouts) or list(range(1, total + 1))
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
        if not rule.otherwise:
            rule.tests = last.tests
            rule.clause.before = [*last.clause.before, *rule.clause.before]
        return
    if last.count and last.tests and opens == "where" and rule.tests and not rule.placed:
        raise rule.clause.unplaced(_UNCLEAR)
    goes_on = last.is_bare and last.clause.links >= {"STOP", "THEN"}
    if goes_on and rule.tests and not rule.placed and rules[at - 2].bouts - {1}:
        last.rest = True  # "Eagle in 1 and 2. Then Boar, but Lion if behind"
    if rule.placed or not (rule.tests or rule.otherwise) or not (last.bouts or last.rest):
        return
    earlier = rules[max(at - 12, 0) : at - 1]
    others = [one for one in earlier if one.sentence == rule.sentence]
    # As the second sentence is in "Lion for 1-3. Boar for 4-5, but Eagle if ahead".
    is_one_part = not (others or rule.clause.is_general) and any(
        x.placed or x.is_bare for x in earlier
    )
    if last.tests or last.otherwise or rule.is_aside or goes_on:
        rule.bouts, rule.rest = set(last.bouts), last.rest
    elif rule.tests and "THEN" not in rule.clause.links and (opens == "where" or is_one_part):
        more = at + 1 < len(rules) and rules[at + 1].sentence == rule.sentence
        if not others or (more and rules[at + 1].bouts) or last.rest:
            rule.bouts, rule.rest = set(last.bouts), last.rest
        elif not rule.clause.links & {"BUT", "AND"}:
            raise rule.clause.unplaced(_UNCLEAR)
