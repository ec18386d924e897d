"""A rest day's words count only in an order's frame: the knight, a verb, and what it is done to.

The same words fill a story: "the monks pray", "fit for a champion", "his share of the winnings".
"""

from collections.abc import Sequence, Set
from itertools import pairwise

from tiltyard.engine.reading.parts import (
    DETERMINERS,
    HELPING,
    PREPOSITIONS,
    WHO,
    doer,
    is_a_noun,
    is_anothers,
)
from tiltyard.engine.reading.words import OTHER, Token, Unplaced, kinds, split, word_set
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, GOODS, VERBS, WARES

_DOING = DEEDS | {"BUY", "SELL", "SWAP", "VISIT"}
_THINGS = WARES | {"KIND"}
_PLACES = {"CROWD": "SHARE", "CHURCH": "SERVICES"}
_ACTIONS = DEEDS | _PLACES.keys()


def _words(key: str) -> frozenset[str]:
    return word_set(__package__, "errands", key)


def check_frame(clause: Sequence[Token], earlier: Sequence[Token]) -> None:
    found = kinds(clause)
    at = next((at for at, one in enumerate(clause) if one.kind in _DOING), None)
    if at is not None and found & ANCHORS:
        if _is_anothers(clause[:at], clause[at:]):
            raise Unplaced.of(clause, WHO)
        if _is_only_told(clause[:at], clause[at:]):
            raise Unplaced.of(clause, "if that is today's order, say just what to do")
    for at, one in enumerate(clause):
        beside = kinds(clause[max(at - 1, 0) : at + 2]) if found & WARES else found
        if one.kind in _THINGS and not _is_traded(clause, at, earlier):
            raise Unplaced.of(clause, "say whether to buy or to sell")
        if one.kind == "TIP" and "TIPWORD" not in found and OTHER in beside:
            raise Unplaced.of(clause, f'if that is a tip, write "{one.said} tip"')
        if one.kind == "STAT" and "TRAIN" in found and one.before in ("a", "an"):
            raise Unplaced.of(clause, 'to train it, write "train" before it')
        late = one.kind == "NUM" and kinds(clause[:at]) & GOODS and not kinds(clause[at:]) & GOODS
        if late and (one.before in ("at", "the") or any(map(is_a_noun, clause[at + 1 : at + 2]))):
            raise Unplaced.of(clause, "how many of what?")


def _is_anothers(lead: Sequence[Token], rest: Sequence[Token]) -> bool:
    """A squire may trade for the knight, and who says "sell me a lance" is buying."""
    verb = rest[0]
    if verb.kind == "SELL" and kinds(rest) & GOODS and rest[1].said in ("me", "us", "him"):
        return True
    if any(one.said in _words("servants") for one in doer(lead)[-1:]):
        return verb.kind in DEEDS or verb.said in _words("wishing")
    return is_anothers(lead, rest) or "OTHERS" in kinds(doer(lead)[-2:])


def _is_only_told(lead: Sequence[Token], rest: Sequence[Token]) -> bool:
    """As in "he almost buys it", "after praying" and "training got me nowhere"."""
    verb, said = rest[0], [one.said for one in lead]
    if _words("hedges") & {*said[-3:], " ".join(said[-2:])} or said[-3::2] == ["too", "to"]:
        return True
    if not verb.said.partition(" ")[0].endswith("ing") or kinds(lead) & {"NOT", "INSTEAD"}:
        serves = any((x.kind, x.before) == ("TRAIN", "to") for x in rest)  # "a Courier to improve"
        return serves and "BUY" in kinds(rest) and bool(kinds(rest) & GOODS)
    last = max((at for at, one in enumerate(rest) if one.kind in ANCHORS | {"TIPWORD"}), default=0)
    tail = [one for one in rest[last + 1 :] if not one.said.endswith("ly")]
    judged = (
        OTHER in kinds(tail) and len(tail) > 1 and (is_a_noun(tail[0]) or tail[0].said in HELPING)
    )
    done = {"i", "is", "am", "be"} & {*said} or any(x.capital for x in lead if x.kind == OTHER)
    past = verb.before in ("after", "from", "of", "about", "against") and said != ["from"]
    return past or (judged and not done and verb.kind != "VISIT" and verb.said != "sharing")


