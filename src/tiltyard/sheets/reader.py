"""From a file's text to checked sheets, with every slip reported at once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Generic

from tiltyard.errors import AtLine, Message, Refused, prefixed
from tiltyard.sheets.draft import Draft
from tiltyard.sheets.exports import find_exports, is_export
from tiltyard.sheets.fields import NAME, SECOND_NUMBER
from tiltyard.sheets.form import MAX_SHEETS, Form, S
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.spreadsheet import find_rows
from tiltyard.sheets.tidy import find_tidy
from tiltyard.text import fold, listing, tidy, unknown

MAX_LINES = 50_000
_TWO_NUMBERS = re.compile(rf"([0-9]{{1,9}}){SECOND_NUMBER}")


@dataclass(frozen=True)
class SheetReport(Generic[S]):
    name: str
    sheet: S | None  # None if it has errors
    errors: list[str]
    warnings: list[str]
    admitted: list[str]  # the limits that `lenient` let it past
    figures: dict[str, int | None]
    notes: list[str] = field(default_factory=list)  # how values were reached


def check_sheets(text: str, form: Form[S], lenient: bool = False) -> list[SheetReport[S]]:
    blocks = _blocks(text, form)
    if len(blocks) > MAX_SHEETS:
        raise Refused(f"there are {len(blocks):,} sheets; the limit is {MAX_SHEETS:,}")
    drafts = [_draft(block, place, form, lenient) for place, block in enumerate(blocks, 1)]
    drafts = _latest(drafts, form)
    _check_unique(drafts, form)
    return _entrants(drafts, form)


def draft_of(values: Iterable[tuple[str, str]], form: Form[Any], lenient: bool) -> Draft:
    """A draft from labels and their values, as a form's boxes or a correction give them."""
    draft = Draft(f"{form.noun} 1", 0, lenient)
    for label, value in values:
        if not (one := form.field_for(label, value)):
            raise unknown("field", label, [one.name for one in form.all_fields])
        earlier = draft.values.get(one.name)
        if one.name in draft.lines and not (one.lists or one.repeats):
            draft.error(0, f"{one.name} is given twice; keep one")
        elif value := tidy(value):
            _read(FieldLine(one, value, 0), draft, form)
        if one.lists and earlier and draft.values[one.name] is not earlier:
            draft.values[one.name] = earlier + draft.values[one.name]
    return draft


def check_values(values: Iterable[tuple[str, str]], form: Form[S]) -> SheetReport[S]:
    """One sheet from labels and their values."""
    draft = draft_of(values, form, lenient=False)
    if missing := _missing(draft, form):
        draft.error(0, f"the sheet has no {listing(missing, 'or')}")
    return _entrants([draft], form)[0]


def _missing(draft: Draft, form: Form[Any]) -> list[str]:
    return [one.name for one in form.fields if one.required and one.name not in draft.lines]


def likeness(text: str, form: Form[Any]) -> int:
    """How many of the form's fields the text uses; twice that if whole sheets use nothing else."""
    blocks = _blocks(text, form)
    used = {entry.field.name for block in blocks for entry in block.entries} - {NAME.name}
    own = sum(one.name in used for one in (*form.fields, *form.orders))
    has_more = is_export(text) or any(block.warnings or block.unplaced for block in blocks)
    if 3 < own == len(used) and not has_more:
        return 2 * own
    return own and own + sum(one.name in used for one in form.sources)


def _blocks(text: str, form: Form[Any]) -> list[SheetLines]:
    if (exports := find_exports(text, form)) is not None:
        return exports
    if len(re.findall(r"\S[^\r\n]*", text)) > MAX_LINES:
        raise Refused(f"there are too many lines; the limit is {MAX_LINES:,}")
    return find_tidy(text, form) or find_rows(text, form)


def _draft(block: SheetLines, place: int, form: Form[Any], lenient: bool) -> Draft:
    line = block.line or min((entry.line for entry in block.entries), default=0)
    draft = Draft(f"{form.noun} {place}", line, lenient, notes=block.notes, unplaced=block.unplaced)
    draft.said, draft.unread = block.said, block.unread
    draft.told = {
        x.field.name: x.trust == Trust.PROSE for x in block.entries if x.trust > Trust.BARE
    }
    # The name comes first, so that every message has it.
    for entry in sorted(block.entries, key=lambda entry: entry.field is not NAME):
        if entry.value:
            _read(entry, draft, form)
    for number, message in block.errors:
        draft.error(number, message)
    for number, message in block.warnings:
        draft.warn(number, message)
    for entry, message in block.misspelt:
        if entry.field.repeats or entry.field.name not in draft.lines:
            _read(entry, draft, form)
            draft.warn(entry.line, f"{message} It was read as that")
        else:
            draft.warn(entry.line, message)
    last = max((entry.line for entry in block.entries), default=line)
    for name, number in block.prose.items():
        if name not in draft.lines and line - 1 <= number <= last + 2:
            draft.warn(number, f"this {name} line reads as prose and was passed over; shorten it")
    form.complete(draft)
    for name, number in draft.unread.items():
        if name not in draft.lines:
            draft.error(number, f'{name} is named here with no clear number; write "{name}: ..."')
    if missing := _missing(draft, form):
        cause = f'the sheet has no {listing(missing, "or")}; add "{missing[0]}: ..."'
        if block.repeated:
            one, _, number, _ = block.repeated
            fix = f", or drop the second {one.name}"
            cause = Message(cause, fix, AtLine(number), ", which began a new sheet")
        draft.error(line, cause)
    return draft


