"""Checks that a plan, as it was read, does all that its words say and nothing more."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from tiltyard.engine.reading.remarks import HESITATIONS
from tiltyard.engine.reading.words import (
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.plan import FAR, Plan
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS, TESTS, WHERE
from tiltyard.rulesets.kingdom.reading.rules import Rule

_MOST_UNKNOWN = 2  # words between a stance and what is said of it
_USUAL = {"mostly", "default", "by default", "normally", "usually", "generally"}
_MEANS = {"with", "on", "as", "using", "riding"}


def check_brackets(tokens: Sequence[Token]) -> None:
    """A correction in brackets can't take back the plan that goes on after them."""
    for run, rest in pairwise(split(tokens, {"CLOSE"})):
        inside = split(run, {"OPEN"})[-1]
        if "FIX" in kinds(inside) and "OPEN" in kinds(run) and "STANCE" in kinds(rest):
            raise Unplaced.of(inside, "if that changes the order, write the order in full")


def check_clauses(tokens: Sequence[Token]) -> None:
    """Refuse a clause that may only speak of its stances."""
    varied = len({one.value for one in tokens if one.kind == "STANCE"}) > 1
    named = any(x.kind == "STANCE" and x.capital and x.before.isalpha() for x in tokens)
    capitals = named or any(x.kind == "STANCE" and x.capital and x.before == "," for x in tokens)
    _check_is_for_today(tokens)
    _check_narrows_nothing(tokens)
    for sentence in split(tokens, SENTENCE_ENDS) if varied else ():
        if _counts_weapons(sentence, capitals):
            raise Unplaced.of(sentence, "if that is a stance, say for which bouts")
    for (*_, first), (*between, last) in pairwise(split(tokens, {"STANCE"})):
        if last.kind == "STANCE" and [x.said for x in between] in (["so"], [",", "so"]):
            raise Unplaced.of([first, last], "name only the stances to ride")
    for clause in split(tokens, LINKS):
        for one, after in pairwise(clause):
            if (one.kind, after.said) == (OTHER, "stance") and one.capital and one.before:
                raise Unplaced.of([one, after], "it is no stance")
        for one, after, end in zip(clause, clause[1:], [*clause[2:], clause[-1]], strict=False):
            described = (one.kind, after.kind) == ("STANCE", "BOUT") and end.kind != "NUM"
            if described and varied and one.before in ("the", "that", "those"):
                raise Unplaced.of([one, after], "give those bouts by number")
        if "STANCE" not in kinds(clause):
            if any((x.kind, y.said) == ("NUM", "more") for x, y in pairwise(clause)) and varied:
                raise Unplaced.of(clause, "name the stance")
            toasts = (
                clause[0].kind in ("FILLER", "TIMES") and kinds(clause) & TESTS
            )  # "here's to winning"
            if toasts and not varied and not kinds(clause) & (CONDITIONS | {"BOUT"}):
                raise Unplaced.of(clause, 'if that is a condition, write "if"')
            continue
        if "out" in (clause[0].said, clause[-2:][0].said) and not kinds(clause) & WHERE:
            raise Unplaced.of(clause, "name only the stances to ride")
        if _is_a_false_list(clause):
            raise Unplaced.of(clause, "if that is a list, give its stances in order, with commas")
        if named and OTHER in kinds(clause) and _is_a_thing(clause):
            raise Unplaced.of(clause, "if that is a stance, give it a capital like the others")
        if _is_wordy(clause) or (varied and _tells_of_a_stance(clause)):
            raise Unplaced.of(clause, "if that is part of the plan, say it in fewer words")
        if _lacks_an_if(clause):
            raise Unplaced.of(clause, 'if that is a condition, write "if"')


def _check_is_for_today(tokens: Sequence[Token]) -> None:
    """In "Eagle today, Lion in the final", the second stance may be for another joust."""
    today = past = False
    for one, after in pairwise([*tokens, *tokens[-1:]]):
        later = one.value == "later" or (one.said == "final" and after.kind not in ("BOUT", "NUM"))
        if today and later:
            raise Unplaced.of([one], "later in this joust? Give the bouts by number")
        if after.said in ("this round", "this joust") and one.kind == "STANCE" and past:
            raise Unplaced.of([one, after], "name only this joust's stances")
        past |= (one.said, after.said) == ("last", "round")
        today |= one.kind == "STANCE" and after.said in ("today", "this joust")


def _check_narrows_nothing(tokens: Sequence[Token]) -> None:
    """After "Eagle if ahead", "only use Eagle in bout 5" may be for that case, or for any."""
    tested: set[str] = set()
    for clause in split(tokens, LINKS):
        stances = {one.value for one in clause if one.kind == "STANCE"}
        if kinds(clause) & TESTS:
            tested |= stances
        elif stances & tested and any(one.said == "only" for one in clause):
            raise Unplaced.of(clause, "write the changed order in full")


