"""The GM's corrections, from words to acts."""

import random
import re
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from tiltyard.dice import Rolled, Roller, seeded
from tiltyard.engine import match
from tiltyard.errors import Refused
from tiltyard.host import acts
from tiltyard.host.state import Modifier, State
from tiltyard.sheets import Draft, Field, Form
from tiltyard.text import (
    fold,
    listing,
    look_up,
    quote,
    tidy,
    unknown,
    whole_number,
    without_brackets,
)

Lines = list[tuple[str, str]]  # of a sheet, each a label and its value

MAX_AMOUNT = 10**8
MAX_MODIFIER = 100
SETS = ("=", ":")
_CHANGE = re.compile(r"(.+?) ?([+-]?=|:) ?(.+)")
_TRIAL_EVENTS = 20_000  # enough for rare rolls, such as swords after a joust


def correction(state: State, name: str, changes: Iterable[str], reason: str) -> acts.Correct:
    sheet, told = state.tournament.sheets[name], list[tuple[str, str, str]]()
    for change in changes:
        if not (found := _CHANGE.fullmatch(tidy(change[:2000]))):
            raise Refused(f"can't read {quote(change)}; write such as Eye=3 or ducats+=50")
        label, sign, value = found.groups()
        attribute = _gained_in_play(state.tournament.form, sheet, label)
        if attribute:
            sheet, change_told = _set_attribute(sheet, attribute, sign, value)
            told.append(change_told)
        else:
            sheet, changes_told = _set_field(state, sheet, label, sign, value)
            told += changes_told
    if sheet == state.tournament.sheets[name]:
        raise Refused(f"that changes nothing on {name}'s sheet")
    data = state.sheet_json(sheet)
    was = {label: old for label, old, _ in reversed(told)}
    now = {label: new for label, _, new in told}
    net = [(label, was[label], new) for label, new in now.items() if new != was[label]]
    return acts.Correct(name=name, changes=net, sheet=data, reason=acts.needed(reason))


def _gained_in_play(form: Form[Any], sheet: Any, label: str) -> str | None:
    """The attribute behind a label, if it is one that no line of a sheet sets, like a purse."""
    field = form.find(label)
    spellings = {fold(one) for one in ((field.name, *field.aliases) if field else (label,))}
    spellings |= {"ducats"} if "purse" in spellings else set()
    for name in (one.name for one in fields(sheet) if fold(one.name) in spellings):
        is_item = isinstance(getattr(form.house, name, None), dict)
        if name in form.figures(sheet) or is_item or isinstance(getattr(sheet, name), bool):
            return name
    return None


def _set_attribute(sheet: Any, name: str, sign: str, text: str) -> tuple[Any, tuple[str, str, str]]:
    old = getattr(sheet, name)
    new: Any
    if isinstance(old, bool):
        new = look_up("answer", text, ("yes", "no")) == "yes"
    elif isinstance(old, int):
        if sign in SETS and text[:1] in ("+", "-"):  # a purse is never set to a signed number
            sign, text = f"{text[0]}=", text[1:]
        new = whole_number(str(_moved(str(old), sign, text)), 0, MAX_AMOUNT)
    else:
        words = [] if fold(text) in ("", "none") else re.split("[,;]", text)
        items = [look_up("item", word.strip(), getattr(sheet.house, name)) for word in words]
        kept = [item for item in old if item not in items]
        new = tuple({"+=": [*old, *items], "-=": kept}.get(sign, items))
    label = name.replace("_", " ").capitalize()
    return replace(sheet, **{name: new}), (label, _words(old), _words(new))


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else ", ".join(value) or "none"


def _moved(old: str, sign: str, text: str) -> int:
    amount = whole_number(text, -MAX_AMOUNT, MAX_AMOUNT)
    if sign in SETS:
        return amount
    return whole_number(old or "0", -MAX_AMOUNT, MAX_AMOUNT) + (amount if sign == "+=" else -amount)


