"""Wares that a message speaks of without a trade: "my oak is useless", and then "sell it"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import CLAUSE_ENDS, OTHER, SENTENCE_ENDS, Token, kinds, split
from tiltyard.rulesets.kingdom.gear import Kind
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, VERBS, WARES
from tiltyard.rulesets.kingdom.wanted import Wanted

_NAMES = WARES | {"KIND", "LANCE"}
_NEGATIONS = {"NOT", "NO", "INSTEAD"}
PRONOUNS = {"it", "them", "him", "one"}
_DEFINITE = {"my", "the", "this", "that", "his", "her", "these"}
_MEANT_AS_OWN = re.compile(r"(?i)(?:\bthe |(?<!\S)-(?:[0-9]x? ?)?)\Z")


def with_pronouns(tokens: Sequence[Token]) -> list[Token]:
    """The "it" of "sell it" is the only ware that has just been mentioned."""
    clauses = split(tokens, CLAUSE_ENDS | {"AND"})
    for at, clause in enumerate(clauses):
        words = [one for one in clause if one.kind not in CLAUSE_ENDS | {"AND"}]
        ends = (n + 1 for n, x in enumerate(words) if x.said in PRONOUNS)
        words = words if kinds(words) & ANCHORS - {"SELL"} else words[: next(ends, len(words))]
        verb = next((x for x in reversed(words[-3:-1]) if x.said != "me"), None)
        if not (verb and verb.kind in ("BUY", "SELL") and words[-1].said in PRONOUNS):
            continue
        near = [n for n in range(max(at - 3, 0), at + 1) if kinds(clauses[n]) & _NAMES]
        if len(near) != 1 or near == [at] or kinds(clause) & {"NOT", "REMARK"}:
            continue
        said = clauses[near[0]]
        names = [one for one in said if one.kind in _NAMES | {"TIP", "NOTIP"}]
        denied = verb.kind == "BUY" and (verb.said == "need" or kinds(said) & {"NOT", "REMARK"})
        if denied or _trades(said) or "NUM" in kinds(said) or said[-1].kind == "QUERY":
            continue
        if len(_wanted(names)) == 1 and kinds(said) & ANCHORS == kinds(names):
            it = clause.index(words[-1])
            clause[it : it + 1] = [
                x._replace(start=words[-1].start, end=words[-1].end) for x in names
            ]
            clauses[near[0]] = [x for x in said if x.kind in SENTENCE_ENDS]
    return [one for clause in clauses for one in clause]


def without_props(tokens: Sequence[Token]) -> list[Token]:
    """In a story, "dons his helmet" is not said of the Rustwind Helmet."""
    marked: list[Token] = []
    for clause in split(tokens, CLAUSE_ENDS | {"AND"}):
        told = any(
            x.kind == OTHER or (x.kind in VERBS and x.said.split()[0][-1] == "s") for x in clause
        )
        told &= not kinds(clause) & {"BUY", "SELL"}
        for one, after in pairwise([*clause, clause[-1]]):
            part = one.kind == "ITEM" and one.value.kind == "artifact" and " " not in one.said
            part = part and " " in one.value.name and not one.capital
            idle = told or after.kind in _NAMES - {"ITEM"}
            marked.append(one._replace(kind=OTHER) if part and idle else one)
    return marked


def unwanted(tokens: Sequence[Token]) -> list[Wanted]:
    """What "I'm done with the horse" or "my oak is useless" names. It may be meant for sale."""
    found: list[Wanted] = []
    for clause in split(tokens, CLAUSE_ENDS | {"AND"}):
        at = next((at for at, one in enumerate(clause) if one.kind in _NEGATIONS), None)
        remarks = {one.value for one in clause if one.kind == "REMARK"}
        words = clause if remarks else clause[at:] if at is not None else []
        words = [] if remarks & {"keeps", "declines"} else words
        definite = "ITEM" in kinds(words) or not _DEFINITE.isdisjoint(x.said for x in words)
        if words and not _trades(words) and (definite or words[0].said == "no more"):
            found += [one for one in _wanted(words) if one.names or one.kind != "lance"]
    return found


def handled(text: str, tokens: Sequence[Token]) -> list[Wanted]:
    """What "picks up the Teak", "-1 Teak" or "Hide" names: no purchase for one who owns it."""
    firm = (at for at, one in enumerate(tokens) if one.kind == "BUY" and not one.value)
    loose = tokens[: next(firm, len(tokens))]
    woods = (x for x in loose if x.kind == "WOOD" and _MEANT_AS_OWN.search(text[: x.start][-9:]))
    return _wanted([*woods, *(one for one in loose if one.kind == "ITEM")])


def _trades(words: Sequence[Token]) -> bool:
    return any(one.kind in VERBS - {"USE"} and not one.value for one in words)


def _wanted(words: Sequence[Token]) -> list[Wanted]:
    named = [Wanted("lance", (x.value,)) for x in words if x.kind == "WOOD"]
    named += [Wanted("lance", x.value) for x in words if x.kind == "WHICH"]
    named += [Wanted(x.value.kind, (x.value.name,)) for x in words if x.kind == "ITEM"]
    sorts: set[Kind] = {x.value or "lance" for x in words if x.kind in ("KIND", "LANCE")}
    return named + [Wanted(kind, ()) for kind in sorts - {one.kind for one in named}]
