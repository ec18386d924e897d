"""A whole order: its plan for the joust, and its errands."""

from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import dropwhile, pairwise
from math import inf

from tiltyard.engine.reading.remarks import check_is_final, without_idle_numbers, without_remarks
from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    slips,
    split,
    word_set,
)
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, DayOrder, Trade
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.plan import BEST
from tiltyard.rulesets.kingdom.reading import vocabulary
from tiltyard.rulesets.kingdom.reading.asides import with_sides
from tiltyard.rulesets.kingdom.reading.chat import beside_a_plan, beside_errands
from tiltyard.rulesets.kingdom.reading.doubts import (
    check_hints,
    check_is_current,
    check_is_own,
    check_no_circumstance,
    declines_action,
)
from tiltyard.rulesets.kingdom.reading.errand_checks import check_errands
from tiltyard.rulesets.kingdom.reading.errands import Errands
from tiltyard.rulesets.kingdom.reading.exchanges import with_exchanges
from tiltyard.rulesets.kingdom.reading.joust_words import with_evens, with_headings, with_inclusives
from tiltyard.rulesets.kingdom.reading.mentions import (
    handled,
    unwanted,
    with_pronouns,
    without_props,
)
from tiltyard.rulesets.kingdom.reading.people import check_no_names, without_best_wishes
from tiltyard.rulesets.kingdom.reading.planning import read_plan
from tiltyard.rulesets.kingdom.reading.rest_day import read_errands
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, WARES
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, SOME_TIP, Wanted
from tiltyard.text import closest, listing, quote


def read_day(house: House, text: str, own: str, rival: str, field: Iterable[str]) -> DayOrder:
    """`field` has the names of the other knights."""
    riding = vocabulary.for_jousts(house).with_people({own, rival, *field} - {""}).tokens(text)
    riding = without_best_wishes(riding)
    doing = with_pronouns(without_props(vocabulary.for_errands(house).tokens(text)))
    try:
        doing = with_exchanges(doing)
        if own:
            check_is_own(riding, doing, own, rival)
        check_is_current(riding, doing, own)
        check_no_circumstance(riding)
        check_no_names(text, riding, {"STANCE"})
        check_no_names(text, doing, ANCHORS)
        order = _read_past_chat(partial(_read, house, text, own, rival), riding, doing)
        if not order.is_for_a_match:
            check_hints(doing, order)
            bought = [ware for verb, ware in order.trades if verb == "buy"]
            doubtful = (one for one in handled(text, doing) if any(map(one.fits, bought)))
            order = replace(order, handled=tuple(doubtful))
        if not (order.plan or order.action) and declines_action(doing):
            order = replace(order, action=NO_ACTION)
        check_errands(riding, doing, order)
    except Unplaced as error:
        known = [x for xs in _parted(riding, doing) for x in xs]
        known = [x for x in known if not error.start <= x.start < error.end]
        shown = {"STANCE", "WOOD", "ITEM", "STAT", "MAIDEN", "TIP"}
        named = [x for x in sorted(known, key=lambda x: x.start) if x.kind in shown]
        raise error.refusal(text, (str(one.value) for one in named)) from None
    if order == DayOrder() and not order.sales:
        raise _no_order(house, text)
    return order


def _read_past_chat(
    read: Callable[[list[Token], list[Token], Set[int]], DayOrder],
    riding: list[Token],
    doing: list[Token],
) -> DayOrder:
    """The order with every word in place or, failing that, a whole order without the chat."""
    try:
        return read(riding, doing, set())
    except (Refused, Unplaced):
        plan, errands = _parted(riding, doing)
        tokens, anchors = (plan, {"STANCE"}) if plan else (errands, ANCHORS)
        check_is_final(tokens, anchors)
        chat = (beside_a_plan if plan else beside_errands)(without_idle_numbers(tokens, anchors))
        end = _first_fix(tokens, anchors)
        with suppress(Refused, Unplaced):
            if left_out := {at for x in chat if x.start < end for at in range(x.start, x.end)}:
                order = read(riding, doing, left_out)
                if order.plan if plan else not order.is_for_a_match:
                    return order
        raise


def _first_fix(tokens: Sequence[Token], anchors: Set[str]) -> float:
    """Where the first correction begins. From there on, nothing can be taken for chat."""
    ordered = dropwhile(lambda one: one.kind not in anchors, tokens)
    return next((one.start for one in ordered if one.kind == "FIX"), inf)