def _is_traded(clause: Sequence[Token], at: int, earlier: Sequence[Token]) -> bool:
    """Whether a ware is the object of a verb, or one more in a list."""
    ware, lead, tail = clause[at], clause[:at], clause[at + 1 :]
    verb = next((x for x in reversed(lead) if x.kind in VERBS), None)
    between = lead[lead.index(verb) + 1 :] if verb else lead
    if kinds(lead) & {"NOT", "NO", "INSTEAD"} or (verb and verb.kind == "KEEP"):
        return True
    if any(x.said in _words("people") for x in tail[:1]):
        return False
    loose = not verb or (verb.kind == "BUY" and verb.value)
    story = verb and verb.said.split()[0][-1] == "s" and not (ware.capital or "KIND" in kinds(tail))
    word = (story and ware.said in _words("everyday")) or ware.said[-1] == "s"
    if loose and ware.kind == "ITEM" and (word or any(map(is_a_noun, tail[:1]))):
        return False  # "he sends for a courier", "take a giant step"
    if not _leads_to(ware, between, verb):
        return False
    if verb and verb.said in _words("moving") and OTHER in kinds(tail):
        return PREPOSITIONS.isdisjoint(x.said for x in tail[:1]) or tail[0].said == "for"
    if verb:
        return not (verb.kind == "BUY" and verb.value and ware.before in ("my", "his", "her"))
    if kinds(tail) & (VERBS | {"GOES"}):  # as in "the oak can go"
        return not kinds(tail) & WARES or _is_counted(lead) or not lead
    said = {one.said for one in clause}
    if said & _words("predicates") and kinds(earlier[-12:]) & VERBS and not _is_counted(lead):
        return False
    if ware.kind == "ITEM" and ware.value.kind == "artifact" and " " not in ware.said:
        return False  # a part of its name, as "Hunter" is
    if kinds(earlier[-8:]) & (VERBS | {"GOES"}):
        return _is_counted(lead) or OTHER not in kinds(tail)
    return OTHER not in kinds(clause) and (_is_counted(clause) or not said & _words("pointing"))


def _is_counted(words: Sequence[Token]) -> bool:
    return any(one.kind == "NUM" or one.said in ("a", "an") for one in words)


def _leads_to(ware: Token, between: Sequence[Token], verb: Token | None) -> bool:
    """Only words that count or describe a ware stand between it and its verb."""
    *others, (*own, _) = split([*between, ware], GOODS | {"TIPWORD"})
    first = bool(verb) and not others
    opens = [at for at, x in enumerate(own) if x.kind == "NUM" or x.said in DETERMINERS]
    if first and kinds(own[-1:]) == {"NUM"}:
        return "to" not in (x.said for x in own[-2:])
    if ware.kind == "WOOD" and others and others[-1][-1].kind == "LANCE" and not opens:
        return True  # "a lance made of Teak"
    acts = [x for x in own if x.capital or x.said.endswith("s") or ware.kind == "KIND"]
    if OTHER in kinds(own[: opens[-1]] if opens else [] if first else acts):
        return False
    joins = {"of", "in"} if ware.kind != "ITEM" and (others or _is_counted(own[:-1])) else set()
    if verb and (verb.kind == "SWAP" or verb.said in ("in", "out")):
        joins = {"for", "with", "to", "from", "in"}
    elif verb and verb.kind == "SELL" and others:
        joins = {"for"}
    said = {x.said for x, after in pairwise([*own, ware]) if after.said != "me"}
    return said.isdisjoint(PREPOSITIONS - joins)


