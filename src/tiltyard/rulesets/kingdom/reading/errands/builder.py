"""What each rule of errands.lark means: a row of errands."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from tiltyard.engine.reading.phrases import END, LINE, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import OTHER, Token, kinds
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, Action, Deed
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS
from tiltyard.rulesets.kingdom.reading.errands import lists
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, Errands
from tiltyard.rulesets.kingdom.reading.errands.goods import EVERY, Goods, described, is_a_number
from tiltyard.rulesets.kingdom.reading.errands.lists import Share, Shared, listed
from tiltyard.rulesets.kingdom.reading.errands.pronouns import Pronouns
from tiltyard.rulesets.kingdom.wanted import Wanted
from tiltyard.text import listing

Span = Sequence[Phrase]
_DEEDS: dict[str, Deed] = {"STAT": "train", "COURT": "court", "MAIDEN": "court"}
_DEEDS |= {"SERVICES": "attend services", "CHURCH": "attend services"}
_DEEDS |= {"SHARE": "share time", "CROWD": "share time"}
_VERBS = {"BOUGHT": "BUY", "SOLD": "SELL", "KEPT": "KEEP"}
_VERBS |= dict.fromkeys(("TRAIN", "ACTION", "IDLES"), "ACT")
_A_LANCE = Wanted("lance", ())


class Builder:
    def __init__(self, message: Sequence[Token]) -> None:
        self.pronouns = Pronouns(message)

    def start(self, _: Span, *items: Errands) -> Iterator[Errands]:
        yield tuple(chain(*items))

    def action(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        words = [word for one in span for word in one.tokens]
        deeds = {_DEEDS[one.kind] for one in words if one.kind in _DEEDS}
        implied = kinds(words) <= {"STAT", "CHURCH", "CROWD"}
        spoken_of = implied and span[0].follows("a", "an", "my", "your", "to")
        parted = any(one.links & {"AND", "THEN", "BUT", "STOP"} for one in span[1:])
        if len(deeds) == 1 and not (spoken_of or parted):
            action = Action(deeds.pop(), next(_targets(words), None))
            yield (Errand("ACT", tuple(span), action=action, is_implied=implied),)

    def train_it(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        stats = {one.value for one in self.pronouns.just_said(span[-1]) if one.kind == "STAT"}
        if span[-1].tokens[0].kind != "IT" or len(stats) != 1:
            raise unplaced(span[:1], f"say which of {listing(JOUSTING_STATS, 'or')} to train")
        yield (Errand("ACT", tuple(span), action=Action("train", stats.pop())),)

    def trade(self, span: Span, *said: Any) -> Iterator[Errands]:
        verb, goods = _verb([x for x in said if isinstance(x, Phrase)]), listed(said)
        later = [*dict.fromkeys(one.phrases[0] for one in goods)][1:]
        after_verb = span[1] if span[0].kind == "VERB" else None
        is_a_heading = bool(after_verb and after_verb.links - {"AND"})
        ends = any(x.links & {"BUT", "SO", "OR", "ARROW"} for x in later)
        ends |= not is_a_heading and any(one.gap >= STOP for one in later)
        if after_verb and after_verb.gap < LINE:
            ends |= bool(after_verb.links & {"AND", "STOP", "SEMI", "COMMA"})
        if verb and not after_verb:
            ends |= any("AND" not in one.links for one in later[-1:])  # "Teak, Spruce (sell)"
        if not ends:
            yield (Errand(verb or "BUY", tuple(span), goods, is_implied=not verb),)

    def trade_some(self, span: Span, verb: Phrase, *said: Phrase) -> Iterator[Errands]:
        if "TIP" not in kinds(self.pronouns.just_said(said[0])):
            for goods in self.more(said):
                yield from self.trade(span, verb, goods)

    def trade_but(self, span: Span, verb: Phrase, whole: Goods, *said: Any) -> Iterator[Errands]:
        if verb.tokens[0].kind == "SELL" and whole[0].wanted.count == EVERY:
            yield Errand("SELL", tuple(span), whole), Errand("KEEP", tuple(span), listed(said))

    def amendment(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        yield from ((Errand("AMEND", tuple(span), (x,)),) for x in described(_A_LANCE, span))

    def exchange(self, span: Span, *said: Any) -> Iterator[Errands]:
        at = next(at for at, x in enumerate(said) if isinstance(x, Phrase) and x.kind == "FOR")
        sold, bought = listed(said[:at]), listed(said[at:])
        kind, several = bought[0].wanted.kind, bool(sold[1:]) or sold[0].wanted.count != 1
        each = any(word.said in ("each", "every") for word in sold[0].phrases[0].tokens)
        if several and kind == "lance" and (each or not bought[0].is_counted):
            raise unplaced(span, "say how many")
        if span[0].kind == "SWAP" or sold[0].wanted.kind == kind:
            yield Errand("SELL", tuple(span), sold), Errand("BUY", tuple(span), bought)

    def denial(self, span: Span, *said: Any) -> Iterator[Errands]:
        verb = _verb([one for one in span if one.kind in ("VERB", "SWAP", *_VERBS)])
        denied = Errand(verb, (), action=NO_ACTION if verb == "ACT" else None)
        for one in (one for one in said if isinstance(one, tuple)):
            denied = one[0] if isinstance(one[0], Errand) else denied._replace(goods=one)
        if said[-1] is span[-1] and span[-1].kind == "TIP":
            denied = denied._replace(goods=tuple(described(_A_LANCE, span[-1:])))
        # With no mark before it, the "no" of "Courier no Ironheart" may be a correction.
        runs_on = span[0].tokens[0].said in ("no", "without") and not span[0].links
        runs_on &= span[0].gap < END and (not verb or denied.action not in (None, NO_ACTION))
        if not (runs_on or any(one.links for one in span[1:] if one.kind != "NOTHING")):
            yield (denied._replace(phrases=tuple(span), is_denied=True, is_implied=False),)

    def shared(self, span: Span, *_: Phrase) -> Iterator[Shared]:
        yield Shared(tuple(span))

    def share(self, span: Span, *_: Phrase) -> Iterator[Share]:
        share = Share(*sorted(span, key=lambda one: one.kind))
        if share.size is span[0] or share.size.follows("on", "for"):
            yield share

    def good(self, span: Span, *_: Phrase) -> Iterator[Goods]:
        at = next(at for at, one in enumerate(span) if one.kind == "WARE")
        if _leads_to_a_ware(span[: at + 1]) and _describes_it(span[0], span[at + 1 :]):
            for ware in self.pronouns.wares(span[at]):
                yield from ((one,) for one in described(ware, span))

    def shared_out(self, span: Span, *said: Phrase | Share) -> Iterator[Goods]:
        shares = [one for one in said if isinstance(one, Share)]
        for (whole,) in self.good([one for one in said if isinstance(one, Phrase)]):
            if goods := lists.shared_out(whole._replace(phrases=tuple(span)), shares):
                yield goods

    def more(self, span: Span, *_: Phrase) -> Iterator[Goods]:
        """With no ware, it is of the one that was just named. "One iron tip" is no lance."""
        count, *tips = span
        is_new = [one.kind for one in count.tokens] == ["NUM"] and not count.follows("the")
        is_new &= "COLON" not in count.links and OTHER not in kinds(count.lead)
        if is_new and not any(x.tokens[-1].said == "tip" and not x.lead for x in tips):
            for ware in self.pronouns.just_named(count):
                yield from ((one,) for one in described(ware, span))


def _verb(verbs: Span) -> str:
    kind = verbs[0].tokens[0].kind if verbs else ""
    return _VERBS.get(kind, kind)


def _targets(words: Sequence[Token]) -> Iterator[str]:
    for one in words:
        titled = one.kind == "MAIDEN" and one.before == "lady" and not one.value.startswith("Lady")
        if one.kind in ("STAT", "MAIDEN"):
            yield f"Lady {one.value}" if titled else one.value


def _leads_to_a_ware(row: Span) -> bool:
    """As "2 iron-tipped" does, but not "with iron" or "two,"."""
    with_a_tip = any(one.kind == "TIP" and one.follows("with") for one in row)
    return not (with_a_tip or any(one.links - {"COLON", "DASH"} for one in row[1:]))


def _describes_it(first: Phrase, details: Span) -> bool:
    """Of what follows a ware. In "a Teak and a Spruce, one with iron", it is of either."""
    for one in details:
        adds = "AND" in one.links and "COUNT" in (one.kind, first.kind)
        if adds or one.gap > STOP or one.links & {"BUT", "THEN", "SO", "OR"}:
            return False
    return not any(is_a_number(x) and x.links and y.follows("with") for x, y in pairwise(details))