def _read(entry: FieldLine, draft: Draft, form: Form[Any]) -> None:
    name = entry.field.name
    draft.lines.setdefault(name, entry.line)
    try:
        value = entry.field.read(entry.value)
    except Refused as error:
        for cause in error.args:
            draft.error(entry.line, prefixed(name, cause))
        return
    draft.values[name] = [*draft.values.get(name, ()), value] if entry.field.repeats else value
    if entry.field is NAME:
        draft.name = value[0]
    two = entry.field.is_number and _TWO_NUMBERS.fullmatch(entry.value)
    if not two:
        return
    if two[3] and not (form.has_signs or form.unset_is_zero):  # there it is a modifier, or gear's
        fix = "if that is still to be added, write the total"
        draft.warn(entry.line, f"{name} was read without the bonus in brackets; {fix}")
    elif two[2] and two[1] != two[2] and 2 * int(two[2]) >= int(two[1]):  # less is a modifier
        fix = f'if it is {two[2]}, write "{name}: {two[2]}"'
        draft.warn(entry.line, f"{name} was read as {two[1]}, not the number in brackets; {fix}")


def _latest(drafts: list[Draft], form: Form[Any]) -> list[Draft]:
    """Of a sheet that was posted or sent again, the later takes the earlier's place."""
    kept: list[Draft] = []
    places: dict[str, int] = {}
    for draft in drafts:
        place = places.setdefault(draft.name.casefold(), len(kept))
        if place == len(kept):
            kept.append(draft)
            continue
        if not _is_same_entrant(kept[place], draft, form):
            for one in (kept[place], draft):
                one.name = one.values.get(NAME.name, [one.name])[0]  # in full, as it was typed
            kept.append(draft)
            continue
        earlier, kept[place] = kept[place], draft
        names = (earlier.values | draft.values).keys() - {NAME.name}
        changed = sorted(one for one in names if earlier.values.get(one) != draft.values.get(one))
        if changed:
            which = AtLine(earlier.line, instead=" above")
            how = f"; they differ in {listing(changed)}"
            draft.warn(draft.line, Message("this later sheet replaces the one", which, how))
        else:
            draft.notes.append(Message("the same sheet", AtLine(earlier.line), " was passed over"))
    return kept


def _is_same_entrant(first: Draft, second: Draft, form: Form[Any]) -> bool:
    """Two of one name are told apart by their usernames, or as "John of Nen" and "John of Zah"."""
    if NAME.name not in first.values or NAME.name not in second.values:
        return False
    (name, player), (other_name, other_player) = first.values[NAME.name], second.values[NAME.name]
    if player and other_player and player.casefold() != other_player.casefold():
        return False
    unique = [one.name for one in form.fields if one.unique]
    is_alike = all(first.values.get(one) == second.values.get(one) for one in unique)
    return is_alike or name.casefold() == other_name.casefold()


def _check_unique(drafts: list[Draft], form: Form[Any]) -> None:
    for name in (NAME.name, *(one.name for one in form.fields if one.unique)):
        holders: dict[str, Draft] = {}
        for draft in drafts:
            value = draft.name if name == NAME.name else draft.values.get(name)
            first = holders.setdefault(str(value).casefold(), draft) if value else draft
            if first is not draft:
                where = AtLine(first.lines.get(name, first.line))
                whose = "the sheet" if name == NAME.name else first.name
                taken = f"the {name.lower()} {value} is taken by {whose}"
                draft.error(name, Message(taken, where, "; choose another"))


def _entrants(drafts: list[Draft], form: Form[S]) -> list[SheetReport[S]]:
    if not (label := form.gathered_by):
        return [_report(draft, form) for draft in drafts]
    groups: dict[str, list[Draft]] = {}
    for draft in drafts:
        if value := draft.values.get(label):
            groups.setdefault(fold(value) or value, []).append(draft)
    firsts, reports = {id(group[0]): group for group in groups.values()}, []
    for draft in drafts:
        if id(draft) in firsts:
            parts = [_report(one, form) for one in firsts[id(draft)]]
            reports.append(_joined(draft.values[label], parts, form))
        elif not draft.values.get(label):
            if fold(draft.name) in groups:
                draft.error(NAME.name, f'a {label} has this name too; add "{label}: ..."')
            draft.warn(draft.line, f"the sheet has no {label}, so it enters alone")
            reports.append(_report(draft, form))
    return reports


def _joined(name: str, parts: list[SheetReport[S]], form: Form[S]) -> SheetReport[S]:
    errors, whole = [error for part in parts for error in part.errors], None
    if not errors:
        try:
            (joined,) = form.entrants([part.sheet for part in parts if part.sheet])
            form.check_orders(joined)
            whole = joined
        except Refused as error:
            errors.append(prefixed(name, str(error)))
    warnings = [warning for part in parts for warning in part.warnings]
    admitted = [slip for part in parts for slip in part.admitted]
    notes: list[str] = [prefixed(part.name, note) for part in parts for note in part.notes]
    return SheetReport(name, whole, errors, warnings, admitted, {}, notes)


def _report(draft: Draft, form: Form[S]) -> SheetReport[S]:
    values, whole = draft.values, not draft.errors
    _, player = values.get(NAME.name, ("", ""))
    orders = {order.name: values[order.name] for order in form.orders if order.name in values}
    sheet = form.build(draft, name=draft.name, player=player, orders=orders, house=form.house)
    try:
        form.check_orders(sheet)
    except Refused as error:
        draft.error(next(iter(sheet.orders), ""), str(error))
    figures = {name: value if whole else None for name, value in form.figures(sheet).items()}
    slips = (draft.errors, draft.warnings, draft.admitted)
    return SheetReport(draft.name, None if draft.errors else sheet, *slips, figures, draft.notes)
