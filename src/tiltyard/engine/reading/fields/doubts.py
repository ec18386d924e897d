"""Words beside an order that may limit it, take it back, or ask for what the game doesn't have."""

from collections.abc import Iterator, Sequence

from tiltyard.engine.reading.fields.clause import Clause, Role
from tiltyard.engine.reading.fields.labels import fields_of
from tiltyard.engine.reading.fields.vocabulary import FIELDS, MENTIONED
from tiltyard.engine.reading.tokens import LINKS, OTHER, PLAINER, Unplaced

_NO_CONDITIONS = "this game's orders hold for the whole match, so they have no conditions"
_UNCLEAR = "that can be taken in more than one way"
_DENIALS = {"NOT", "NO", "NOBODY"}


def doubts(clauses: Sequence[Clause]) -> Iterator[Unplaced]:
    begun = False  # whether a word of the game has been said
    for clause, after in zip(clauses, [*clauses[1:], None], strict=False):
        if why := _doubt(clause, after, begun):
            yield Unplaced.of(clause.tokens, why)
        begun |= bool(clause.kinds & MENTIONED)


def _doubt(clause: Clause, after: Clause | None, begun: bool) -> str:
    if _is_unclear(clause, begun):
        return _UNCLEAR
    if clause.role is Role.ORDER:
        return _doubt_of_an_order(clause)
    if clause.role is Role.CHAT:
        return _doubt_of_chat(clause, begun, _is_a_line_between_orders(clause, after))
    return _NO_CONDITIONS if clause.role is Role.CONDITION and _limits(clause) else ""


def _is_unclear(clause: Clause, begun: bool) -> bool:
    label = [one.kind for one in clause.last.tokens[-2:]] if clause.last else []
    if label == ["SWITCH", "COLON"] and clause.role is not Role.ORDER:  # "Mercy:" alone means yes
        return True
    swaps = clause.end == "COLON" and any(one.value == "swap" for one in clause.tokens)
    leads_in = clause.role is Role.REMARK or (clause.role is Role.CHAT and swaps)
    is_harmless = leads_in and not begun  # "I had those backwards. Bix rallies"
    return ("UNCLEAR" in clause.kinds and not is_harmless) or FIELDS.fits("copying", clause.tokens)


def _doubt_of_an_order(clause: Clause) -> str:
    if "OR" in (clause.link, clause.end):
        return "choose one"
    if FIELDS.fits("limiting", clause.tokens):
        return _NO_CONDITIONS
    return PLAINER if FIELDS.fits("unknown", clause.tokens) else ""


def _doubt_of_chat(clause: Clause, begun: bool, is_between_orders: bool) -> str:
    words, is_known = clause.tokens, OTHER not in clause.kinds
    has_orders = bool(clause.sentence.orders)
    limits = begun and is_known and FIELDS.fits("limiting", words)
    if (limits or (has_orders and FIELDS.fits("by_the_score", words))) and not clause.is_a_reason:
        return _NO_CONDITIONS
    if "VAGUE" in clause.kinds and (is_known or "MENTION" in clause.kinds):
        return _UNCLEAR
    is_listed = clause.link != "OPEN" and (has_orders or is_between_orders)
    is_firm = FIELDS.fits("firm", words) or (is_listed and FIELDS.fits("stranger", words))
    return PLAINER if is_firm or _is_a_stray_answer(clause, begun) else ""


def _is_a_line_between_orders(clause: Clause, after: Clause | None) -> bool:
    is_a_line = clause.link == clause.end == "LINE"
    return is_a_line and all(one and one.role is Role.ORDER for one in (clause.last, after))


def _limits(condition: Clause) -> bool:
    """A condition may only say when a choice comes up, as in "counter when he misses"."""
    last = condition.last
    if last and last.role in (Role.REMARK, Role.THEIRS) and last.end not in LINKS:
        return False  # it is the remark's own
    moments = {one.value for one in condition.tokens if one.kind == "MOMENT"}
    if not (orders := condition.sentence.orders):
        others = [one for one in condition.sentence.clauses if one is not condition]
        stands_alone = all(one.is_terse and not (moments and one.subject) for one in others)
        return stands_alone or FIELDS.fits("by_the_score", condition.tokens)
    chosen = {field for one in orders for x in one.tokens for field in fields_of(x)}
    return not moments & chosen or FIELDS.fits("more_than_a_moment", condition.tokens)


def _is_a_stray_answer(clause: Clause, begun: bool) -> bool:
    """A bare answer may be to anything, unless it follows a denial or a remark, or comes first."""
    if not clause.kinds & {*_DENIALS, "YES"}:
        return False
    if clause.end == "COLON":  # "Don't:"
        return clause.is_terse or "NOT" in clause.kinds
    if not clause.is_terse and not FIELDS.fits("ending_in_no", clause.tokens):
        return False
    if not begun:  # "NO. MERCY." and "Don't, pull", but not "No, parry"
        is_alone = len(clause.tokens) == 2 and clause.end != "COMMA"
        return is_alone or ("NOT" in clause.kinds and not clause.subject)
    last = next((one for one in clause.earlier() if one.kinds & MENTIONED), None)
    return not (last and (last.role is not Role.ORDER or last.kinds & _DENIALS))
