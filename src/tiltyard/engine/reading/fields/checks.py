"""A reading's choices as a plan, and what makes a reading unsound or doubtful."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.fields.rules import Choice
from tiltyard.engine.reading.fields.vocabulary import FIELDS
from tiltyard.engine.reading.phrases import STOP
from tiltyard.engine.reading.tokens import LINKS, OTHER, Unplaced, kinds, split
from tiltyard.sheets import Field
from tiltyard.text import listing

Plan = dict[str, str]
_PLAINER = "if that is an order, say it in plainer words; if not, leave it out"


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
    denials = [one for one in choices if one.is_denied]
    for denial in denials:
        options = fields[denial.field].options.keys() if denial.field else set()
        left = options - {one.value for one in denials if one.key == denial.key} - {"best"}
        if left == {"none"}:  # "neither dodge nor parry"
            plan.setdefault(denial.key, "none")
        given = [plan.get(denial.key, denial.value)] if denial.field else [*plan.values()]
        if denial.value in given or not given:
            raise denial.unplaced(f"choose {listing(sorted(left), 'or')}" if left else "then who?")
    return old | plan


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
            raise moment.unplaced("this game's orders hold for the whole match")


def check_chat(plan: Plan, selection: Selection, fields: Mapping[str, Field]) -> None:
    """Chat may name only a field that the order settles, unless it is plainly a remark."""
    for words, is_a_remark in selection.left:
        named = [{x for x, _ in one.value} for one in words if one.kind == "OPTION"]
        named += [{one.value} for one in words if one.kind in ("FIELD", "JOB")]
        idle = [x for x in words if x.kind == "PERSON" and x.value not in ", ".join(plan.values())]
        unsettled = bool(idle) or any(one.isdisjoint(plan) for one in named)
        if is_a_remark:
            hedged = words[-1].kind == "QUERY" or any(x.value == "wishes" for x in words)
            doubt = unsettled and (hedged or FIELDS.fits("unsure_remark", words))
        else:
            phrases = (x for x in words if x.kind == "OPTION" and " " in x.said)
            unsettled |= any(plan.items().isdisjoint(one.value) for one in phrases)
            doubt = unsettled or FIELDS.fits("ordering", words) or FIELDS.fits("limiting", words)
        if doubt:
            raise Unplaced.of(words, _PLAINER)
    for clause in split(selection.kept, LINKS):
        if FIELDS.fits("spoken_of", clause):
            raise Unplaced.of(clause, _PLAINER)
    prose = (
        *selection.kept,
        *(x for one in selection.left if not one.is_a_remark for x in one.words),
    )
    for hint in (one for one in prose if one.kind == OTHER and one.value in fields.keys() - plan):
        raise Unplaced.of([hint], f'if that is an order, write "{hint.value}:" and its value')


def doubts(choices: Sequence[Choice], selection: Selection) -> Iterator[Unplaced]:
    for last, choice in pairwise(choices):
        first = choice.phrases[0]
        may_share = first.links == {"AND"} and not first.lead and first.kind == "OPTION"
        if may_share and last.phrases[0].kind == "NOT" and len(choice.phrases) == 1:
            yield choice.unplaced('is that denied too? Write "yes" or "no" for each')
    for sentence in split(selection.kept, {"STOP", "LINE", "QUERY"}):
        for clause in split(sentence, LINKS):
            words = [one for one in clause if one.kind not in LINKS]
            if FIELDS.fits("unknown", clause):
                yield Unplaced.of(clause, _PLAINER)
            listed = kinds(sentence) & FIELDS.set("anchors") and clause[-1].kind != "COLON"
            listed = listed and clause[-1].kind != "OPEN" and not clause[0].said.endswith("s")
            if listed and [one.kind for one in words] == [OTHER]:
                yield Unplaced.of(words, "it is no order")


def is_strained(choices: Sequence[Choice]) -> bool:
    """With a capital, a word that may be an option or a switch is the option if it can be."""
    words = ((one, one.phrases[0].tokens[0]) for one in choices if len(one.phrases) == 1)
    return any(x.value == "yes" and y.capital and len(y.value) > 1 for x, y in words)
