"""A whole order: its plan for the joust, and its errands."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.pictures import check_pictures
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    Token,
    Unplaced,
    kinds,
    slips,
    split,
)
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.day_order import DayOrder
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.plan import BEST
from tiltyard.rulesets.kingdom.reading import vocabulary
from tiltyard.rulesets.kingdom.reading.errands.order import as_an_order
from tiltyard.rulesets.kingdom.reading.errands.phrasing import with_prose
from tiltyard.rulesets.kingdom.reading.errands.reader import read_errands
from tiltyard.rulesets.kingdom.reading.joust.phrasing import with_turns
from tiltyard.rulesets.kingdom.reading.joust.reader import read_plan
from tiltyard.rulesets.kingdom.reading.joust.sides import with_sides
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS, JOUST, WARES
from tiltyard.text import closest, listing, quote

_SHOWN = {"STANCE", "WOOD", "ITEM", "STAT", "MAIDEN", "TIP"}  # in a refusal, as understood


def read_day(house: House, text: str, own: str, rival: str, field: Iterable[str]) -> DayOrder:
    """`field` has the names of the other knights."""
    people = {own, rival, *field} - {""}
    riding = vocabulary.for_jousts(house).with_people(people).tokens(text)
    doing = vocabulary.for_errands(house).with_people(people).tokens(text)
    doing = [x._replace(kind=FILLER) if x[:2] == ("PERSON", own) else x for x in doing]
    riding = JOUST.with_senses(ENGLISH.with_senses(with_turns(with_sides(riding, own, rival))))
    doing = with_prose(ERRANDS.with_senses(ENGLISH.with_senses(doing)))
    try:
        riding, doing = _parted(riding, doing)
        check_pictures(text, riding, vocabulary.for_jousts(house).phrases, {"STANCE"})
        check_pictures(text, doing, vocabulary.for_errands(house).phrases, {"STAT", "CHURCH"})
        errands, selection = read_errands(doing) if doing else ((), Selection([], []))
        order = as_an_order(text, errands, selection)
        plan, used = read_plan(riding, house.bouts) if riding else (None, Selection([], []))
    except Unplaced as error:
        others = (x for x in chain(riding, doing) if not error.holds(x))
        named = sorted((x for x in others if x.kind in _SHOWN), key=lambda x: x.start)
        raise error.refusal(text, (str(one.value) for one in named)) from None
    fields = plan.fields(house.bouts) if plan else {}
    if not fields and order == DayOrder() and not order.sales:
        raise _no_order(house, text)
    return replace(order, plan=fields, slips=slips(text, [*used.kept, *selection.kept]))


def _parted(riding: list[Token], doing: list[Token]) -> tuple[list[Token], list[Token]]:
    """The same text's tokens as a plan and as errands, with each clause left to one of them."""
    stances = [one for one in riding if one.kind in ("STANCE", "OLD")]
    sure = {x.start for x in stances if not x.said.startswith("lance") and x.value != BEST}
    may_ride = stances and not ERRANDS.fits("rest_day", doing)
    if not (sure or may_ride or JOUST.fits("plan", riding)):
        return [], doing
    errands: list[Token] = []
    goes_on = False
    for clause in split(doing, LINKS - {"COLON"}):
        goes_on &= bool(kinds(clause) & WARES or kinds(clause) <= LINKS)
        if goes_on := goes_on or ERRANDS.fits("errand", clause):
            if any(one.start in sure for one in clause):
                raise Unplaced.of(clause, "put a semicolon between the stances and the rest")
            errands += clause
        elif ERRANDS.fits("readying", clause):
            raise Unplaced.of(clause, 'to ride with a lance first, write "use my Teak first"')
    theirs = {one.start for one in errands if one.kind not in LINKS - {"COLON"}}
    plan = (one for one in riding if one.start not in theirs)
    return [one._replace(kind=OTHER) if one.kind in WARES else one for one in plan], errands


def _no_order(house: House, text: str) -> Refused:
    near = closest(text, house.stances) if len(text.split()) == 1 else None
    stances = listing(house.stances, "or")
    fix = f"give stances ({stances}) or, on a rest day, an action such as train Eye"
    return Refused(f"can't read {quote(text)}; {f'did you mean {near}?' if near else fix}")
