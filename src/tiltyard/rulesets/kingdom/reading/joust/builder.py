"""What each rule of plan.lark means: a row of stances, each with its bouts and its condition."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from tiltyard.engine.reading.phrases import END, LINE, SEMI, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import kinds
from tiltyard.rulesets.kingdom.plan import LEVEL
from tiltyard.rulesets.kingdom.reading.joust.conditions import (
    Test,
    covers_every_score,
    negated,
    tests_in,
)
from tiltyard.rulesets.kingdom.reading.joust.phrasing import is_plural
from tiltyard.rulesets.kingdom.reading.joust.places import as_one, places_in
from tiltyard.rulesets.kingdom.reading.joust.rule import THERE, WHICH_BOUTS, Place, Rule, Rules
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST

_HEADINGS = {"COLON", "ARROW", "DASH", "QUERY"}
Span = Sequence[Phrase]


class Condition(NamedTuple):
    tests: tuple[Test, ...]
    phrases: tuple[Phrase, ...]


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
        stance = (named.values("STANCE", "NUM", "ORD") or [0])[0]
        for_one = any(x.follows("for") and x.form in ("one", "either") for x in span)
        switches = named.follows(*JOUST.set("switches")) and not for_one
        marks = ["SWITCH"] * switches + ["PLURAL"] * any(map(is_plural, named.tokens))
        old = "".join(named.values("OLD"))
        if not any(_begins_another(one, span) for one in span[1:]):
            for place in places_in(span, self.total):
                yield Rule((stance,), place.marked(*marks), tuple(span), replaces=old)

    def case(self, span: Span, *said: Phrase | Condition) -> Iterator[Rule]:
        condition, *again = (one for one in said if isinstance(one, Condition))
        opening, after = condition.phrases[0], span[span.index(condition.phrases[-1]) + 1 :]
        leads = opening.kind == "UNLESS" and any(one.kind == "STANCE" for one in after)
        if leads and span[0].gap < (END if opening is span[0] else STOP):
            return  # it is said of the stance before
        if opening is not span[0] and opening.links & {"AND", "BUT", "OR", "THEN"} and not after:
            raise unplaced(condition.phrases, "say what to ride in that case")
        _check_lasts_a_bout(after)
        marks = ["IMPLIED"] * _is_implied(condition, after)
        if all(one.tests == condition.tests for one in again):
            yield from (x._replace(tests=condition.tests).marked(*marks) for x in self.ride(span))

    def part(self, _: Span, usual: Rule, *cases: Rule) -> Iterator[Rules]:
        ends = STOP + (usual.gap >= LINE)  # a line of its own may have several sentences
        if usual.is_bare and [x.links for x in (usual, *cases[:1])] == [{"THEN"}, {"COMMA"}]:
            return  # in "Lion x2 then Boar, Eagle if ahead", the comma parts more than the "then"
        if cases and "THEN" in cases[0].links and usual.place.has("TO"):
            return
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
        if all(one.gap < STOP or "THEN" in one.links for one in span[1:]):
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
        is_free = not (first.place.is_given or any(one.place.bouts for one in others))
        if is_free and first.links and not first.links & {"THEN", "AND"}:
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
            yield first, *(one.marked("FOLLOWS") for one in others)
        elif any(one.is_general for one in others):
            return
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
        if not (repeats and len(stances) == len(named) and all(x.kind != "PLACE" for x in between)):
            return
        for place in places_in(span, self.total):
            starts = span[0].kind != "ALTERNATE" and place.has("OPENER")  # "start with Eagle and"
            if starts or (place.has("ALL") and place.size in (0, self.total)):
                place = Place()
            picks = span[-2].kind == "REPEAT" and place.bouts  # "repeat the last two"
            if not (place.has("OPENER", "CLOSER") or place.size or picks):
                cuts_a_list = span[0].kind == "STANCE" and span[0].links == {"COMMA"}
                marks = ["CYCLE", *["STRAINED"] * cuts_a_list]
                yield (Rule(stances, place.marked(*marks), tuple(span)),)

    def ban(self, span: Span, phrase: Phrase) -> Iterator[Rules]:
        if phrase.links or phrase.gap == END or phrase.tokens[0].said in ("or", "nor"):
            yield (Rule(tuple(phrase.values("STANCE")), Place(), tuple(span), kind="ban"),)

    def hole(self, span: Span, *_: Phrase) -> Iterator[Rules]:
        if span[0].links & {"EXCEPT", "BUT"} and not span[0].follows("only", "just"):
            places = (one for one in places_in(span, self.total) if one.bouts)
            yield from ((Rule((), one, tuple(span), kind="hole"),) for one in places)

    def swap(self, span: Span, *_: Phrase) -> Iterator[Rules]:
        places = (one for one in places_in(span, self.total) if len(one.bouts) == 2)
        yield from ((Rule((), one, tuple(span), kind="swap"),) for one in places)


def _begins_another(phrase: Phrase, rule: Span) -> bool:
    """Whether a phrase can't be inside this rule, whatever the marks around the rule."""
    if phrase.links & {"EXCEPT", "SO"} or phrase.tokens[0].kind == "LABEL":
        return True
    if "BUT" in phrase.links and not (phrase.kind == "STANCE" and rule[0].kind == "IF"):
        return True
    follows = "THEN" in phrase.links and not any(one.kind == "TEST" for one in rule)
    return follows or (phrase.gap == STOP and phrase.tokens[0].kind != "ALL")


def _is_implied(condition: Condition, after: Span) -> bool:
    """Whether it has no "if" and is no heading. Then it must not merely tell how things stand."""
    opening = condition.phrases[0]
    if opening.kind != "TEST" or any(one.links & _HEADINGS for one in after):
        return False
    means = any(x.tokens[0].before in ("with", "on") for x in after if x.kind == "STANCE")
    if means or any(one.facts for one in condition.tests) or opening.follows("i", "im", "we"):
        raise unplaced([*condition.phrases, *after], 'if that is a condition, write "if"')
    return not opening.follows("with")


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
    cases = [one.marked("CHOICE") for one in _there(cases)]
    return usual._replace(place=place, phrases=tuple(span)), *cases


def _there(cases: Sequence[Rule]) -> Rules:
    """For the same bouts as the rule before them."""
    return tuple(one._replace(place=THERE.marked(*one.place.words & {"IMPLIED"})) for one in cases)
