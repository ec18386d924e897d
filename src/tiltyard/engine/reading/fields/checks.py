"""A reading's choices as a plan, and what makes a reading unsound or doubtful."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from tiltyard.engine.reading.fields.builder import Choice
from tiltyard.engine.reading.phrases import COMMA, STOP
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.sheets import Field
from tiltyard.text import listing

Plan = dict[str, str]
NO_CONDITIONS = "this game's orders hold for the whole match, so they have no conditions"


def plan_of(choices: Sequence[Choice], fields: Mapping[str, Field], lineup: str, old: Plan) -> Plan:
    """With an `old` plan, the choices are a correction to it."""
    plan: Plan = {}
    players: list[str] = []
    for choice in (one for one in choices if one.value and not one.is_denied):
        if "OR" in choice.phrases[0].links:
            raise choice.unplaced("choose one")
        if lineup and choice.field in ("", lineup) and choice.value not in ("yes", "no", "best"):
            players.append(choice.value)
            if choice.phrases[-1].values("ORD") not in ([], [len(players)]):
                raise choice.unplaced("name them in their order")
            continue
        choice = choice if choice.field else _for_the_one_job(choice, fields, old)
        value = fields[choice.field].read(choice.value)
        if plan.setdefault(choice.key, value) != value:
            raise choice.unplaced(f"{choice.key} is given twice, as {plan[choice.key]} and {value}")
    plan |= {lineup: ", ".join(players)} if players else {}
    _settle_denials([one for one in choices if one.is_denied], fields, plan)
    return old | plan


def _settle_denials(denials: Sequence[Choice], fields: Mapping[str, Field], plan: Plan) -> None:
    """What is ruled out must leave something in its place."""
    for denial in denials:
        options = fields[denial.field].options.keys() if denial.field else set()
        left = options - {one.value for one in denials if one.key == denial.key} - {"best"}
        if left == {"none"}:  # "neither dodge nor parry"
            plan.setdefault(denial.key, "none")
        given = [plan.get(denial.key, denial.value)] if denial.field else [*plan.values()]
        if denial.value in given or not given:
            raise denial.unplaced(f"choose {listing(sorted(left), 'or')}" if left else "then who?")


def _for_the_one_job(person: Choice, fields: Mapping[str, Field], old: Plan) -> Choice:
    """As in "Oda rallies. Sorry, I meant Bix"."""
    jobs = [name for name in old if name in fields and not fields[name].options]
    if len(jobs) != 1:
        raise person.unplaced("say what each person is to do")
    return person._replace(field=jobs[0])


def check_moments(choices: Sequence[Choice]) -> None:
    """ "When he misses" may stand only beside the choice that a miss brings up."""
    for at, moment in enumerate(choices):
        before = choices[max(at - 1, 0) : at] if moment.phrases[0].gap < STOP else ()
        after = [one for one in choices[at + 1 : at + 2] if one.phrases[0].gap < STOP]
        if not moment.value and all(one.field != moment.field for one in (*before, *after)):
            raise moment.unplaced(NO_CONDITIONS)


def doubt(choices: Sequence[Choice]) -> Unplaced | None:
    for last, choice in pairwise(choices):
        if _may_share_a_person(last, choice):
            return choice.unplaced("whose is that? Give each person's order by itself")
        if _may_share_a_denial(last, choice):
            return choice.unplaced('is the denial for both? Write "yes" or "no" for each')
    return None


def _may_share_a_person(last: Choice, choice: Choice) -> bool:
    """As in "Abe goes wild" and "Ann and Abe rally"."""
    first, verb = choice.phrases[0], choice.phrases[-1].tokens[0]
    shares = first.links == {"AND"} and first.kind == "PERSON" and not verb.said.endswith("s")
    is_named_alone = bool(last.field) != bool(choice.field)
    return is_named_alone and (first.gap < COMMA or (shares and not last.field))


def _may_share_a_denial(last: Choice, choice: Choice) -> bool:
    """As in "don't spare and pull blows", "no mercy/pulling" and "mercy and pulling: no"."""
    first, opening = choice.phrases[0], last.phrases[0]
    is_tight = bool(first.links) and first.touches(last.phrases[-1])
    if choice.phrases[-1].kind == "ANSWER" and choice.value == "no":
        return (is_tight or first.links == {"AND"}) and last.value == "yes" and _is_bare(last)
    if is_tight:
        return _is_bare(choice) and opening.kind in ("NOT", "ANSWER")
    return first.links == {"AND"} and _is_bare(choice) and opening.kind == "NOT"


def _is_bare(choice: Choice) -> bool:
    first, *others = choice.phrases
    return first.kind == "OPTION" and not others and all(x.said == "both" for x in first.lead)


def is_strained(choices: Sequence[Choice]) -> bool:
    """With a capital, a word that may be an option or a switch is the option if it can be."""
    words = ((one, one.phrases[0].tokens[0]) for one in choices if len(one.phrases) == 1)
    return any(x.value == "yes" and y.capital and len(y.value) > 1 for x, y in words)
