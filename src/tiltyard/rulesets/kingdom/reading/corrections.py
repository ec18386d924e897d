"""Changes to a plan that a player makes further down the same message."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tiltyard.engine.reading.grammar import phrases
from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.rulesets.kingdom.reading.attaching import Phrase
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.rules import Rule

_IN_FULL = "write the changed order in full"
_SWAPS = ("swap", "switch", "flip", "switch bout", "switch bouts")
_REPLACES = re.compile(
    r"\b(?:(?:change|switch|swap) (?:\w+ ){0,2}STANCE (?:to|into|for)"
    r"|replace (?:\w+ ){0,2}STANCE (?:with|by)) (?:an? )?STANCE"
)
_BOUTS = {"bouts", "number", "first_few", "last_few"}


def without_slips(tokens: Sequence[Token]) -> list[Token]:
    """In "Boar (sorry, I mean Lion)", the second stance takes the place of the first."""
    kept: list[Token] = []
    for run in split(tokens, {"CLOSE"}):
        *before, inside = split(run, {"OPEN"})
        words = [one for one in inside if one.kind not in ("FILLER", "COMMA", "FIX")]
        lead = [one for part in before for one in part]
        shape = [one.kind for one in (*lead[-2:], *words)]
        is_slip = "FIX" in kinds(inside) and shape == ["STANCE", "OPEN", "STANCE", "CLOSE"]
        new = words[0]._replace(before=lead[-2].before) if is_slip else None
        kept += [*lead[:-2], new] if new else run
    return kept


def with_corrections(tokens: Sequence[Token], total: int) -> list[Token]:
    """After a whole list, "swap 1 and 2" or "the third should be Lion" needs no "edit:"."""
    marked: list[Token] = []
    stances, corrects = 0, False
    for sentence in split(tokens, SENTENCE_ENDS):
        rides = "STANCE" in kinds(sentence)
        amends = any(x.said in (("should be", "instead") if rides else _SWAPS) for x in sentence)
        if amends and stances == total and not kinds(sentence) & {"IF", "FIX"}:
            sentence = [sentence[0]._replace(kind="FIX", value=None), *sentence]
        for run in split(sentence, {"FIX"}):
            swaps = corrects and "STANCE" not in kinds(run)
            marked += [x._replace(kind="SWAP") if swaps and x.said in _SWAPS else x for x in run]
            corrects |= run[-1].kind == "FIX"
        stances += sum(one.kind == "STANCE" for one in sentence)
    return marked


def edited(old: Draft, words: Sequence[Token]) -> Draft | None:
    """The plan after "swap the last two" or "change Boar to Lion", if the words are such."""
    opening = [one.kind for one in words if one.kind not in ("FILLER", "BOUT")][:3]
    if (old.named or old.cases) and opening == ["NUM", "COMMA", "STANCE"]:
        raise Unplaced.of(words, _IN_FULL)  # "Boar in 3, oops 4, Lion otherwise"
    told = [x for x in words if x.kind not in CLAUSE_ENDS | {"FILLER"} and x.said != "replace"]
    if sorted(x.kind for x in told) == ["ELSE", "STANCE"] and old.default and old.cases:
        return replace(old, default=next(x.value for x in told if x.kind == "STANCE"))
    said = " ".join("STANCE" if one.kind == "STANCE" else one.said for one in words)
    if "SWAP" not in kinds(words) and not (_REPLACES.search(said) and (old.named or old.default)):
        return None
    usual = old.default or (old.named[max(old.named)] if old.repeats and old.named else "")
    named = dict.fromkeys(old.open, usual) | old.named
    if old.cases or not all(named.values()) or OTHER in kinds(told):
        raise Unplaced.of(words, _IN_FULL)
    changes = _swapped(named, told) if "SWAP" in kinds(told) else _replaced(named, told)
    if not changes:
        raise Unplaced.of(words, _IN_FULL)
    return replace(old, named=named | changes, default="")


def _swapped(named: dict[int, str], told: Sequence[Token]) -> dict[int, str]:
    parsed = [Phrase(*one) for one in phrases(__package__, "joust", told[1:])]
    places = [one for one in parsed if one.kind != "AND"]
    if told[0].kind != "SWAP" or not {one.rule for one in places} <= _BOUTS:
        return {}
    bouts = sorted({bout for one in places for bout in bouts_in(one, len(named))})
    return (
        dict(zip(bouts, map(named.__getitem__, bouts[::-1]), strict=True))
        if len(bouts) == 2
        else {}
    )


def _replaced(named: dict[int, str], told: Sequence[Token]) -> dict[int, str]:
    if len(told) != 2:
        return {}
    goes, comes = told
    bouts = [bout for bout, stance in named.items() if stance == goes.value]
    every = len(bouts) in (1, len(named)) or goes.said == f"{goes.value}s".lower()
    return dict.fromkeys(bouts, comes.value) if every else {}


def corrected(old: Draft, new: Draft, first: Rule, afresh: bool) -> Draft:
    if not (old.named or old.default or old.cases):
        return new
    for rule in new.listed:
        bare = any(x.rule == "number" and x.tokens[0].said.isdigit() for x in rule.clause.said)
        if bare and not rule.is_plural:
            raise rule.clause.unplaced('that bout, or so many? Write "in bout 2" or "x2"')
    only_if = {case.stance for case in old.cases} - {*old.named.values(), old.default}
    unconditional = new.open and not new.cases and not first.clause.has("REGARDLESS")
    if unconditional and only_if & {*new.named.values()}:
        raise first.clause.unplaced("does its condition still hold? Write the order in full")
    if unconditional and any(case.bouts & new.named.keys() for case in old.cases):
        raise first.clause.unplaced("do the conditions still hold? Write the order in full")
    one_stance = len(new.listed) == 1 and new.listed[0].is_bare and not new.cases
    was_one = len({*old.named.values(), old.default} - {""}) == 1 and not old.cases
    unfinished = old.named and old.open and not old.default  # "1 Lion, 2 Boar, no, Eagle, 3 Lion"
    if unfinished and new.default and min(new.named, default=1) > 1 and not afresh:
        raise first.clause.unplaced("what does it replace? Write the changed order in full")
    if not new.open or (new.default and not first.rest) or (new.listed and (afresh or was_one)):
        if old.named and old.cases and new.open and new.cases and not afresh:
            raise first.clause.unplaced("what does it replace? Write the changed order in full")
        if old.cases and not new.cases and not afresh and not first.clause.has("ALL", "REGARDLESS"):
            raise first.clause.unplaced("do the conditions still hold? Write the order in full")
        return new
    reopens = one_stance and first.clause.has("OPENER") and len(old.named) > 1
    if not reopens and (new.listed or new.default or one_stance):
        raise first.clause.unplaced("what does it replace? Write the changed order in full")
    if old.named and old.repeats and not old.default:
        old.default = old.named[max(old.named)]
    old.named |= new.named
    old.fixed |= new.fixed
    old.lift(new.fixed)
    changed = {case[1:] for case in new.cases}
    kept = [case for case in old.cases if case[1:] not in changed]
    if {x[1:3] for x in kept if x.bouts} & {x[1:3] for x in new.cases if not x.bouts}:
        raise first.clause.unplaced("in which bouts? Write the changed order in full")
    if {case.stance for case in kept} & {case.stance for case in new.cases}:
        raise first.clause.unplaced("as well, or instead? Write the changed order in full")
    old.cases = new.cases + kept
    return old
