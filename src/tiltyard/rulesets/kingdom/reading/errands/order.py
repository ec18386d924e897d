"""Errands as a day's order. What the knight owns is known only later, from the sheet."""

import re
from collections.abc import Sequence

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.tokens import kinds
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, DayOrder, Trade
from tiltyard.rulesets.kingdom.reading.errands.goods import wanted_in
from tiltyard.rulesets.kingdom.reading.errands.rules import Errand
from tiltyard.rulesets.kingdom.wanted import Wanted

_MINUS = re.compile(r"(?<!\S)-\Z")


def as_an_order(text: str, errands: Sequence[Errand], selection: Selection) -> DayOrder:
    done = [one for one in errands if not one.is_denied]
    goods = [(one.verb, one.what.wanted) for one in done if one.verb != "ACT"]
    actions = [one.what for one in done if one.verb == "ACT"]
    actions += [one.what for one in errands if one.what == NO_ACTION]
    trades = [
        Trade("buy" if verb == "BUY" else "sell", ware)
        for verb, wanted in goods
        for ware in (wanted.wares() if verb in ("BUY", "SELL") else ())
    ]
    readied = [(verb, wanted) for verb, wanted in goods if verb in ("USE", "WEAR", "DOFF")]
    firsts = [wanted for _, wanted in readied if wanted.kind == "lance"]
    wear = {x.names[0]: verb != "DOFF" for verb, x in readied if x.kind == "artifact"}
    unsold = [
        x.what.wanted
        for x in errands
        if x.is_denied
        and x.verb in ("SELL", "")
        and x.what
        and (x.verb or x.phrases[0].links & {"BUT"})
    ]
    return DayOrder(
        {},
        actions[0] if actions else None,
        tuple(trades),
        tuple(ware.lance for one in firsts for ware in one.wares()),
        tuple(wear.items()),
        sales=tuple(wanted for verb, wanted in goods if verb == "SELL"),
        kept=(*(wanted for verb, wanted in goods if verb == "KEEP"), *unsold),
        unwanted=tuple(_unwanted(errands, selection)),
        handled=tuple(
            x.what.wanted._replace(tip="?")
            for x in done
            if x.verb == "BUY" and _may_be_owned(text, x)
        ),
        firsts=tuple(firsts),
    )


def _unwanted(errands: Sequence[Errand], selection: Selection) -> list[Wanted]:
    """What "I'm done with the horse" or "my oak is useless" names. It may be meant for sale."""
    found = [
        x.what.wanted
        for x in errands
        if x.is_denied
        and x.verb in ("", "USE", "BUY")
        and x.what
        and x.what.wanted.tip == "?"
        and (x.what.is_definite or x.phrases[0].tokens[0].said != "not")
    ]
    for words, _ in selection.left:
        remarks = {one.value for one in words if one.kind == "REMARK"}
        if not remarks & {"keeps", "declines"} and (remarks or "NOT" in kinds(words)):
            found += [one for one in wanted_in(words) if one.names or one.kind != "lance"]
    named = [
        x.what.wanted
        for x in errands
        if x.verb in ("SELL", "KEEP") and x.what and x.what.wanted.count
    ]
    sweeps = any(x.verb == "SELL" and x.what and not x.what.wanted.count for x in errands)
    return [] if sweeps else [one for one in found if not any(one.may_be(x) for x in named)]


def _may_be_owned(text: str, purchase: Errand) -> bool:
    """As in "picks up the Teak" and "-1 Teak": no purchase, for one who owns it."""
    verb, good = purchase.phrases[0].tokens[0], purchase.what
    if verb.kind in ("BUY", "SWAP") and not verb.value:
        return False
    start = good.phrases[0].tokens[0].start
    return bool(good.is_definite or good.wanted.kind != "lance" or _MINUS.search(text[:start][-2:]))
