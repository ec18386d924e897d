"""Trades that are written without their verbs: "Courier in, War out", or "Hide -> Chainmail"."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import CLAUSE_ENDS, SENTENCE_ENDS, Token, Unplaced, kinds, split
from tiltyard.rulesets.kingdom.reading.vocabulary import GOODS, VERBS, WARES

_VERBS = {"in": "BUY", "out": "SELL"}


def with_exchanges(tokens: Sequence[Token]) -> list[Token]:
    marked: list[Token] = []
    joins = {x for x, after in pairwise(tokens) if x.kind == "PLUS" and after.kind in VERBS}
    tokens = [one._replace(kind="AND") if one in joins else one for one in tokens]
    for sentence in split(tokens, SENTENCE_ENDS):
        words = _with_verbs_first(_with_ins_and_outs(_with_arrow(_without_sell_it(sentence))))
        marked += _without_echo(words)
    return marked


def _without_sell_it(sentence: list[Token]) -> list[Token]:
    """In "replace the oak (sell it) with a Teak", the brackets say nothing new."""
    for at in range(len(sentence)):
        if [one.said for one in sentence[at : at + 4]] != ["(", "sell", "it", ")"]:
            continue
        if [one.kind for one in sentence[:at] if one.kind in VERBS][-1:] in (["SWAP"], ["SELL"]):
            return sentence[:at] + sentence[at + 4 :]
    return sentence


def _with_arrow(sentence: list[Token]) -> list[Token]:
    """A knight has one armour and one steed, so an arrow between two is an exchange."""
    words = [x for x in sentence if x.kind not in ("KIND", "FILLER", "COLON")]
    if [x.kind for x in words[:3]] != ["ITEM", "ARROW", "ITEM"]:
        return sentence
    if not words[0].value.kind == words[2].value.kind != "artifact":
        return sentence
    return [words[0]._replace(kind="SWAP", value=None), *sentence[sentence.index(words[0]) :]]


def _with_ins_and_outs(sentence: list[Token]) -> list[Token]:
    """Either word is a verb only if the sentence has both, each with a ware and nothing else."""
    clauses = split(sentence, CLAUSE_ENDS | {"AND"})
    found: dict[int, Token] = {}
    for at, clause in enumerate(clauses):
        words = [one for one in clause if one.kind not in CLAUSE_ENDS | {"AND"}]
        if kinds(words) & WARES and kinds(words) <= GOODS | {"FILLER", "NUM", "TIPWORD"}:
            leads = [x.said for x in words[1:2]] == ["with"]
            if (mark := words[0] if leads else words[-1]).said in _VERBS:
                found[at] = mark
    if {one.said for one in found.values()} != _VERBS.keys():
        return sentence
    for at, mark in found.items():
        clauses[at].remove(mark)
        verb = mark._replace(kind=_VERBS[mark.said], start=clauses[at][0].start)
        clauses[at].insert(0, verb)
    return [one for clause in clauses for one in clause]


def _with_verbs_first(sentence: list[Token]) -> list[Token]:
    """ "The Teak stays, and so does the Hide" keeps both, whatever verb came before."""
    marked: list[Token] = []
    last: list[Token] = []
    for clause in split(sentence, CLAUSE_ENDS | {"AND", "LIKEWISE"}):
        words = [one for one in clause if one.kind in GOODS | VERBS | {"NOT"}]
        verb = words[-1] if words else clause[0]
        if verb.kind == "KEEP" and not verb.value and kinds(words[:-1]) <= GOODS and words[:-1]:
            shared = kinds(last[-1:]) == {"AND"} and kinds(last) & GOODS and not kinds(last) & VERBS
            if shared and kinds(marked) & VERBS:
                raise Unplaced.of([*last, *clause], "say whether to buy or to sell")
            clause.remove(verb)
            at = len(marked) - len(last) * bool(shared)
            marked.insert(at, verb._replace(start=clause[0].start))
        if clause[-1].kind == "LIKEWISE":
            told = kinds([*marked[-8:], *clause])
            kind = "SELL" if "GOES" in told else "KEEP" if "KEEP" in told else "SO"
            clause[-1] = clause[-1]._replace(kind=kind)
        marked += (last := clause)
    return marked


def _without_echo(sentence: list[Token]) -> list[Token]:
    """After an exchange, "(sell the old one)" or "(sold)" says nothing new."""
    kept: list[Token] = []
    sold, verb = False, ""
    for clause in split(sentence, {"OPEN", "CLOSE", "COMMA"}):
        found = kinds(clause) - CLAUSE_ENDS - {"FILLER"}
        again = found == {verb} and kinds(kept[-1:]) == {"OPEN"}
        if again or (sold and found == {"SELL", "OLD"}):
            clause = [one for one in clause if one.kind in CLAUSE_ENDS]
        elif found & VERBS:
            verb = clause[0].kind if found & GOODS and clause[0].said in _VERBS else ""
            sold = "SWAP" in found and sum(one.kind in WARES for one in clause) > 1
        kept += clause
    return kept
