"""Corrections to a sheet as it stands."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from tiltyard.engine import Id
from tiltyard.engine.storing import dump_sheet
from tiltyard.errors import Refused, Remedy
from tiltyard.record import acts
from tiltyard.record.acts import Change
from tiltyard.record.state import State
from tiltyard.sheets import Draft, Field, Form, draft_of
from tiltyard.sheets.fields import read_name
from tiltyard.text import fold, look_up, quote, tidy, unknown, whole_number, without_brackets

Lines = list[tuple[str, str]]  # of a sheet, each a label and its value

MAX_AMOUNT = 10**8
_USERNAME = "Username"  # it has no line of its own, but stands in brackets after the name
_SIGNS: dict[str, Any] = {"+=": "add", "-=": "take"}
_CHANGE = re.compile(r"(.+?) ?([+-]?=|:) ?(.+)")


def read_change(text: str) -> Change:
    """Such as "Eye=3", "ducats+=50" or "Lances-=Teak"."""
    if not (found := _CHANGE.fullmatch(tidy(text[:2000]))):
        raise Refused(f"can't read {quote(text)}; write such as Eye=3 or ducats+=50")
    return Change(field=found[1], how=_SIGNS.get(found[2], "set"), value=found[3])


def correction(
    state: State,
    entrant: Id,
    asked: Sequence[Change],
    reason: str,
    again: bool = False,
    prize: str = "",
) -> acts.Correct:
    """When a mend makes it `again`, it may change nothing, and a purse stops at 0.

    A `prize` costs nothing.
    """
    sheet, told = state.tournament.sheets[entrant], list[tuple[str, str, str]]()
    # Until play begins a purse follows from the sheet. After that it is the GM's to say.
    paid_for = not state.turns and not prize
    for change in asked:
        if attribute := gained_in_play(state.tournament.form, sheet, change.field):
            sheet, change_told = _set_attribute(sheet, attribute, change, again)
            told.append(change_told)
        else:
            sheet, changes_told = _set_field(state.tournament.form, sheet, change, paid_for)
            told += changes_told
    if sheet == state.tournament.sheets[entrant] and not again:
        raise Refused(f"that changes nothing on {sheet.name}'s sheet")
    was = {label: old for label, old, _ in reversed(told)}
    now = {label: new for label, _, new in told}
    net = [(label, was[label], new) for label, new in now.items() if new != was[label] or again]
    return acts.Correct(
        entrant=entrant,
        asked=[*asked],
        changes=net,
        sheet=dump_sheet(sheet),
        reason=reason,
        prize=prize,
    )


class Correctable(NamedTuple):
    label: str  # as a change names it
    value: str
    options: Sequence[str] = ()
    hint: str = ""
    is_list: bool = False  # "; " parts its items


def correctable(form: Form[Any], sheet: Any) -> list[Correctable]:
    """Each thing on a sheet that a change can set, as it stands."""
    found = []
    unset = [one.name for one in form.fields if list(form.as_posted(sheet)) == [sheet]]
    for label in dict.fromkeys([*dict(_lines(form, sheet)), *unset]):
        field = form.field_for(label, "0")
        if field and not gained_in_play(form, sheet, label):
            value, many = _written(form, sheet, field), field.lists or field.repeats
            options = [*dict.fromkeys((value, *field.options))] if field.options else []
            found.append(Correctable(label, value, options, is_list=many))
    for name in (one.name for one in fields(sheet) if gained_in_play(form, sheet, one.name)):
        held, label = getattr(sheet, name), name.replace("_", " ").capitalize()
        if isinstance(held, bool):
            found.append(Correctable(label, _words(held), ("yes", "no")))
        elif isinstance(held, int):
            found.append(Correctable(label, _words(held), hint="Or +50 to add that."))
        else:
            found.append(Correctable(label, "; ".join(held), is_list=True))
    return found


def under_rules(old: Form[Any], new: Form[Any], sheet: Any) -> tuple[Any, list[str]]:
    """A sheet read again under other house rules, and the limits that it is now over.

    What the GM has added to it or taken from it stays.
    """
    lines = _lines(old, sheet) + list(sheet.orders.items())
    plain, draft = _reread(old, sheet, lines), draft_of(lines, new, lenient=True)
    fresh = _built(new, sheet, draft)
    own = {name: value for name, value in vars(sheet).items() if value != getattr(plain, name)}
    for name in (name for name in own if isinstance(getattr(new.house, name, None), dict)):
        for item in (item for item in own[name] if item not in getattr(new.house, name)):
            raise Refused(f"{item} can't be removed while {sheet.name} owns it")
    for name, figure in old.figures(sheet).items():
        own[name] = max(getattr(fresh, name) + figure - getattr(plain, name), 0)
    orders = new.spelt(sheet.orders)
    return replace(fresh, **own | {"orders": orders, "house": new.house}), draft.admitted


def _lines(form: Form[Any], sheet: Any) -> Lines:
    """As it was posted, without what play has added."""
    lines = form.labelled(sheet.public())
    return [one for one in lines if one[1] and not gained_in_play(form, sheet, one[0])]


def gained_in_play(form: Form[Any], sheet: Any, label: str) -> str | None:
    """The attribute behind a label, if it is one that no line of a sheet sets, like a purse."""
    field = form.find(label)
    spellings = {fold(one) for one in ((field.name, *field.aliases) if field else (label,))}
    spellings |= {"ducats"} if "purse" in spellings else set()
    for name in (one.name for one in fields(sheet) if fold(one.name) in spellings):
        is_item = isinstance(getattr(form.house, name, None), dict)
        if name in form.figures(sheet) or is_item or isinstance(getattr(sheet, name), bool):
            return name
    return None


def _set_attribute(
    sheet: Any, name: str, change: Change, again: bool
) -> tuple[Any, tuple[str, str, str]]:
    old, how, text = getattr(sheet, name), change.how, change.value
    new: Any
    if isinstance(old, bool):
        new = look_up("answer", text, ("yes", "no")) == "yes"
    elif isinstance(old, int):
        if how == "set" and text[:1] in ("+", "-"):  # a purse is never set to a signed number
            how = "add"
        new = _moved(str(old), how, text)
        new = whole_number(str(max(new, 0) if again else new), 0, MAX_AMOUNT)
    else:
        words = [] if fold(text) in ("", "none") else re.split("[,;]", text)
        items = [look_up("item", word.strip(), getattr(sheet.house, name)) for word in words]
        kept = [item for item in old if item not in items]
        new = tuple({"add": [*old, *items], "take": kept}.get(how, items))
    label = name.replace("_", " ").capitalize()
    return replace(sheet, **{name: new}), (label, _words(old), _words(new))


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else ", ".join(value) or "none"


def _moved(old: str, how: str, text: str) -> int:
    amount = whole_number(text, -MAX_AMOUNT, MAX_AMOUNT)
    if how == "set":
        return amount
    return whole_number(old or "0", -MAX_AMOUNT, MAX_AMOUNT) + (amount if how == "add" else -amount)


def _set_field(
    form: Form[Any], sheet: Any, change: Change, paid_for: bool
) -> tuple[Any, list[tuple[str, str, str]]]:
    """Read the sheet as posted, with and without the change, and apply what differs.

    So a value is read as on any sheet, and what was gained in play stays.
    """
    label, how, text = change.field, change.how, change.value
    field = form.field_for(label, text)
    if not field and how == "set" and fold(label) in ("player", fold(_USERNAME)):
        return _set_username(sheet, text)
    if not field:
        raise unknown("field", label, [one.name for one in form.all_fields])
    if any(field.read is one.read for one in form.orders):
        raise Refused(f"{field.name} is a secret standing order", remedy=Remedy.STANDING_ORDERS)
    lines = _lines(form, sheet)
    old = _written(form, sheet, field)
    if not (field.lists or field.repeats):
        values = [text if how == "set" else str(_moved(old, how, text))]
    elif how == "take" and field.lists:
        values = [
            one
            for one in [_written(form, _taken_out(form, sheet, lines, field, text), field)]
            if one
        ]
    elif how == "take":
        raise Refused(f"give the whole of {field.name} as it should be")
    else:
        text = f"{old}; {text}" if old and how == "add" else "" if fold(text) == "none" else text
        values = [one for one in (text.split(";") if field.repeats else [text]) if one]
    changed = [one for one in lines if one[0] != field.name] + [(field.name, v) for v in values]
    before, moved = _reread(form, sheet, lines), differences(form, sheet, lines, changed)
    purses = []
    for name, now in form.figures(sheet).items():
        if (after := moved.pop(name, None)) is not None and paid_for:
            moved[name] = max(now + after - getattr(before, name), 0)
            purses.append((name.capitalize(), _words(now), _words(moved[name])))
    mended = replace(sheet, **moved)
    form.check_orders(mended.public())
    try:
        form.check_orders(mended)
    except Refused:
        raise Refused(f"{sheet.name}'s standing orders wouldn't fit; change those first") from None
    told = [(field.name, old or "none", _written(form, mended, field) or "none"), *purses]
    if mended.player != sheet.player:
        told.append((_USERNAME, sheet.player or "none", mended.player or "none"))
    return mended, told


def _set_username(sheet: Any, text: str) -> tuple[Any, list[tuple[str, str, str]]]:
    if read_name(f"Name ({text})") != ("Name", text):
        raise Refused("a username can't hold round brackets")
    player = "" if fold(text) == "none" else text
    return replace(sheet, player=player), [(_USERNAME, sheet.player or "none", player or "none")]


def differences(form: Form[Any], sheet: Any, old: Lines, new: Lines) -> dict[str, Any]:
    """The attributes that change when a sheet's lines do."""
    before, after = _reread(form, sheet, old), _reread(form, sheet, new)
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def _taken_out(form: Form[Any], sheet: Any, lines: Lines, field: Field, text: str) -> Any:
    """Of several alike in a list, the last goes, as the latest bought."""
    others = [one for one in lines if one[0] != field.name]
    for name, items in differences(form, sheet, others, [*others, (field.name, text)]).items():
        if isinstance(items, tuple):
            kept = list(reversed(getattr(sheet, name)))
            for item in items:
                if item not in kept:
                    raise Refused(f"{sheet.name} has no {quote(text)} to take away")
                kept.remove(item)
            sheet = replace(sheet, **{name: tuple(reversed(kept))})
    return sheet


def _written(form: Form[Any], sheet: Any, field: Field) -> str:
    values = (value for name, value in form.labelled(sheet) if name == field.name)
    return "; ".join(map(without_brackets, values))


def _reread(form: Form[Any], sheet: Any, lines: Lines) -> Any:
    """Unlike a new sheet, one in play may lack things: a knight's last lance may have broken."""
    return _built(form, sheet, draft_of(lines, form, lenient=True))


def _built(form: Form[Any], sheet: Any, draft: Draft) -> Any:
    player = draft.values.get("Name", ("", ""))[1] or sheet.player
    if "Name" not in draft.lines:
        raise Refused("an entrant needs a name")
    built = draft.errors or form.build(draft, name=draft.name, player=player, house=form.house)
    if draft.errors:
        raise Refused(*draft.errors)
    return built
