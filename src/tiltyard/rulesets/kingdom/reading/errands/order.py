"""Errands as a day's order. What the knight owns is known only later, from the sheet."""

import re
from collections.abc import Iterator, Sequence

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.tokens import kinds
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, DayOrder, Trade
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, ordered
from tiltyard.rulesets.kingdom.reading.errands.goods import EVERY, wanted_in
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, Wanted

_MINUS = re.compile(r"(?<!\S)-\Z")


def as_an_order(text: str, errands: Sequence[Errand], selection: Selection) -> DayOrder:
    def wanted(*verbs: str) -> tuple[Wanted, ...]:
        return tuple(good.wanted for _, good in ordered(errands, *verbs))

    actions = [one.action for one in errands if one.action and not one.is_denied]
    actions += [one.action for one in errands if one.action == NO_ACTION]
    trades = (
        Trade("buy" if errand.verb == "BUY" else "sell", ware)
        for errand, good in ordered(errands, "BUY", "SELL")
        for ware in good.wanted.wares()
    )
    readied = ordered(errands, "USE", "WEAR", "DOFF")
    firsts = tuple(one for one in wanted("USE", "WEAR") if one.kind == "lance")
    wear = {y.wanted.names[0]: x.verb != "DOFF" for x, y in readied if y.wanted.kind == "artifact"}
    return DayOrder(
        {},
        actions[0] if actions else None,
        tuple(trades),
        tuple(ware.lance for one in firsts for ware in one.wares()),
        tuple(wear.items()),
        sales=wanted("SELL"),
        kept=(*wanted("KEEP"), *_unsold(errands)),
        unwanted=_unwanted(errands, selection, wanted("SELL"), wanted("KEEP")),
        handled=tuple(_handled(text, errands)),
        firsts=firsts,
    )


def _unsold(errands: Sequence[Errand]) -> Iterator[Wanted]:
    """What "don't sell the oak" and "but not the oak" name."""
    sells = bool(ordered(errands, "SELL"))
    for one in (one for one in errands if one.is_denied):
        contrasts = sells and one.phrases[0].tokens[0].said == "not"
        if one.verb == "SELL" or (not one.verb and (contrasts or "BUT" in one.phrases[0].links)):
            yield from (good.wanted for good in one.goods)


def _unwanted(
    errands: Sequence[Errand], selection: Selection, sold: Sequence[Wanted], kept: Sequence[Wanted]
) -> tuple[Wanted, ...]:
    """What "I'm done with the horse" or "my oak is useless" names. It may be meant for sale."""
    found: list[Wanted] = []
    for denial in (one for one in errands if one.is_denied and one.verb in ("", "USE", "BUY")):
        contrasts = denial.phrases[0].tokens[0].said == "not"  # "a Spruce, not Teak"
        goods = (one for one in denial.goods if one.is_definite or not contrasts)
        found += [one.wanted for one in goods if one.wanted.tip == ANY_TIP]
    for words, _ in selection.left:
        remarks = {one.value for one in words if one.kind == "REMARK"}
        if not remarks & {"keeps", "declines"} and (remarks or "NOT" in kinds(words)):
            found += [one for one in wanted_in(words) if one.names or one.kind != "lance"]
    if any(one.count == EVERY for one in sold):
        return ()
    return tuple(one for one in found if not any(map(one.may_be, (*sold, *kept))))


def _handled(text: str, errands: Sequence[Errand]) -> Iterator[Wanted]:
    """What "picks up the Teak" and "-1 Teak" name: no purchase, for one who owns it."""
    for errand, good in ordered(errands, "BUY"):
        verb, start = errand.phrases[0].tokens[0], good.phrases[0].tokens[0].start
        may_be_owned = good.is_definite or good.wanted.kind != "lance"
        may_be_owned |= bool(_MINUS.search(text[:start][-2:]))
        if may_be_owned and (verb.value or verb.kind not in ("BUY", "SWAP")):
            yield good.wanted._replace(tip=ANY_TIP)
