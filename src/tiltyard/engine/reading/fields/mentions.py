"""The words that the choices did not use. None of them may be a choice that was not understood.

A word of the game in chat or in a remark is passed over only if the order settles its field.
"""

from collections.abc import Iterator, Mapping, Sequence

from tiltyard.engine.reading.clauses import A_QUESTION, REMARK_OR_ORDER
from tiltyard.engine.reading.fields.clause import Clause, Role
from tiltyard.engine.reading.fields.labels import fields_of
from tiltyard.engine.reading.fields.names import RIVAL, is_the_opponent
from tiltyard.engine.reading.fields.plans import WHAT_TO_DO, Plan
from tiltyard.engine.reading.fields.vocabulary import FIELDS, NAMED, is_a_job, is_a_switch
from tiltyard.engine.reading.tokens import LINKS, PLAINER, Token, Unplaced
from tiltyard.sheets import Field

_WHY = {
    Role.QUESTION: A_QUESTION,
    Role.REMARK: REMARK_OR_ORDER,
    Role.THEIRS: 'whose is that? For your own, write "I" or "my"',
}


class Mentions:
    def __init__(self, clauses: Sequence[Clause], plan: Plan, fields: Mapping[str, Field]) -> None:
        self.clauses, self.plan, self.fields = clauses, plan, fields
        self.settled = {key.rpartition("'s ")[2] for key in plan}
        orders = (x for one in clauses if one.role is Role.ORDER for x in one.tokens)
        self.last_set = {name: x.start for x in orders if x.kind in NAMED for name in fields_of(x)}
        self.fixes = [x.start for one in clauses for x in one.tokens if x.kind == "FIX"]

    def unsettled(self) -> Iterator[Unplaced]:
        for clause in self.clauses:
            if self.fields.keys() - self.settled and _may_forbid(clause):
                yield Unplaced.of(clause.tokens, PLAINER)
            for word in clause.tokens:
                if word.kind in ("HINT", "MOMENT") and self._hints(clause, word):
                    why = f'if that is an order, write "{word.value}:" and its value'
                    yield Unplaced.of([word], why)
                elif word.kind == "PERSON" and self._lacks_a_job(clause, word):
                    yield Unplaced.of(clause.tokens, WHAT_TO_DO)
                elif _is_passed_over(clause, word) and self._may_be_meant(clause, word):
                    yield Unplaced.of(clause.tokens, _WHY.get(clause.role, PLAINER))

    def _hints(self, clause: Clause, word: Token) -> bool:
        """What is said of the opponent's fall or miss may be the choice that it brings up."""
        if word.value in self.settled or clause.role in (Role.REMARK, Role.QUESTION):
            return False
        if word.kind == "HINT" or clause.role is Role.CONDITION:
            return True
        is_a_case = word.before in FIELDS.set("before_a_moment") or clause.end == "COLON"
        is_theirs = is_a_case or any(map(is_the_opponent, clause.tokens))
        return is_theirs and is_a_switch(self.fields[word.value])

    def _lacks_a_job(self, clause: Clause, person: Token) -> bool:
        """In "no coach, Bix confuses me" and "Bix is hoarse, so Oda rallies" he is a reason."""
        said = clause.sentence.kinds
        is_a_reason = clause.is_a_reason or ("JOB" in said and said & {"NO", "NOT", "NOBODY"})
        if clause.role is not Role.CHAT or is_a_reason or person.value in self.plan.values():
            return False
        return any(is_a_job(x) and x.name not in self.plan for x in self.fields.values())

    def _may_be_meant(self, clause: Clause, word: Token) -> bool:
        if self._is_plainly_anothers(clause):
            return False
        if not fields_of(word) <= self.settled:
            return True
        differs = isinstance(word.value, tuple) and self.plan.items().isdisjoint(word.value)
        if clause.role is Role.THEIRS and clause.end == "COMMA" and not differs:
            return True  # "he pulls, I pull" is a condition
        return differs and (_is_a_rival_option(clause, word) or self._may_be_a_change(clause, word))

    def _is_plainly_anothers(self, clause: Clause) -> bool:
        """As in "Bram always dodges, so I go Wild". Chat may answer it: "so neither do I"."""
        is_told = "REMARK" in clause.sentence.kinds or any(
            one.is_a_reason for one in (clause, *clause.later())
        )
        is_an_opinion = any(one[:2] == ("REMARK", "opinion") for one in clause.tokens)
        may_be_a_mate = "JOB" in clause.kinds and clause.subject and clause.subject.value != RIVAL
        if clause.role is not Role.THEIRS or not is_told or is_an_opinion or may_be_a_mate:
            return False
        later = (x for x in self.clauses[self.clauses.index(clause) :] if x.kinds - LINKS)
        return next((x.role for x in later if x.role is not Role.THEIRS), Role.ORDER) is Role.ORDER

    def _may_be_a_change(self, clause: Clause, word: Token) -> bool:
        """Whether it has the last word on its field."""
        last = max(self.last_set.get(name, 0) for name in fields_of(word))
        is_plain = clause.role in (Role.ORDER, Role.CHAT) and clause.kinds.isdisjoint({"NOT", "NO"})
        return last < word.start and (is_plain or any(last < at < word.start for at in self.fixes))


def _may_forbid(clause: Clause) -> bool:
    """Chat may turn a field off in other words: "skip the crowd", "parry, and no one cheers"."""
    if clause.role is not Role.CHAT or clause.is_terse or clause.is_a_reason:
        return False
    is_a_command = "NOT" in clause.kinds and not clause.subject
    forbids = is_a_command or (clause.sentence.orders and clause.kinds & {"NO", "NOBODY"})
    return bool(forbids) and not FIELDS.fits("excuse", clause.tokens)


def _is_passed_over(clause: Clause, word: Token) -> bool:
    return word.kind == "MENTION" or (word.kind in NAMED and clause.role is not Role.ORDER)


def _is_a_rival_option(clause: Clause, word: Token) -> bool:
    """As in "I prefer parry to dodge" and "torn between Wild and Balanced"."""
    is_beside = any(fields_of(x) & fields_of(word) for x in clause.tokens if x.kind in NAMED)
    return clause.role in (Role.ORDER, Role.CHAT) and (is_beside or clause.end == "AND")