def _read(
    house: House,
    text: str,
    own: str,
    rival: str,
    riding: list[Token],
    doing: list[Token],
    chat: Set[int],
) -> DayOrder:
    """`chat` has the places in the text that are left out."""
    message = riding
    riding, beside = _parted(riding, doing)
    plan, errands, said = None, Errands(), riding
    riding = [one for one in riding if one.start not in chat]
    named = [one for one in riding if one.kind == "STANCE"]
    sentences = split(riding, SENTENCE_ENDS | {"SO", "BUT", "BECAUSE"})
    if named:
        riding = without_remarks(with_headings(with_evens(with_inclusives(riding))), {"STANCE"})
    if "STANCE" in kinds(riding):
        lost = any(x.before == ":" and x not in riding for x in named[1:])  # under a remark
        kept = [{x in riding for x in one if x.kind == "STANCE"} for one in sentences]
        lost |= {True, False} in kept  # or beside one that is ridden
        sided = with_sides(riding, own, rival, message)
        plan = read_plan(sided, said, house.bouts, whole=bool(chat) or lost)
    spurned = unwanted(beside if plan else doing)
    if doing := beside if plan else [one for one in doing if one.start not in chat]:
        doing = without_remarks(doing, ANCHORS)
        errands = read_errands(text, doing, "" if plan else "BUY")
    fields = plan.fields(house.bouts) if plan else {}
    return _order(fields, errands, spurned, slips(text, [*riding, *doing]))


def _parted(riding: list[Token], doing: list[Token]) -> tuple[list[Token], list[Token]]:
    """The same text's tokens as a plan and as errands, with each clause left to one of them."""
    weapons = _weapons(doing)
    riding = [
        x._replace(kind="OTHER") if _is_held(riding[max(at - 3, 0) : at + 2], x, weapons) else x
        for at, x in enumerate(riding)
    ]
    stances = [x for x in riding if x.kind == "STANCE" and x.start not in weapons]
    stances += [x for x, after in pairwise(riding) if x.kind == "STANCE" and after.said == "stance"]
    prose = {x for x, y in pairwise(riding) if y.kind == "OTHER"}  # as in "best stat there is"
    stances = [x for x in stances if x.value != BEST or (x.before in ":," and x not in prose)]
    firm = [x for x in doing if x.kind in ("WOOD", "WHICH", "STAT", "TIP", "NOTIP")]
    firm += [x for x in doing if x.kind in DEEDS | {"BUY", "SELL"} and not x.value]
    firm += [x for x in doing if x.kind == "ITEM" and kinds(doing) & {"SWAP", "GOES"}]
    if not stances and (firm or "STANCE" not in kinds(riding)):
        return [], doing
    spans = _errand_spans(doing, {one.start for one in stances})
    inside = {one.start for span in spans for one in span}
    marks = CLAUSE_ENDS | {"REMARK", "BECAUSE"}
    riding = [x for x in riding if x.start not in inside or x.kind in marks - {"COLON", "REMARK"}]
    riding = [x._replace(kind="OTHER") if x.kind in WARES else x for x in riding]
    return riding, [one for span in spans for one in span]


def _weapons(doing: Sequence[Token]) -> set[int]:
    """Where "lance" may be the weapon: all but where it is by itself, beside gear to ready."""
    found = {one.start for one in doing if one.kind in ("LANCE", "USE")}
    if kinds(doing) & {"BUY", "SELL", "SWAP", "KEEP"} or not kinds(doing) & WARES:
        return found
    for sentence in split(doing, SENTENCE_ENDS):
        if not kinds(sentence) & (WARES | {"TIP", "NOTIP", "USE"}):
            found -= {one.start for one in sentence if one.said == "lance"}
    return found


def _is_held(around: Sequence[Token], token: Token, weapons: set[int]) -> bool:
    """As in "raises his battered lance"."""
    if token.kind != "STANCE" or token.start not in weapons or around[-1].said == "stance":
        return False
    if token.before in ("spare", "new", "extra") and not token.capital:
        return True
    earlier = split(around[: around.index(token) + 1], CLAUSE_ENDS | {"THEN"})[-1][:-1]
    said = {one.said for one in earlier}
    if len(earlier) == 2 and earlier[0].before in (",", "then") and earlier[0].said in ("a", "my"):
        return False  # one of a list: "Lion, then a sneaky Lance"
    described = "OTHER" in kinds(earlier[-2:] if token.before == "a" else earlier[-1:])
    if described:
        return bool(said & {"his", "her", "my", "a"})
    return bool(said & {"have", "has", "got"}) and not token.capital


