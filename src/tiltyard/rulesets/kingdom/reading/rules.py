"""A plan's clauses as rules: each a stance, with the bouts and the condition that it is for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from tiltyard.engine.reading.words import SENTENCE_ENDS
from tiltyard.rulesets.kingdom.reading.attaching import TESTS, Clause, Phrase
from tiltyard.rulesets.kingdom.reading.conditions import Test, bouts_in, condition, negated

_EQUALS = {"is", "be", "becomes", "to", ":", "="}  # a number before one of these is a bout
_LISTING = {",", "and", "or", "&", "the", "/"}  # these stand before one more bout of a list
_NAMING = {"in", "on", "at", "bout", "round"}  # and so is one after any of these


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
    rules: list[Rule] = []
    sentence = 0
    for at, clause in enumerate(clauses):
        goes_on = clause.has("ELSE", "IFNOT", "THEREUPON") and not clause.has("LABEL")
        sentence += bool(clause.links & SENTENCE_ENDS) and not goes_on
        then = at + 1 < len(clauses) and "THEN" in clauses[at + 1].links
        reached = max(rules[-1].bouts if rules else (), default=0)
        rules.append(_rule(clause, sentence, total, counting, then, reached))
    if len(rules) > 1 and rules[1].rest and _may_be_a_count(rules[0], total):
        raise rules[0].clause.unplaced('that bout, or so many? Write "in bout 2" or "x2"')
    if len(rules) == 2 and _is_a_switch(rules[0], rules[1], total):
        rules[0].bouts = set(range(1, min(rules[1].bouts)))
        rules[1].bouts = set(range(min(rules[1].bouts), total + 1))
    return rules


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


def _numbers_count(clauses: Sequence[Clause], total: int) -> bool | None:
    """Whether bare numbers say how many bouts, as in "3 Lion, 2 Eagle". None if in doubt."""
    said = [[x for x in one.said if x.sort == "where"] for one in clauses]
    said = [ones for ones in said if ones]
    bare = [x[0].tokens[0] for x in said if len(x) == 1 and x[0].rule in ("number", "count")]
    numbers = [one.value or 0 for one in bare if one.before not in _NAMING]
    equated = any(one.stance.tokens[0].before in _EQUALS for one in clauses)
    if numbers == [*range(1, total + 1)]:
        return False
    fills = len(numbers) == len(said) == len(clauses) and sum(numbers) == total
    return True if fills and not equated else None


def _rule(
    clause: Clause, sentence: int, total: int, counting: bool | None, then: bool, reached: int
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
        spelt &= counting is not False
        spelt &= not number == reached + 1 > total - reached  # "bouts 1-4 Lion, Boar for five"
        how_many = counting or rule.is_plural or spelt or (token.before == "for" and then)
        counts = alone or (rule.is_plural and clause.before[-1:] == [phrase] and clause.has("ORD"))
        if phrase.rule == "next_few" and rule.bouts and _follows_an_and(phrase, clause):
            rule.bouts |= set(range(max(rule.bouts), max(rule.bouts) + (number or 1) + 1))
            if max(rule.bouts) > total:
                raise clause.unplaced(f"the bouts run from 1 to {total}")
        elif phrase.rule in ("count", "next_few") or (
            phrase.rule == "number" and counts and how_many
        ):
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


def _follows_an_and(phrase: Phrase, clause: Clause) -> bool:
    return any(one.kind == "AND" and after is phrase for one, after in pairwise(clause.said))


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
        listed = after.sort == "where" and after.tokens[0].before in _LISTING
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
