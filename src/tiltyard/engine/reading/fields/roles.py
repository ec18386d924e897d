"""What each clause of a message does: it gives an order, sets a condition, or only talks."""

from collections.abc import Sequence

from tiltyard.engine.reading.fields.clause import Clause, Role
from tiltyard.engine.reading.fields.jobs import name_the_teammate
from tiltyard.engine.reading.fields.names import is_the_opponent, is_the_sender
from tiltyard.engine.reading.fields.subjects import goes_on_with_a_verb
from tiltyard.engine.reading.fields.unsure import with_unsure_options
from tiltyard.engine.reading.fields.vocabulary import ANSWERS, FIELDS, MENTIONED, NAMED, OPTIONS
from tiltyard.engine.reading.tokens import LINKS, OTHER

_NEW_START = ("SO", "BUT", "STOP", "SEMI")


def give_roles(clauses: Sequence[Clause], is_a_story: bool) -> None:
    for clause in clauses:
        name_the_teammate(clause)
        clause.tokens = with_unsure_options(clause.tokens, is_a_story)
        clause.role = _role_of(clause)


def _role_of(clause: Clause) -> Role:
    if "IF" in clause.kinds:
        return Role.CONDITION
    if clause.sentence.asks and clause.sentence.kinds & MENTIONED:
        return Role.QUESTION
    if _is_anothers(clause):
        return Role.THEIRS
    if clause.kinds & {"REMARK", "CONCEDES"} or clause.link == "BECAUSE" or _is_a_wish(clause):
        return Role.REMARK
    if clause.last and _runs_on(clause.last, clause):
        return clause.last.role
    return Role.ORDER if _orders(clause) else Role.CHAT


def _is_anothers(clause: Clause) -> bool:
    befores = {one.before for one in clause.tokens if is_the_opponent(one)}
    if "from" in befores and clause.kinds & MENTIONED:  # "no mercy from him"
        return True
    if befores & {"on", "of", "about"} and clause.end == "COLON":  # "My notes on Bram:"
        return True
    told = (clause, *clause.earlier()) if goes_on_with_a_verb(clause) else (clause,)
    subject = next((x.subject for x in told if x.subject and x.role is not Role.CONDITION), None)
    if not subject or is_the_sender(subject):
        return False
    if subject.kind == "PERSON":
        return bool(clause.kinds & {*OPTIONS, "MENTION"}) and "JOB" not in clause.kinds
    return bool(clause.kinds & MENTIONED) or clause.end == "COLON"


def _is_a_wish(clause: Clause) -> bool:
    """As in "I would show mercy, but he is a Saxon"."""
    if not any(one.said in FIELDS.set("wishing") for one in clause.tokens):
        return False
    objection = next((one for one in clause.later() if one.kinds - LINKS), None)
    return bool(objection and objection.link == "BUT" and not objection.kinds & MENTIONED)


def _runs_on(last: Clause, clause: Clause) -> bool:
    """As a remark does in "last time I went Wild, parry", and in the lines under a heading."""
    is_mine = any(is_the_sender(x) or x.said == "instead" for x in clause.tokens)
    if last.role not in (Role.REMARK, Role.THEIRS) or is_mine or last.end in _NEW_START:
        return False
    if last.end in ("OR", "COLON"):
        return not any(one.value == "wishes" for one in last.tokens)
    is_a_list = last.kinds & MENTIONED and not FIELDS.fits("closed_remark", last.tokens)
    return bool(is_a_list) and (last.end != "LINE" or _is_under_a_heading(last))


def _is_under_a_heading(clause: Clause) -> bool:
    last = clause.last
    while last and last.role is clause.role and last.end != "COLON":
        last = last.last
    return bool(last and last.role is clause.role)


def _orders(clause: Clause) -> bool:
    if clause.kinds & {*NAMED, "OWNER", "BOTH", "SWAP"}:
        return True
    if "PERSON" in clause.kinds:
        return OTHER not in clause.kinds
    may_answer = (clause.last and clause.last.role is Role.ORDER) or "FIX" in clause.kinds
    return bool(may_answer and clause.is_terse and clause.kinds & ANSWERS)
