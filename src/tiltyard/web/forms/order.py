"""An order's menu as a form, with the present order filled in."""

from collections.abc import Hashable
from typing import NamedTuple

from tiltyard.host import AS_USUAL, Stale, View
from tiltyard.host.orders.open_turn import Wish, best_is_solved
from tiltyard.web.forms.reading import typed

MOST_BUTTONS = 14  # more options than this are a list to pick from


class Box(NamedTuple):
    legend: str
    options: list[tuple[str, str, str]]  # each value, label, and what it does
    chosen: str
    brief: bool  # an earlier box has said what these options do
    is_list: bool  # long, or often left alone


def boxes(view: View, name: str) -> list[Box]:
    picked = view.picked(name)
    standing = {one.name for one in view.tournament.form.orders}
    found: list[Box] = []
    said: set[tuple[str, str]] = set()
    for item in view.menu(name):
        is_list = len(item.choices) > MOST_BUTTONS or bool(item.blank)
        blank = item.blank or AS_USUAL * (item.plans and item.what in standing)
        chosen = next((one for part in picked for one in item.choices if one.part == part), None)
        if chosen:
            picked.remove(chosen.part)  # so that a second purchase fills the second box
        meanings = {(one.label, one.does) for one in item.choices}
        brief = meanings <= said and not is_list
        said |= meanings
        options = [("", blank, "")] * bool(blank)
        options += [(one.text, one.label, "" if brief else one.does) for one in item.choices]
        options = [(value, label[:1].upper() + label[1:], does) for value, label, does in options]
        found.append(
            Box(item.what, options, chosen.text if chosen else options[0][0], brief, is_list)
        )
    return found


def may_order_best(view: View, name: str) -> bool:
    rides = any(name in pair for pair in view.tournament.pairs)
    return rides and view.settings.allow_best and best_is_solved(view.rules)


def typed_order(view: View, name: str) -> Wish:
    """What was written out comes before what was picked."""
    if written := typed("written"):
        return written
    parts: list[Hashable] = []
    for at, item in enumerate(view.menu(name)):
        offered = {one.text: one.part for one in item.choices}
        if (answer := typed(f"answer-{at}")) in offered:
            parts.append(offered[answer])
        elif answer and typed("stamp") == view.stamp:  # else the order's stamp refuses it
            raise Stale(f"that {item.what.lower()} is no longer on offer; look again")
    return parts