def _set_field(
    state: State, sheet: Any, label: str, sign: str, text: str
) -> tuple[Any, list[tuple[str, str, str]]]:
    """Read the sheet as posted, with and without the change, and apply what differs.

    So a value is read as on any sheet, and what was gained in play stays.
    """
    form = state.tournament.form
    field = form.find(label) or form.other(label, text)
    if not field:
        raise unknown("field", label, [one.name for one in form.all_fields])
    if field in form.orders:
        raise Refused(f"{field.name} is a secret standing order; use `tiltyard standing`")
    lines = [one for one in form.labelled(sheet.public()) if one[1]]
    lines = [one for one in lines if not _gained_in_play(form, sheet, one[0])]
    old = _written(form, sheet, field)
    if not (field.lists or field.repeats):
        values = [text if sign in SETS else str(_moved(old, sign, text))]
    elif sign == "-=" and field.lists:
        values = [
            one
            for one in [_written(form, _taken_out(form, sheet, lines, field, text), field)]
            if one
        ]
    elif sign == "-=":
        raise Refused(f"give the whole of {field.name} as it should be")
    else:
        text = f"{old}; {text}" if old and sign == "+=" else "" if fold(text) == "none" else text
        values = [one for one in (text.split(";") if field.repeats else [text]) if one]
    changed = [one for one in lines if one[0] != field.name] + [(field.name, v) for v in values]
    before, moved = _reread(form, sheet, lines), differences(form, sheet, lines, changed)
    # Until play begins a purse follows from the sheet. After that it is the GM's to say.
    purses = []
    for name, now in form.figures(sheet).items():
        if (after := moved.pop(name, None)) is not None and not state.turns:
            moved[name] = max(now + after - getattr(before, name), 0)
            purses.append((name.capitalize(), _words(now), _words(moved[name])))
    mended = replace(sheet, **moved)
    form.check_orders(mended.public())
    try:
        form.check_orders(mended)
    except Refused:
        raise Refused(f"{sheet.name}'s standing orders wouldn't fit; change those first") from None
    return mended, [(field.name, old or "none", _written(form, mended, field) or "none"), *purses]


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
    draft = Draft(sheet.name, 0, lenient=True)
    for label, text in lines:
        field = form.find(label) or form.other(label, text)
        assert field
        try:
            value = field.read(text.strip())
        except Refused as error:
            raise Refused(*(f"{field.name}: {cause}" for cause in error.args)) from None
        earlier = draft.values.get(field.name, ())
        draft.values[field.name] = [*earlier, value] if field.repeats else value
        draft.lines[field.name] = 0
    name, player = draft.values["Name"]
    built = form.build(draft, name=name, player=player or sheet.player, house=form.house)
    if draft.errors:
        raise Refused(*(error.replace(", line 0:", ":") for error in draft.errors))
    return built


def cure(state: State, name: str, amount: int | None) -> list[str]:
    sheet = state.tournament.sheets[name]
    if amount is not None and amount < 1:
        raise Refused("heal 1 or more wounds")
    if wounds := getattr(sheet, "wounds", 0):
        return [f"Wounds={max(wounds - (amount or wounds), 0)}"]
    if getattr(sheet, "poisoned", False):
        return ["poisoned=no"]
    raise Refused(f"{name} has no wounds or poison from earlier matches to heal")


def roll_names(state: State, name: str) -> list[str]:
    """The kinds of roll that an entrant makes, found by playing trial matches."""
    tournament, luck = state.tournament, random.Random(0)
    rivals = [other for other in tournament.remaining() if not tournament.unfit(other)]
    if name not in rivals or len(rivals) < 2:
        raise Refused(f"{name} has no match to come as things stand")
    rivals.remove(name)
    dice = Roller(seeded(0))
    while len(dice.events) < _TRIAL_EVENTS:
        contest = tournament.contest((name, luck.choice(rivals)))
        match.run(contest, _at_random(contest, luck), dice)
    rolls = (event.roll for event in dice.events if isinstance(event, Rolled))
    return sorted(
        {r.what for r in rolls if r.who == name and r.pool.number and r.pool.keep != "coin"}
    )


def _at_random(contest: match.AnyContest, luck: random.Random) -> match.Chooser:
    return lambda position, side: luck.choice([*match.questions(contest, position)[side].options])


def modifier(
    state: State, name: str, roll: str, amount: int, whole_match: bool, reason: str
) -> acts.Modify:
    if not 0 < abs(amount) <= MAX_MODIFIER:
        raise Refused(f"a modifier is from -{MAX_MODIFIER} to +{MAX_MODIFIER}, and not 0")
    known = roll_names(state, name)
    try:
        roll = look_up("roll", roll, known, {one.removeprefix("to "): one for one in known})
    except Refused:
        raise Refused(
            f"{name} has no roll called {quote(roll)}; choose {listing(known, 'or')}"
        ) from None
    one_off = Modifier(name=name, roll=roll, amount=amount, whole_match=whole_match)
    return acts.Modify(modifier=one_off, reason=acts.needed(reason))


def turn_of_defeat(state: State, winner: str, loser: str) -> int:
    """The turn in which `winner`, as the GM would have it, last lost to `loser`."""
    fixtures = state.tournament.fixtures()
    met = [at for at, one in enumerate(fixtures) if {*one.sides} == {winner, loser} and one.winner]
    if not met:
        raise Refused(f"{winner} and {loser} have not met, and don't meet this turn")
    if fixtures[met[-1]].winner == winner:
        raise Refused(f"{winner} won that match already")
    if not fixtures[met[-1]].played:
        raise Refused("that match was given away, not played; undo what gave it away")
    return state.turns.index(state.played_in[met[-1]][-1]) + 1