def _is_a_false_list(clause: Sequence[Token]) -> bool:
    """As "Boar for his Lion" and "Lion after two Boars" are."""
    joins = word_set(__package__, "joust", "list_words")
    for (*_, first), (*between, last) in pairwise(split(clause, {"STANCE"})):
        swaps = clause[0].said.startswith(("swap", "change", "replace")) or first.before == "from"
        if last.kind == "STANCE" and swaps:
            return "ALTERNATE" not in kinds(clause)  # one of the two is not to be ridden
        told = kinds(between) <= {"FILLER", "BOUT", "OVER", OTHER}
        told |= [one.kind for one in between] == ["AFTER", "NUM"] and last.said.endswith("s")
        if last.kind == "STANCE" and told and not joins.issuperset(x.said for x in between):
            return True
    return False


def _counts_weapons(sentence: Sequence[Token], capitals: bool) -> bool:
    """As "I brought two lances" does."""
    stances = [one for one in sentence if one.kind == "STANCE"]
    if len(stances) != 1 or not stances[0].said.startswith("lance") or stances[0].capital:
        return False
    lead = kinds(sentence[: sentence.index(stances[0])])
    return kinds(sentence) & WHERE == {"NUM"} <= lead and (capitals or OTHER in kinds(sentence))


def _is_a_thing(clause: Sequence[Token]) -> bool:
    """As in "he calls for a lance", where stances have capitals."""
    placed = kinds(clause[:-1]) & (WHERE | {"OPENER", "CLOSER"})
    return not placed and any(one.kind == "STANCE" and not one.capital for one in clause)


def _is_wordy(clause: Sequence[Token]) -> bool:
    meaningful = WHERE | {"STANCE"}
    gaps = (run for run in split(clause, meaningful)[1:] if run[-1].kind in meaningful)
    return any(sum(one.kind == OTHER for one in gap) > _MOST_UNKNOWN for gap in gaps)


def _tells_of_a_stance(clause: Sequence[Token]) -> bool:
    """As "Eagle cost me bout 3" and "Lion in bout 1 is obvious" do."""
    acts = any((x.kind, y.kind) == ("STANCE", OTHER) for x, y in pairwise(clause))
    judged = any(x.said in ("is", "are") and y.kind == OTHER for x, y in pairwise(clause))
    is_a_list = sum(one.kind == "STANCE" for one in clause) > 2
    return (acts or judged) and not is_a_list and bool(kinds(clause) & {"BOUT", "ALL", "NUM"})


def _lacks_an_if(clause: Sequence[Token]) -> bool:
    """As "I keep losing with Eagle" does."""
    if not kinds(clause) & TESTS or kinds(clause) & (CONDITIONS | {"BOUT"}):
        return False
    before, *runs = split(clause, TESTS)
    after = (one for run in runs for one in run)
    by_means = any(one.kind == "STANCE" and one.before in _MEANS for one in after)
    opening = [word for one in before for word in one.said.split()] if before[1:] else []
    return by_means or not word_set(__package__, "joust", "persons").isdisjoint(opening)


def check_bouts(rules: Sequence[Rule], total: int) -> None:
    """Refuse bouts that were named for a stance, if the reading goes beyond them."""
    for rule in rules:
        places = [bouts_in(one, total) for one in rule.clause.said if one.sort == "where"]
        if rule.clause.has("MIDDLE") and rule.bouts & {1, total} and len(rule.bouts) < total:
            raise rule.clause.unplaced("for which bouts? Give their numbers")
        uncounted = rule.is_bare and rule.clause.stance.rule == "stance" and rule.is_plural
        if uncounted and rule is not rules[-1]:
            raise rule.clause.unplaced("how many?")
        _check_places_agree(rule, total)
        usual = any(one.tokens[0].said in _USUAL for one in rule.clause.before)
        if usual and not rule.tests and any(bouts_in(one, total) for one in rule.clause.after):
            raise rule.clause.unplaced("in those bouts, or in the others? Put a full stop between")
        if rule.clause.points_to and rule.clause.has("NEXT"):
            raise rule.clause.unplaced("for which bouts? Give their numbers")
        if rule.count and any(x.tokens[0].said == "each" for x in rule.clause.before):
            raise rule.clause.unplaced("is the count for one stance, or each? Write them out")
        if rule.closes and rule is rules[0] and any(one.is_bare for one in rules):
            raise rule.clause.unplaced("give the stances in the order of their bouts")
        if _is_cut_short(rule):
            raise rule.clause.unplaced("say what to ride in that case")
        for at, wide in enumerate(places):
            others = set().union(*places[:at], *places[at + 1 :])
            if others and others < wide <= rule.bouts:
                raise rule.clause.unplaced("for which bouts? Name them once")
    for rule, after in pairwise(rules):
        headed = rule.tests and (rule.bouts or rule.rest) and rule.clause.opens_with == "where"
        if headed and after.tests and not after.placed and "SEMI" in after.clause.links:
            raise after.clause.unplaced("for those bouts, or for all? Name them")
        if rule.is_bare and "THEN" in after.clause.links and 1 in after.bouts and not after.tests:
            raise after.clause.unplaced("bout 1 has its stance already")
        if _may_last(after, rules, total):
            raise after.clause.unplaced("in that bout, or from then on? Give the bouts by number")
        if _counts_both(rule, after):
            raise after.clause.unplaced("is the count for one stance, or both? Write them out")
        implied = rule.tests and rule.clause.after and not rule.clause.has(*CONDITIONS)
        if rule is rules[0] and implied and after.is_bare and rule.sentence == after.sentence:
            raise rule.clause.unplaced('if that is a condition, write "if"')


