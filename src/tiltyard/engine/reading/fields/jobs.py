"""A job that stands apart from its teammate, as in "Oda rises and rallies" or "she coaches"."""

from tiltyard.engine.reading.fields.clause import Clause, Role
from tiltyard.engine.reading.fields.subjects import goes_on_with_a_verb
from tiltyard.engine.reading.fields.vocabulary import ANSWERS

_BEFORE_A_VALUE = {"COLON", "DASH", "ARROW", "OPEN"}


def name_the_teammate(clause: Clause) -> None:
    """The name moves to the job's clause."""
    if not _is_a_lone_job(clause) or clause.end in _BEFORE_A_VALUE:
        return
    told = next((one for one in (clause, *clause.earlier()) if one.subject), clause)
    if not told.subject or told.subject.kind != "PERSON" or _is_a_value(told):
        return
    if told is clause or goes_on_with_a_verb(clause) or "JOB" not in told.kinds:
        clause.tokens.insert(0, told.subject)
        for one in clause.earlier():
            if told.subject in one.tokens and one.role is Role.ORDER and "JOB" not in one.kinds:
                one.role = Role.CHAT


def _is_a_lone_job(clause: Clause) -> bool:
    return "JOB" in clause.kinds and clause.kinds.isdisjoint({"PERSON", *ANSWERS})


def _is_a_value(clause: Clause) -> bool:
    """Of the label before it, as in "Rally: Oda"."""
    is_a_name = "JOB" not in clause.kinds and clause.link not in ("STOP", "SEMI")
    return bool(is_a_name and clause.last and _is_a_lone_job(clause.last))
