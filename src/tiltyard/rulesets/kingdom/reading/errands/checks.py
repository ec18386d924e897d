"""What makes a reading of errands unsound, though the grammar allows it."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from tiltyard.engine.reading.phrases import PARAGRAPH, STOP
from tiltyard.engine.reading.readings import unplaced
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, denies, ordered
from tiltyard.rulesets.kingdom.reading.errands.goods import EVERY
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, SOME_TIP, Wanted
from tiltyard.text import listing

BUY_OR_SELL = "say whether to buy or to sell"
_ONLY_ONE = ("steed", "armour")


def check_row(errands: Sequence[Errand]) -> None:
    """A ware with no verb is a purchase only where it can't be one more of a list."""
    for at, errand in enumerate(errands):
        if errand.verb != "BUY" or errand.is_denied:
            continue
        first = errand.goods[0]
        goes_on = at and _may_go_on(errands[at - 1], errand)
        if errand.is_implied and (first.is_definite or not first.is_named or goes_on):
            raise errand.unplaced(BUY_OR_SELL)
        for last, good in pairwise(errand.goods):  # "a Teak and a Spruce with iron tips"
            end = good.phrases[-1]
            tips = end.kind == "TIP" and end.tokens[-1].said.endswith("s")
            if tips and last.is_open and good.wanted.count == 1 and last.phrases != good.phrases:
                raise unplaced([end], "which lances is that for? Say it after each")


def _may_go_on(last: Errand, errand: Errand) -> bool:
    """Whether the list of `last` takes it in. If a count begins it, it may be read both ways."""
    gap, good = errand.phrases[0].gap, errand.goods[0]
    if last.is_denied or last.verb in ("ACT", "BUY"):
        return False
    if last.goods[-1].wanted.kind == good.wanted.kind != "lance":
        return False  # nobody has two to sell
    if last.phrases[0].kind == "VERB" and last.phrases[1].links and gap != STOP:
        return gap < PARAGRAPH or not good.is_counted  # under a heading
    return gap < STOP and not good.is_counted


def check_order(errands: Sequence[Errand]) -> None:
    done = [one for one in errands if not one.is_denied]
    if others := [*{one.action: one for one in done if one.action}.values()][1:]:
        raise others[0].unplaced("a rest day has one action; keep one")
    if choices := [one for one in done if "OR" in one.phrases[0].links]:
        raise choices[0].unplaced("choose one")
    for errand, good in ordered(done):
        if why := _fault(errand.verb, good.wanted):
            raise unplaced(good.phrases, why)
    for (first, a), (second, b) in combinations(ordered(done, "BUY", "SELL"), 2):
        is_plain = a.wanted.names and b.wanted.names and second.phrases[0].links == {"SEMI"}
        sells_two = first.verb == second.verb == "SELL" and a.wanted.kind == b.wanted.kind
        if sells_two and a.wanted.kind in _ONLY_ONE and not is_plain:
            raise second.unplaced("a knight has only one to sell")
        is_the_same = a.wanted.names and a.wanted[:2] == b.wanted[:2]
        if first.verb != second.verb and is_the_same and not (a.is_named and b.is_named):
            raise second.unplaced("name the ware")
    if any(good.wanted.count == EVERY for _, good in ordered(done, "SELL")):
        for errand, good in ordered(done, "KEEP"):
            if good.is_open and not good.wanted.names and good.wanted.count != EVERY:
                raise errand.unplaced("say which lance to keep")
    kept = (one._replace(verb="SELL") for one in done if one.verb == "KEEP")
    for denial in (*kept, *(one for one in errands if one.is_denied)):
        if any(denies(denial, one) for one in done):
            raise denial.unplaced("the order does that too")


def _fault(verb: str, wanted: Wanted) -> str:
    if verb == "AMEND":
        return "of which ware?"
    if verb == "BUY":
        if wanted.names[1:]:
            return f"say which: {listing(wanted.names, 'or')}"
        if not wanted.names:
            return f"say which {wanted.kind or 'ware'}, as the market names it"
        if wanted.tip == SOME_TIP:
            return "name the tip"
        if wanted.count != 1 and (not wanted.count or wanted.kind != "lance"):
            return "a knight has use for only one" if wanted.count else "say how many"
    if verb in ("USE", "WEAR", "DOFF") and not (wanted.kind == "artifact" and wanted.names):
        is_a_lance = wanted.kind == "lance" and bool(wanted.names or wanted.tip != ANY_TIP)
        return "" if is_a_lance and verb != "DOFF" else BUY_OR_SELL
    return ""