def _errand_spans(doing: Sequence[Token], stances: set[int]) -> list[list[Token]]:
    """On a joust day: the clauses that ready gear, or that belong to a rest day."""
    spans = []
    for sentence in split(doing, SENTENCE_ENDS):
        going = False
        for clause in split(sentence, {"COMMA", "AND", "BUT", "SO", "THEN", "OPEN", "DASH"}):
            found = kinds(clause)
            verb = found & {"USE", "WEAR", "DOFF", "BUY", "SELL", "ORD"} or going
            heading = [x.said for x in clause[:2]] == ["lances", ":"]
            gear = found & WARES and (verb or heading) and "REMARK" not in found
            acts = found >= {"TRAIN", "STAT"} or found >= {"SELL", "KIND"}
            deeds = [
                x for x in clause if (x.before, x.said) != ("and", "pray")
            ]  # a manner of speech
            acts |= (
                any(x.kind in DEEDS and not (x.value or x.meant) for x in deeds)
                and "OTHER" not in found
            )
            going = bool(gear or acts or _trades(clause))
            if going and any(one.start in stances for one in clause):
                words = "put a semicolon between the stances and the rest"
                raise Refused(f"can't place {quote(' '.join(x.said for x in clause))}: {words}")
            spans += [clause] * going
    return spans


def _trades(clause: Sequence[Token]) -> bool:
    """As "buy a hat" and "get a new horse" do, but not "I'll buy you a drink"."""
    words = [one for one in clause if one.kind not in ("FILLER", "ALSO")]
    if not words or words[0].kind not in ("BUY", "SELL") or "REMARK" in kinds(clause):
        return False
    said = {one.said for one in clause}
    if words[0].value:
        return words[0].value == "maybe" and "KIND" in kinds(words) and bool(said & {"a", "new"})
    return said.isdisjoint(word_set(__package__, "errands", "no_trade"))


def _order(
    plan: dict[str, str], errands: Errands, spurned: list[Wanted], notes: tuple[str, ...]
) -> DayOrder:
    trades, lances, wear = [], [], {}
    for entry in errands.entries:
        verb, wanted = entry.verb, entry.wanted
        if verb == "BUY" and (len(wanted.names) != 1 or not wanted.count):
            why = "say how many" if len(wanted.names) == 1 else f"say which {wanted.kind}"
            raise Unplaced.of(entry.words, f"{why}, as the market names it")
        if verb == "BUY" and wanted.tip == SOME_TIP:
            raise Unplaced.of(entry.words, "name the tip")
        if verb == "BUY" and wanted.kind != "lance" and wanted.count > 1:
            raise Unplaced.of(entry.words, "a knight has use for only one")
        if verb in ("BUY", "SELL"):
            trades += [Trade("buy" if verb == "BUY" else "sell", ware) for ware in wanted.wares()]
        elif verb in ("USE", "WEAR") and wanted.kind == "lance" and wanted[1:3] != ((), ANY_TIP):
            lances.append(wanted)
        elif verb in ("USE", "WEAR", "DOFF") and wanted.kind == "artifact":
            wear[wanted.names[0]] = verb != "DOFF"
        elif verb != "KEEP" and (verb != "REPLACED" or wanted.kind == "lance"):
            raise Unplaced.of(entry.words, "say whether to buy or to sell")
    return DayOrder(
        plan,
        errands.action,
        tuple(trades),
        tuple(ware.lance for one in lances for ware in one.wares()),
        tuple(wear.items()),
        slips=notes,
        sales=tuple(one.wanted for one in errands.entries if one.verb == "SELL"),
        kept=tuple(one.wanted for one in errands.entries if one.verb == "KEEP"),
        unwanted=tuple(x for x in spurned if x[:2] not in [y.wanted[:2] for y in errands.entries]),
        firsts=tuple(lances),
    )


def _no_order(house: House, text: str) -> Refused:
    near = closest(text, house.stances) if len(text.split()) == 1 else None
    stances = listing(house.stances, "or")
    fix = f"give stances ({stances}) or, on a rest day, an action such as train Eye"
    return Refused(f"can't read {quote(text)}; {f'did you mean {near}?' if near else fix}")
