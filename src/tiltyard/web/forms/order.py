"""An order's menu as a form, with the present order filled in."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from flask import g, request

from tiltyard.engine import MenuItem
from tiltyard.host import AS_USUAL, Stale, View
from tiltyard.host.orders.in_force import Filled
from tiltyard.host.orders.open_turn import Wish, best_is_solved
from tiltyard.text import quote
from tiltyard.web.forms.reading import typed

MOST_BUTTONS = 14  # more options than this are a list to pick from


class Box(NamedTuple):
    legend: str
    options: list[tuple[str, str, str]]  # each value, label, and what it does
    chosen: list[str]  # one for each row
    brief: bool  # an earlier box has said what these options do
    is_list: bool  # long, or often left alone
    many: bool


def order_boxes(view: View, name: str) -> list[Box]:
    form = view.tournament.form
    usual = {**form.default_orders, **view.standing_orders[name]}
    blanks = {one.name: (AS_USUAL, usual.get(one.name, "")) for one in form.orders}
    return boxes_of(view.order_form(), blanks)


def standing_boxes(view: View) -> list[Box]:
    form, usual = view.standing_form(), view.tournament.form.default_orders
    blanks = {x.what: ("no order", usual.get(x.what, "")) for x in form.menu}
    return boxes_of(form, blanks)


def boxes_of(form: Filled, blanks: Mapping[str, tuple[str, str]]) -> list[Box]:
    """`blanks` has, for parts of a plan that may be left out, a label and what is then played."""
    found: list[Box] = []
    said: set[tuple[str, str]] = set()
    for item in form.menu:
        is_list = len(item.choices) > MOST_BUTTONS or bool(item.blank)
        blank = (item.blank, "") if item.blank else item.plans and blanks.get(item.what)
        meanings = {(one.label, one.does) for one in item.choices}
        brief = meanings <= said and not is_list
        said |= meanings
        options = [("", *blank)] if blank else []
        options += [(one.text, one.label, "" if brief else one.does) for one in item.choices]
        options = [(value, label[:1].upper() + label[1:], does) for value, label, does in options]
        chosen = _chosen(item, form) or [options[0][0]] * (not item.many)
        found.append(Box(item.what, options, chosen, brief, is_list, item.many))
    return found


def _chosen(item: MenuItem, form: Filled) -> list[str]:
    texts = {one.part: one.text for one in item.choices}
    return [texts[part] for part in form.picked if part in texts]


def may_order_best(view: View, name: str) -> bool:
    rides = any(name in pair for pair in view.tournament.pairs)
    return rides and view.settings.allow_best and best_is_solved(view.rules)


def typed_order(view: View) -> Wish:
    """The viewer's own. Words and boxes are different forms, so only one of them is sent."""
    for words in ("written", "ahead"):
        if words in request.form:
            return typed(words)
    return picked_parts(view.order_form(), "answer-")


def parts_shown(view: View) -> Sequence[Hashable]:
    """Boxes that were refused are shown again as they were sent."""
    form = view.order_form()
    refilled = "answer-0" in request.form and not g.get("stale")
    return picked_parts(form, "answer-") if refilled else form.picked


def picked_parts(form: Filled, prefix: str) -> list[Hashable]:
    """Answers go by their text, since a form's boxes vary with the order that it shows."""
    offered = {one.text: one.part for item in form.menu for one in item.choices}
    answers = [x for name, x in request.form.items(multi=True) if x and name.startswith(prefix)]
    if gone := [answer for answer in answers if answer not in offered]:
        raise Stale(f"{quote(gone[0])} is no longer on offer; look again")
    return [offered[answer] for answer in answers]
