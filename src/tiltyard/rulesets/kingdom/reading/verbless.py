"""Whether a ware with no verb of its own is one more in a trade, or is only spoken of."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import OTHER, Token, Unplaced, kinds, word_set
from tiltyard.rulesets.kingdom.reading.vocabulary import GOODS, VERBS, WARES

_TOWARD = {"on", "to", "for", "into", "toward", "towards"}  # what a sale's money goes to


def check_has_a_verb(clause: Sequence[Token], earlier: Sequence[Token], sentence: set[str]) -> None:
    found = kinds(clause)
    unclear = bool(kinds(earlier[-12:]) & VERBS) and _is_spoken_of(clause)
    if found & WARES:
        follows = OTHER not in found or kinds(earlier[-8:]) & (VERBS | {"GOES"})
        has_verb = found & (VERBS | {"GOES"}) or (
            follows and _shares_a_verb(clause, earlier, sentence)
        )
        unclear |= not has_verb or _is_not_wanted(clause)
    if unclear:
        raise Unplaced.of(clause, "say whether to buy or to sell")


def without_purpose(clause: list[Token]) -> list[Token]:
    """ "Two Spruce for the rack" and "a second Teak like the one I have" are just those wares."""
    first = next((at for at, one in enumerate(clause) if one.kind in GOODS), None)
    if first is None or not any(x.kind == "NUM" or x.said in ("a", "an") for x in clause[:first]):
        return clause
    words = [x for x in clause if not (x.kind == "ORD" and x.before == "a" and x in clause[:first])]
    end = max(at for at, one in enumerate(words) if one.kind in GOODS | {"TIPWORD"}) + 1
    tail = words[end:]
    idle = all(x.kind in (OTHER, "FILLER") or x.said == "one" or x.value == "owns" for x in tail)
    if tail and idle and tail[0].said in word_set(__package__, "errands", "purpose"):
        return words if "NUM" in kinds(tail) and "KEEP" not in kinds(tail) else words[:end]
    return words


def _is_spoken_of(clause: Sequence[Token]) -> bool:
    """After a trade, "the Teak will do" is a remark on a ware, and not one more in the list."""
    first = next((at for at, one in enumerate(clause) if one.kind in WARES | {"KIND"}), None)
    if first is None or kinds(clause[:first]) & (VERBS | {"NUM"}) or "GOES" in kinds(clause):
        return False
    if any(one.said in ("a", "an") for one in clause[:first]):
        return False
    told = {one.said for one in clause[first:]} | ({"than"} & {x.said for x in clause})
    predicates = word_set(__package__, "errands", "predicates")
    return bool(told & predicates or (kinds(clause[first:]) >= {OTHER} and kinds(clause) & WARES))


def _is_not_wanted(clause: Sequence[Token]) -> bool:
    """Without a plain verb, "he's got Chainmail" and "I'd like to lose the Hide" buy nothing."""
    lead = clause[: next(at for at, one in enumerate(clause) if one.kind in WARES)]
    verbs = [at for at, one in enumerate(lead) if one.kind in VERBS]
    if not verbs:
        having = word_set(__package__, "errands", "having")
        return not (kinds(clause) & (VERBS | {"GOES"}) or having.isdisjoint(x.said for x in lead))
    verb, between = lead[verbs[-1]], lead[verbs[-1] + 1 :]
    acts = any(x.kind == OTHER and x.before == "to" for x in between[:3])
    owned = any(x.said == "my" for x in between[-1:]) and "SWAP" not in kinds(lead)
    return verb.kind == "BUY" and bool(verb.value) and (acts or owned)


def _shares_a_verb(clause: Sequence[Token], earlier: Sequence[Token], sentence: set[str]) -> bool:
    """Whether a clause can share the verb before it: "a sturdy Teak" can, "lose the Hide" can't."""
    first = next(at for at, one in enumerate(clause) if one.kind in WARES)
    for one, after in pairwise(clause[: first + 1]):
        if one.kind == OTHER and after.said in ("the", "my", "his", "her"):
            return False
    if sells(clause, earlier) and {one.said for one in clause[:first]} & _TOWARD:
        return False
    return "SELL" in sentence or not any(one.said == "out" for one in clause)


def sells(clause: Sequence[Token], earlier: Sequence[Token]) -> bool:
    verbs = (x.kind for x in reversed([*earlier[-12:], *clause]) if x.kind in VERBS)
    return next(verbs, "") in ("SELL", "USE", "KEEP") or "GOES" in kinds(clause)
