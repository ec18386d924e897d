"""What each rule of plan.lark means: a row of stances, each with its bouts and its condition."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product
from typing import Any, NamedTuple

from tiltyard.engine.reading.phrases import END, LINE, SEMI, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Unplaced, kinds
from tiltyard.rulesets.kingdom.plan import LEVEL
from tiltyard.rulesets.kingdom.reading.joust.conditions import (
    Test,
    covers_every_score,
    negated,
    tests_in,
)
from tiltyard.rulesets.kingdom.reading.joust.phrasing import is_plural
from tiltyard.rulesets.kingdom.reading.joust.places import Place, as_one, places_in
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST

WHICH_BOUTS = "for which bouts? Give their numbers"
THERE = Place(words=frozenset({"THAT"}))
_HEADINGS = {"COLON", "ARROW", "DASH", "QUERY"}


class Rule(NamedTuple):
    stances: tuple[str | int, ...]  # ridden by turns; a number stands for that bout's stance
    place: Place
    phrases: tuple[Phrase, ...]
    tests: tuple[Test, ...] = ()  # any one will do
    replaces: str = ""  # it is for the bouts that have this stance
    kind: str = "ride"  # or "ban", "hole" or "swap"

    @property
    def gap(self) -> int:
        return self.phrases[0].gap

    @property
    def links(self) -> frozenset[str]:
        return self.phrases[0].links

    @property
    def is_plain(self) -> bool:
        return self.kind == "ride" and not self.tests

    @property
    def is_bare(self) -> bool:
        """Whether only its place in the plan tells its bouts."""
        return self.is_plain and not (self.place.is_given or self.place.has("ELSE", "CYCLE"))

    @property
    def is_other(self) -> bool:
        """Whether it is for what a condition or the other rules leave."""
        return self.place.has("ELSE", "REST", "CHOICE")

    @property
    def supposes(self) -> bool:
        """Whether its condition comes before its stance."""
        row = [one.kind for one in self.phrases if one.kind in ("TEST", "STANCE")]
        return bool(self.tests) and row[0] == "TEST"

    def unplaced(self, why: str) -> Unplaced:
        return unplaced(self.phrases, why)


class Condition(NamedTuple):
    tests: tuple[Test, ...]
    phrases: tuple[Phrase, ...]


Rules = tuple[Rule, ...]
Span = Sequence[Phrase]


class Builder:
    def __init__(self, total: int) -> None:
        self.total = total

    def start(self, _: Span, *items: Rules) -> Iterator[Rules]:
        yield tuple(chain(*items))

    def condition(self, span: Span, *_: Phrase) -> Iterator[Condition]:
        tests = tests_in(span)
        yield Condition(tuple(negated(tests) if span[0].kind == "UNLESS" else tests), tuple(span))

    def unless(self, span: Span, *_: Phrase) -> Iterator[Condition]:
        yield Condition(tuple(tests_in(span)), tuple(span))

    def ride(self, span: Span, *_: Phrase | Condition) -> Iterator[Rule]:
        (named,) = (one for one in span if one.kind == "STANCE")
        for one in span[1:]:
            apart = one.gap == STOP and one.tokens[0].kind != "ALL"
            turns = "BUT" in one.links and not (one is named and span[0].kind == "IF")
            follows = "THEN" in one.links and not any(x.kind == "TEST" for x in span)
            apart |= one.tokens[0].kind == "LABEL"
            if one.links & {"EXCEPT", "SO"} or apart or turns or follows:
                return
        stance = (named.values("STANCE", "NUM", "ORD") or [0])[0]
        switches = named.follows(*JOUST.set("switches")) and not any(x.follows("for") for x in span)
        plural = any(map(is_plural, named.tokens))
        marks = ["SWITCH"] * switches + ["PLURAL"] * plural
        for place in places_in(span, self.total):
            yield Rule(
                (stance,), place.marked(*marks), tuple(span), (), "".join(named.values("OLD"))
            )

    def case(self, span: Span, *said: Phrase | Condition) -> Iterator[Rule]:
        condition, *again = (one for one in said if isinstance(one, Condition))
        if any(one.tests != condition.tests for one in again):
            return
        opening, after = condition.phrases[0], span[span.index(condition.phrases[-1]) + 1 :]
        headed = any(one.links & _HEADINGS for one in after)
        if opening.kind == "TEST" and not headed:
            means = any(x.tokens[0].before in ("with", "on") for x in after if x.kind == "STANCE")
            if means or any(x.facts for x in condition.tests) or opening.follows("i", "im", "we"):
                raise unplaced(span, 'if that is a condition, write "if"')
        if opening is not span[0] and opening.links & {"AND", "BUT", "OR", "THEN"} and not after:
            raise unplaced(condition.phrases, "say what to ride in that case")
        leads = opening.kind == "UNLESS" and any(one.kind == "STANCE" for one in after)
        if leads and span[0].gap < (END if opening is span[0] else STOP):
            return  # it is said of the stance before
        _check_lasts_a_bout(after)
        implied = ["IMPLIED"] * (opening.kind == "TEST" and not (headed or opening.follows("with")))
        for rule in self.ride(span):
            yield rule._replace(tests=condition.tests, place=rule.place.marked(*implied))

    def part(self, _: Span, usual: Rule, *cases: Rule) -> Iterator[Rules]:
        ends = STOP + (usual.gap >= LINE)  # a line of its own may have several sentences
        if not any(one.gap >= ends or one.place.is_given or one.place.has("ELSE") for one in cases):
            yield usual, *_there(cases)

    def choice(self, span: Span, *rules: Rule) -> Iterator[Rules]:
        *cases, usual = rules
        denied = any("NOT" in kinds(x.tokens) or x.kind == "UNLESS" for x in cases[-1].phrases)
        denied &= not any("THEY" in kinds(one.tokens) for one in cases[-1].phrases)
        contrasts = usual.place.has("IFSO") and denied  # "Eagle if I'm not behind, Boar if I am"
        the_rest = usual.place.has("REST") and not cases[0].place.is_given
        if contrasts or the_rest or usual.place.has("ELSE"):
            place = usual.place.without("ELSE", "REST", "IFSO")
            yield _one_choice(usual._replace(place=place), cases, span)

    def full_choice(self, span: Span, *cases: Rule) -> Iterator[Rules]:
        if covers_every_score([test for one in cases for test in one.tests]):
            usual = next((one for one in cases if Test(LEVEL) in one.tests), cases[0])
            yield _one_choice(usual._replace(tests=(), place=Place()), cases, span)

    def unless_part(self, span: Span, *said: Phrase | Condition) -> Iterator[Rules]:
        (condition,) = (one for one in said if isinstance(one, Condition))
        cut = span.index(condition.phrases[0])
        _check_lasts_a_bout(span[cut:])
        if max(one.gap for one in span[1:]) <= SEMI:
            for usual, case in product(self.ride(span[:cut]), self.ride(span[cut:])):
                place = case.place if case.place.is_given else THERE
                yield usual, case._replace(tests=condition.tests, place=place)

    def listed(self, span: Span, *rules: Rule) -> Iterator[Rules]:
        if not any(one.place.is_given or "OR" in one.links for one in rules):
            stances = tuple(one.stances[0] for one in rules)
            yield (Rule(stances, Place().marked("LISTED"), tuple(span)),)

    def listed_for(self, span: Span, *rules: Rule) -> Iterator[Rules]:
        *others, last = rules
        if len(last.place.bouts) == len(rules) and last.phrases[0].kind == "STANCE":
            for (rule,) in self.listed(span, *others, last._replace(place=Place())):
                yield (rule._replace(place=last.place.marked("LISTED", "STRAINED")),)

    def headed(self, span: Span, *said: Any) -> Iterator[Rules]:
        *heading, (first, *others) = said
        if (
            first.links - {"THEN", "AND"} == first.links != frozenset()
            and not first.place.is_given
            and not any(x.place.bouts for x in others)
        ):
            for place in (one for one in places_in(heading, self.total) if one.is_given):
                place = as_one(span, place, first.place)
                yield first._replace(place=place, phrases=tuple(span)), *_there(others)

    def headed_list(self, span: Span, *said: Any) -> Iterator[Rules]:
        rules = [one for one in said if isinstance(one, Rule)]
        for rule in self.listed(span[span.index(rules[0].phrases[0]) :], *rules):
            yield from self.headed(span, *said[: -len(rules)], rule)

    def cases(self, _: Span, *said: Rule | Phrase) -> Iterator[Rules]:
        """Bouts that come with the first are for them all."""
        first, *others = (one for one in said if isinstance(one, Rule))
        if any(one.place.is_given for one in others):
            return
        if not first.place.is_given and not first.place.has("THAT"):
            yield first, *(one._replace(place=one.place.marked("FOLLOWS")) for one in others)
        elif first.phrases[0].kind == "PLACE" or all(one.gap < STOP for one in others):
            yield first, *_there(others)

    def block(self, span: Span, *said: Any) -> Iterator[Rules]:
        (condition,) = (one for one in said if isinstance(one, Condition))
        rules = [one for one in said if isinstance(one, Rule)]
        if any(one.gap >= SEMI or one.place.has("ELSE", "REGARDLESS") for one in rules[1:]):
            return
        for place in places_in(span[: span.index(rules[0].phrases[0])], self.total):
            if all(one.place.bouts for one in rules) and not place.is_given:
                first = rules[0]._replace(phrases=tuple(span))
                yield tuple(one._replace(tests=condition.tests) for one in (first, *rules[1:]))
            for (rule,) in self.listed(span, *rules):
                yield (rule._replace(tests=condition.tests, place=place.marked("LISTED")),)

    def cycle(self, span: Span, *_: Rule | Phrase) -> Iterator[Rules]:
        named = [one for one in span if one.kind == "STANCE"]
        stances = tuple(chain(*(one.values("STANCE") for one in named)))
        between = span[span.index(named[0]) : span.index(named[-1])]
        repeats = span[0].kind != "ALTERNATE" or len({*stances}) == len(stances)
        if repeats and len(stances) == len(named) and all(x.kind != "PLACE" for x in between):
            for place in places_in(span, self.total):
                starts = span[0].kind != "ALTERNATE" and place.has("OPENER")
                place = (
                    Place()
                    if (place.has("ALL") and place.size in (0, self.total)) or starts
                    else place
                )
                takes = span[-1].kind == "PLACE" and span[-2].kind == "REPEAT" and place.bouts
                if not (place.has("OPENER", "CLOSER") or place.size or takes):
                    yield (Rule(stances, place.marked("CYCLE"), tuple(span)),)

    def ban(self, span: Span, phrase: Phrase) -> Iterator[Rules]:
        if phrase.links or phrase.gap == END:
            yield (Rule(tuple(phrase.values("STANCE")), Place(), tuple(span), kind="ban"),)

    def hole(self, span: Span, *_: Phrase) -> Iterator[Rules]:
        if span[0].links & {"EXCEPT", "BUT"} and not span[0].follows("only", "just"):
            places = (one for one in places_in(span, self.total) if one.bouts)
            yield from ((Rule((), one, tuple(span), kind="hole"),) for one in places)

    def swap(self, span: Span, *_: Phrase) -> Iterator[Rules]:
        places = (one for one in places_in(span, self.total) if len(one.bouts) == 2)
        yield from ((Rule((), one, tuple(span), kind="swap"),) for one in places)


def _check_lasts_a_bout(after_a_test: Span) -> None:
    """A plan looks at the score afresh in each bout, so it can't keep to a lead that has gone."""
    lasting = (x for x in after_a_test[1:] if x.tokens[0].kind in ("LATER", "ONWARD", "REST"))
    if (phrase := next(lasting, None)) and phrase is after_a_test[-1]:
        raise unplaced([phrase], "each bout goes by the score as it begins; leave that out")


