"""An order's questions as a form, with the present order filled in."""

from collections.abc import Mapping
from typing import NamedTuple

from tiltyard.engine import Question
from tiltyard.host import AS_USUAL, View
from tiltyard.host.orders import best_is_solved
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.orders import DayOrder
from tiltyard.rulesets.kingdom.plan import STANCES
from tiltyard.web.forms import typed

MOST_BUTTONS = 14  # more options than this are a list to pick from
MOST_QUESTIONS = 100


class Box(NamedTuple):
    legend: str
    options: list[tuple[str, str, str]]  # each value, label, and what it does
    chosen: str
    brief: bool  # an earlier box has said what these options do
    is_list: bool  # long, or often left alone


def boxes(view: View, name: str) -> list[Box]:
    order = view.orders.get(name)
    clauses = _clauses(order.text if order else "", view.standing_orders.get(name, {}), view)
    if not order or order.text == AS_USUAL:
        clauses += _needful_purchases(view, name)
    standing = {one.name for one in view.tournament.form.orders}
    found: list[Box] = []
    said: set[tuple[str, str]] = set()
    for question in view.menu(name):
        is_list = len(question.options) > MOST_BUTTONS or "" in question.options
        if question.what in standing and "" not in question.options and not view.question(name):
            question = Question(question.what, {"": AS_USUAL, **question.options})
        options = [_option(value, does) for value, does in question.options.items()]
        chosen = next((one for one in clauses if one in question.options), None)
        if chosen:
            clauses.remove(chosen)  # so that a second purchase fills the second box
        meanings = {(label, does) for value, label, does in options if value}
        brief = meanings <= said and not is_list
        if brief:
            options = [(value, label, "") for value, label, _ in options]
        said |= meanings
        found.append(Box(question.what, options, chosen or options[0][0], brief, is_list))
    return found


def lacking(view: View, name: str) -> list[str]:
    """What a Kingdom knight needs to ride and hasn't got."""
    sheet = view.tournament.sheets[name]
    return sheet.lacking if isinstance(sheet, Knight) else []


def _needful_purchases(view: View, name: str) -> list[str]:
    """What an absent knight would buy, so that a form sent untouched does no worse."""
    order = view.tournament.default_order(name) if lacking(view, name) else None
    return [f"buy {trade.ware}" for trade in order.trades] if isinstance(order, DayOrder) else []


def may_order_best(view: View, name: str) -> bool:
    rides = any(name in pair for pair in view.tournament.pairs)
    return rides and view.settings.allow_best and best_is_solved(view.rules)


def _option(value: str, does: str) -> tuple[str, str, str]:
    label = value.partition(": ")[2] or value.removeprefix("buy ").removeprefix("sell ") or does
    return value, label[:1].upper() + label[1:], does if value else ""


def _clauses(order: str, standing: Mapping[str, str], view: View) -> list[str]:
    """The answers that give this order, or with no order the standing ones."""
    if order in ("", AS_USUAL):
        order = "; ".join([*map(": ".join, standing.items()), *standing.values()])
    clauses = list(filter(None, order.split("; ")))
    for clause in list(clauses):
        field, _, value = clause.partition(": ")
        if field == STANCES and isinstance(view.house, House):
            # Kingdom's form asks bout by bout, and the last stance repeats.
            plan = value.split(", ")
            plan += plan[-1:] * (view.house.bouts - len(plan))
            clauses += [f"bout {bout}: {stance}" for bout, stance in enumerate(plan, 1)]
    return clauses


def typed_order() -> str:
    """What was written out comes before what was picked."""
    answers = (typed(f"answer-{at}") for at in range(MOST_QUESTIONS))
    return typed("written") or "; ".join(filter(None, answers)) or AS_USUAL