def with_deeds(clause: Sequence[Token], deeds: Set[str]) -> list[Token]:
    """A knight must go to the crowd, a church or a lady. `deeds` are those that are sure."""
    words: list[Token] = []
    for at, one in enumerate(clause):
        to_her = kinds(clause[at:]) & {"MAIDEN", "LADY"}
        if to_her and (one.kind == "VISIT" or one.said.startswith("shar")):
            one = one._replace(kind="COURT")
        elif one.kind in _PLACES and (to_her or "COURT" in kinds(words)):
            pass
        elif one.kind in _ACTIONS and not _is_done(clause, at):
            scenery = one.kind in _PLACES or one.before in DETERMINERS
            scenery &= OTHER in kinds(clause) and "VISIT" not in kinds(clause) and bool(deeds)
            if not (scenery or _PLACES.get(one.kind, one.kind) in deeds or "NOT" in kinds(words)):
                raise Unplaced.of(clause, "is that the day's action? Say just what to do")
            one = one._replace(kind=OTHER)
        words.append(one._replace(kind=_PLACES.get(one.kind, one.kind)))
    return words


def sure_deeds(clause: Sequence[Token]) -> set[str]:
    done = (x for at, x in enumerate(clause) if x.kind in _ACTIONS and _is_done(clause, at))
    denied = kinds(clause) & {"NOT", "NO"}
    return set() if denied else {_PLACES.get(x.kind, x.kind) for x in done if not x.value}


def _is_done(clause: Sequence[Token], at: int) -> bool:
    one, found = clause[at], kinds(clause)
    lead = [x.said for x in clause[:at] if x.said not in DETERMINERS][-2:]
    runs_on = any(is_a_noun(x) for x in clause[at + 1 : at + 2])
    if one.kind in _PLACES:
        goes = "VISIT" in found or not found & ({OTHER} | GOODS)
        called = one.said in _words("called") and one.before not in ("the", "to", "with", "of", ":")
        called = called and "VISIT" not in found
        return goes and not (called or runs_on or _words("passing") & {*lead[-1:], one.before})
    noun = one.before in DETERMINERS and one.said != "services"
    if " " in one.said or one.value or not (noun or one.said in _words("everyday")):
        return True
    if one.kind == "COURT" and any(x.capital for x in clause[at + 1 : at + 2]):
        return True
    attends = found & {"VISIT", "GOES", "CHURCH"} or not {"to", "do"}.isdisjoint(lead)
    partners = {"COURT": {"MAIDEN", "LADY"}, "SHARE": {"CROWD"}, "TRAIN": {"STAT"}}
    if found & partners[one.kind] if one.kind in partners else attends and not runs_on:
        return True
    if one.said == "pray":
        return not (runs_on or clause[-1].said == "you")
    return not (noun or OTHER in found)


def without_purpose(clause: list[Token]) -> list[Token]:
    """ "Two Spruce for the rack" and "a second Teak like the one I have" are just those wares."""
    first = next((at for at, one in enumerate(clause) if one.kind in GOODS), None)
    if first is None or not any(x.kind == "NUM" or x.said in ("a", "an") for x in clause[:first]):
        return clause
    again = {one for one in clause[:first] if one.kind == "ORD" and one.before == "a"}
    words = [one for one in clause if one not in again or clause[first].kind in ("TIP", "NOTIP")]
    end = max(at for at, one in enumerate(words) if one.kind in GOODS | {"TIPWORD"}) + 1
    tail = words[end:]
    idle = all(x.kind in (OTHER, "FILLER") or x.said == "one" or x.value == "owns" for x in tail)
    if tail and idle and tail[0].said in _words("purpose"):
        return words if "NUM" in kinds(tail) and "KEEP" not in kinds(tail) else words[:end]
    return words


def sells(clause: Sequence[Token], earlier: Sequence[Token]) -> bool:
    verbs = (x.kind for x in reversed([*earlier[-12:], *clause]) if x.kind in VERBS)
    return next(verbs, "") in ("SELL", "USE", "KEEP") or "GOES" in kinds(clause)