def _one_choice(usual: Rule, cases: Sequence[Rule], span: Span) -> Rules:
    """One place for them all. It is said with the first, or with each."""
    place = cases[0].place
    for one in (*cases[1:], usual):
        if (one.place.is_given and one.place[:2] != place[:2]) or one.place.has("ELSE"):
            raise one.unplaced(WHICH_BOUTS)
    place = place.without("SWITCH", "IMPLIED").marked("CHOICE")
    cases = [one._replace(place=one.place.marked("CHOICE")) for one in _there(cases)]
    return usual._replace(place=place, phrases=tuple(span)), *cases


def _there(cases: Sequence[Rule]) -> Rules:
    """For the same bouts as the rule before them."""
    return tuple(one._replace(place=THERE.marked(*one.place.words & {"IMPLIED"})) for one in cases)


def joined_up(rules: Rules) -> Rules:
    """Pairs in which one rule finishes another, as one rule."""
    if all(one.tests for one in rules) and rules[0].tests == (Test(LEVEL),):
        lists = rules[0].place.has("LISTED")  # one list for each score
        return (rules[0]._replace(tests=()), *rules[1:]) if lists and rules[1:] else rules
    for at, (last, rule) in enumerate(pairwise(rules)):
        opens = (rule.place.has("OPENER") or rule.place.bouts == {1}) and not rule.tests
        if last.place.has("CYCLE") and opens and rule.stances[0] in last.stances:
            turn = last.stances.index(rule.stances[0])  # "alternate Lion and Boar, Boar first"
            rule = last._replace(stances=last.stances[turn:] + last.stances[:turn])
        elif (
            last.kind == "hole"
            and (rule.place.bouts or rule.place.has("THAT"))
            and rule.place.bouts in (last.place.bouts, frozenset())
        ):
            place = Place(last.place.bouts, words=rule.place.words - {"THAT"})
            rule = rule._replace(place=place, phrases=last.phrases + rule.phrases)
        elif last.place.has("ELSE") and all(x.tests and not x.place.is_given for x in rules[:at]):
            if not (at and last.is_plain and rule.is_plain and rule.gap < STOP):
                continue  # "If behind, Boar. Otherwise Lion, Lion, Eagle"
            return *rules[:at], last._replace(place=last.place.without("ELSE")), *rules[at + 1 :]
        else:
            continue
        return joined_up((*rules[:at], rule, *rules[at + 2 :]))
    return rules