def _check_places_agree(rule: Rule, total: int) -> None:
    """Beside a bout, the number of "the one after" or "all but two:" is none."""
    places = [one for one in rule.clause.said if one.sort == "where" and bouts_in(one, total)]
    numbers = (one.tokens[0] for one in places if one.rule == "number")
    counted = places[1:] and any(one.before == "the" and one.said.isalpha() for one in numbers)
    headings = groupby(rule.clause.before, lambda one: one.kind == "COLON")
    named = {frozenset(n for one in run for n in bouts_in(one, total)) for _, run in headings}
    if counted or len(named - {frozenset()}) > 1:
        raise rule.clause.unplaced("for which bouts? Name them once")


def _is_cut_short(rule: Rule) -> bool:
    """As "Boar, and if I'm behind" is."""
    after = [one for one in rule.clause.after if one.kind not in SENTENCE_ENDS]
    new = any(x.kind == "IF" and x.tokens[0].before in ("and", "but") for x in after[:3])
    first = new and not any(one.rule in ("score", "fact") for one in rule.clause.before)
    dangles = after[-1:] and after[-1].kind == "THEN" and not rule.bouts
    return bool(rule.tests and after and (first or dangles))


def _may_last(rule: Rule, rules: Sequence[Rule], total: int) -> bool:
    """As a switch in bout 3 may, if bout 4 is not named. So may what is switched back from."""
    if len(rule.bouts) != 1 or rule.tests or rule.clause.stance.tokens[0].before != "to":
        return False
    (bout,), named = rule.bouts, {0, 1, total + 1}.union(*(one.bouts for one in rules))
    beside = bout - 1 if rule.stance == rules[0].stance else bout + 1
    said_for = any(one.tokens[0].before == "for" for one in rule.clause.said)
    return rules[0].is_bare and beside not in named and not said_for


def _counts_both(rule: Rule, after: Rule) -> bool:
    """As "Lion and Boar twice" and "Lion, Boar, twice" may."""
    follows = [one.kind for one in after.clause.after[:2]]
    paired = after.clause.links == {"AND"} and follows[:1] == ["COUNT"]
    apart = follows[:1] == ["COMMA"] and [x.rule for x in after.clause.after[1:2]] == ["count"]
    each = any(one.said == "each" for one in after.clause.words)
    return rule.is_bare and (paired or (apart and not each))


def check_is_one_list(draft: Draft, tokens: Sequence[Token]) -> None:
    """A short list that breaks off and goes on may be two tries, as in "Lion. Ugh. Boar"."""
    sizes = Counter(rule.sentence for rule in draft.listed)
    for rule, after in pairwise(draft.listed if draft.open and not draft.default else ()):
        start, end = (one.clause.stance.tokens[0].start for one in (rule, after))
        hesitates = any(start < one.start < end and one.said in HESITATIONS for one in tokens)
        again = rule.sentence != after.sentence and sizes[after.sentence] > 1 < sizes[rule.sentence]
        if (hesitates or again) and "THEN" not in after.clause.links:
            raise after.clause.unplaced("does it go on, or start again? Write one list")


def check_is_ridden(plan: Plan, named: Mapping[int, str]) -> None:
    """A stance that was given for a bout must be ridden there at some score."""
    for bout, stance in named.items():
        among_others = bout == 1 and any(x.bouts > {1} and x.fits(1, 0) for x in plan.cases)
        if stance not in _ridden(plan, bout) and not (among_others and named.get(2) == stance):
            why = "the conditions leave no room for it; say which bouts they are for"
            raise Refused(f"{stance} is given for bout {bout}, but {why}")


def check_all_ridden(plan: Plan, rules: Sequence[Rule], total: int) -> None:
    """A stance that is named and never ridden has been given the wrong place."""
    if not plan.by_bout:
        return
    ridden = {stance for bout in range(1, total + 1) for stance in _ridden(plan, bout)}
    for rule in rules:
        rare = any(test.facts for test in rule.tests)
        if rule.clause.stance.rule == "stance" and not rare and rule.stance not in ridden:
            raise rule.clause.unplaced("the rest of the plan leaves no bout for it")


def _ridden(plan: Plan, bout: int) -> set[str]:
    """A bout's stances, at every score."""
    scored = plan._replace(cases=tuple(case for case in plan.cases if not case.facts))
    edges = {x + step for case in plan.cases for x in case.lead for step in (-1, 0, 1)}
    return {scored.stance(bout, x) for x in (0, *edges) if abs(x) < (FAR if bout > 1 else 1)}
