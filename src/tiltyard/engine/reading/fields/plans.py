"""A reading's choices as a plan, and what makes a reading unsound."""

from collections.abc import Mapping, Sequence, Set

from tiltyard.engine.reading.fields.builder import OPPOSITES, Choice
from tiltyard.engine.reading.fields.vocabulary import is_a_job, is_a_switch
from tiltyard.engine.reading.versions import IN_FULL
from tiltyard.sheets import Field
from tiltyard.text import listing

Plan = dict[str, str]
WHAT_TO_DO = "say what each person is to do"


def plan_of(choices: Sequence[Choice], fields: Mapping[str, Field], lineup: str, old: Plan) -> Plan:
    """They may correct an `old` plan."""
    if not choices[0].value:
        return _swapped(choices[0], fields, lineup, old)
    plan: Plan = {}
    players: list[str] = []
    for choice in (one for one in choices if not one.is_denied):
        if lineup and choice.field in ("", lineup) and choice.value not in ("yes", "no", "best"):
            players.append(choice.value)
            if choice.phrases[-1].values("ORD") not in ([], [len(players)]):
                raise choice.unplaced("name them in their order")
            continue
        choice = choice if choice.field else _completed(choice, choices, fields, old)
        value = fields[choice.field].read(choice.value)
        if plan.setdefault(choice.key, value) != value:
            raise choice.unplaced(f"{choice.key} is given twice, as {plan[choice.key]} and {value}")
    plan |= {lineup: ", ".join(players)} if players else {}
    _settle_denials(choices, fields, plan)
    return plan


def _swapped(swap: Choice, fields: Mapping[str, Field], lineup: str, old: Plan) -> Plan:
    """The last two orders, if they are jobs."""
    jobs = [name for name in [*old][-2:] if name in fields and is_a_job(fields[name])]
    if len(jobs) != 2 or lineup in jobs:
        raise swap.unplaced(IN_FULL)
    return {jobs[0]: old[jobs[1]], jobs[1]: old[jobs[0]]}


def check_correction(choices: Sequence[Choice], force: Set[str], old: Plan, new: Plan) -> None:
    """A "wait, no" must change something. A "scratch that" must replace all, or the last order."""
    changes_nothing = "halts" in force and new.keys().isdisjoint(old)
    leaves_some = "all" in force and old.keys() - new.keys() and [*new] != [*old][-1:]
    if old and (changes_nothing or leaves_some):
        raise choices[0].unplaced(IN_FULL)


def _settle_denials(choices: Sequence[Choice], fields: Mapping[str, Field], plan: Plan) -> None:
    """What is ruled out must leave something in its place."""
    denials = [one for one in choices if one.is_denied]
    for denial in denials:
        options = fields[denial.field].options.keys() if denial.field else set()
        left = options - {one.value for one in denials if one.key == denial.key} - {"best"}
        if left == {"none"}:  # "neither dodge nor parry"
            plan.setdefault(denial.key, "none")
        given = [plan.get(denial.key, denial.value)] if denial.field else _beside(denial, choices)
        if denial.value in given or not given:
            raise denial.unplaced(f"choose {listing(sorted(left), 'or')}" if left else "then who?")


def _beside(denial: Choice, choices: Sequence[Choice]) -> list[str]:
    """Whom a denied name gives way to: "Oda coaches, not Bix" or "not Bix, Oda coaches"."""
    at = choices.index(denial)
    return [one.value for one in choices[max(at - 1, 0) : at] or choices[at + 1 : at + 2]]


def _completed(
    lone: Choice, choices: Sequence[Choice], fields: Mapping[str, Field], old: Plan
) -> Choice:
    """A name or an answer by itself: "Oda rallies. Sorry, I meant Bix", "not Oda as coach, Bix"."""
    is_an_answer = lone.value in OPPOSITES
    denied = [one.field for one in choices[: choices.index(lone)][-1:] if one.is_denied]
    named = [fields[name] for name in denied or old if name in fields]
    fits = [x.name for x in named if (is_a_switch(x) if is_an_answer else is_a_job(x))]
    if len(fits) != 1:
        raise lone.unplaced("say what that is for" if is_an_answer else WHAT_TO_DO)
    return lone._replace(field=fits[0])


def is_strained(choices: Sequence[Choice]) -> bool:
    """With a capital, a word that may be an option or a switch is the option if it can be."""
    words = ((one, one.phrases[0].tokens[0]) for one in choices if len(one.phrases) == 1)
    return any(x.value == "yes" and y.capital and len(y.value) > 1 for x, y in words)
