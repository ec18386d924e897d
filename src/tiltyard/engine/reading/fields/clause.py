"""One clause of a message, with its subject and its role."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from tiltyard.engine.reading.tokens import FILLER, OTHER, Token, kinds

_PROSE = {OTHER, "HINT", "MENTION"}


class Role(Enum):
    ORDER = auto()
    CONDITION = auto()
    QUESTION = auto()
    REMARK = auto()  # a reason, an opinion or the past
    THEIRS = auto()  # what someone else does
    CHAT = auto()


@dataclass(eq=False)
class Sentence:
    kinds: set[str]
    asks: bool
    clauses: list["Clause"] = field(default_factory=list)

    @property
    def orders(self) -> list["Clause"]:
        return [one for one in self.clauses if one.role is Role.ORDER]


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    sentence: Sentence
    last: "Clause | None"  # the clause before, in any sentence
    subject: Token | None  # its own, with a pronoun turned into the name that it stands for
    role: Role = Role.CHAT

    @property
    def kinds(self) -> set[str]:
        return kinds(self.tokens)

    @property
    def link(self) -> str:
        """The kind of mark before it."""
        return self.last.end if self.last else "STOP"

    @property
    def end(self) -> str:
        return self.tokens[-1].kind

    @property
    def is_terse(self) -> bool:
        """With no word of prose."""
        return not any(x.kind in _PROSE or x[:2] == (FILLER, "plain") for x in self.tokens)

    @property
    def is_a_reason(self) -> bool:
        """For what follows it."""
        marks = (self.tokens[-1], *(one.tokens[0] for one in self.later()[:1]))
        return any(one.said in ("so", "therefore", "hence") for one in marks)

    def earlier(self) -> Iterator["Clause"]:
        """Those of its sentence, the nearest first."""
        return reversed(self.sentence.clauses[: self.sentence.clauses.index(self)])

    def later(self) -> list["Clause"]:
        return self.sentence.clauses[self.sentence.clauses.index(self) + 1 :]
