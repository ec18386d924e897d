"""Finding sheets in a post: where each begins and ends, among prose and quotations."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import Any

from tiltyard.errors import AtLine, Message
from tiltyard.sheets.doubts import add_unknown
from tiltyard.sheets.fields import NAME
from tiltyard.sheets.finder import Finder
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.loose import add_edit, add_loose, agree, name_words, own_hearsay
from tiltyard.sheets.markup import Line, lines_of
from tiltyard.sheets.quotations import Passage, passages
from tiltyard.sheets.standing import warn_if_unread
from tiltyard.sheets.titles import CERTAIN, INTRODUCED, LIKELY, Title, guessed_title
from tiltyard.sheets.words import name_parts
from tiltyard.text import fold, quote

_REACH = 12  # how many lines may part a title or a list from the rest of its sheet
_POSTED_AGAIN = re.compile(r"(?i)^(?:\w+ ){0,3}(?:fixed|corrected|updated|revised|re-?post\w*)\b")


def find_blocks(text: str, form: Form[Any]) -> list[SheetLines]:
    parts = list(passages(list(lines_of(text, form.reworded))))
    last_own = 0  # where the last sheet that is no quotation begins
    if any(part.is_quoted for part in parts):
        own = _found([line for part in parts if not part.is_quoted for line in part.lines], form)
        last_own = max([0, *(one.entries[0].line for one in own.blocks if len(one.entries) > 4)])
    finder = Finder(form)
    for part in parts:
        if part.is_quoted and _is_reply(part, finder, last_own):
            finder.take_prose(part.lines[0].number, None)
        else:
            finder.take_all(part.lines)
    finder.finish()
    blocks = _without_echoes(finder)
    _add_unlabelled(blocks, finder)
    blocks = [block for block in blocks if not block.is_noise()]
    if blocks:
        blocks[-1].warnings += finder.lost
    return blocks


def _found(lines: list[Line], form: Form[Any]) -> Finder:
    finder = Finder(form)
    finder.take_all(lines)
    finder.finish()
    return finder


def _is_reply(quotation: Passage, finder: Finder, last_own: int) -> bool:
    inner, number = _found(quotation.lines, finder.form), quotation.lines[0].number
    is_open = finder.inside and not finder.is_complete()
    if not inner.name and finder.inside and is_open and not quotation.has_author:
        return False  # it may be a frame round the rest of this sheet
    titles = {one.name for one in inner.titles if one.strength >= LIKELY}
    is_headed = any(x.line == number - 1 and x.strength == CERTAIN for x in finder.titles[-1:])
    if is_headed and not (inner.name or titles or quotation.has_author):
        return False  # it is a frame round the numbers below a title
    if inner.read and inner.read <= finder.read and titles <= finder.names:
        return True
    is_answered = last_own > number and not quotation.is_frame
    if not (is_answered or (quotation.has_author and last_own) or inner.name in finder.names):
        return False
    if len(inner.read) > 4:
        cause = "a quoted sheet was passed over; if it is to enter, take it out of the quotation"
        finder.lost.append((number, cause))
    return True


def _without_echoes(finder: Finder) -> list[SheetLines]:
    """A sheet may give an order twice, or a number under two headings. That begins no new one."""
    blocks: list[SheetLines] = []
    for block in finder.blocks:
        if not block.entries:
            continue
        if (
            blocks
            and block.repeated
            and not block.line
            and _is_echo(block, blocks[-1], finder.form)
        ):
            last = blocks[-1]
            for one in block.entries:
                was = last.first(one.field.name)
                if one.field.repeats or not (was and was.value):
                    last.keep([*(x for x in last.entries if x.value or x is not was), one])
                elif one.field in finder.form.orders and one.value and not agree(was, one):
                    last.errors.append((one.line, Message(was.gives, " too; keep one")))
            last.errors += block.errors
            last.misspelt += block.misspelt
            last.warnings += block.warnings
            last.notes += block.notes
        elif not block.is_noise() or block.has(NAME.name) or not block.repeated:
            blocks.append(block)
        elif blocks:
            field, value, line, _ = block.repeated
            blocks[-1].warnings.append((line, f"a second {field.name}, {value}, was passed over"))
    return blocks


def _is_echo(block: SheetLines, last: SheetLines, form: Form[Any]) -> bool:
    again = [(one, was) for one in block.entries if (was := last.first(one.field.name))]
    if block.has(NAME.name):
        return False
    is_alone = len(block.entries) == 1
    if again and all(x.field in form.orders or (is_alone and agree(x, was)) for x, was in again):
        return True
    is_bare = any(Trust.BARE in (one.trust, was.trust) for one, was in again)
    is_same = all(_digits(one.value) == _digits(was.value) != "" for one, was in again)
    return is_bare and is_same and len(again) < (3 if form.unset_is_zero else 5)


def _digits(value: str) -> str:
    return "".join(re.findall("-?[0-9]+", value)[:1])


def _add_unlabelled(blocks: list[SheetLines], finder: Finder) -> None:
    """Give each sheet its title, and the lists, sentences and edits that stand by it."""
    starts, floor, form = [], 0, finder.form
    for block in blocks:
        first = block.entries[0].line
        starts.append(first)
        if not block.has(NAME.name):
            # What stands above "Name: whatever you like" heads the rules, and no sheet.
            floor = max(floor, first - 2 * _REACH, block.prose.get(NAME.name, 0) - 1)
            above = _between(finder.titles, floor + 1, first + 1)
            title = max(above, default=None) or _named_below(block, finder.titles)
            if title := title or _guessed(block, floor, finder):
                block.add(FieldLine(NAME, title.name, title.line, Trust.BARE))
                where = AtLine(title.line, "", instead="a title or a sentence")
                block.notes.append(Message("the name is from ", where))
                starts[-1] = min(title.line, first)
        else:  # an introduction above the Name line may tell more of the same entrant
            above = _between(finder.titles, max(floor + 1, first - _REACH // 2), first)
            own = (one.line for one in above if name_parts(one.name)[:1] == name_words(block)[:1])
            starts[-1] = next(own, first)
        floor = max(entry.line for entry in block.entries)
    if starts and not (blocks[0].has(NAME.name) and starts[0] < blocks[0].entries[-1].line - 1):
        starts[0] -= _REACH // 2
    for block, (start, end) in zip(blocks, pairwise([*starts, 10**9]), strict=False):
        reached, near = max(entry.line for entry in block.entries), []
        for entry in _between(finder.loose, start, end):
            if entry.line > reached + _REACH and not entry.field.repeats:
                break
            reached = max(reached, entry.line)
            near.append(entry)
        if not block.is_noise():
            first, last = block.entries[0].line, max(entry.line for entry in block.entries)
            name = block.first(NAME.name)
            lines = range(start, min(reached + _REACH // 2, end))
            block.said = {at: finder.said[at] for at in lines if at in finder.said}
            if name and name.trust == Trust.LABELLED:  # a sentence above it is not of this sheet
                top = min(first, name.line)
                near = [one for one in near if one.line > top or not one.is_told]
            for heard in _between(finder.heard, start, end):
                near += own_hearsay(block, heard, form)
            add_loose(block, sorted(near, key=lambda entry: entry.line))
            for unknown in _between(finder.unknown, first - 1, min(last + 3, end)):
                add_unknown(block, unknown, form)
            told = (one.field for one in block.entries if one.trust == Trust.PROSE)
            if not block.has(NAME.name) and any(one.unique or one.lists for one in told):
                block.errors.append((block.entries[0].line, 'found no name here; add "Name: ..."'))
    for block in blocks:
        _check_opening(block, finder)
    named = {word: block for block in blocks for word in name_words(block)[:1]}
    for edit in finder.edits:  # of the sheet that it names, or else of the one above it
        pairs = re.finditer(r"\b([A-Z]\w+)(?:'s|:)? (?=(\w+))", edit.text)
        who = next((one for one in pairs if fold(one[1]) in named and form.known(one[2])), None)
        if who:
            add_edit(named[fold(who[1])], edit._replace(text=edit.text[who.end() :]), form)
        elif place := bisect_right(starts, edit.number):
            add_edit(blocks[place - 1], edit, form)
    for line in finder.like_orders:
        if place := bisect_right(starts, line.number):
            warn_if_unread(blocks[place - 1], line, form)


def _check_opening(block: SheetLines, finder: Finder) -> None:
    """The words just above a sheet may show that it is no new entrant."""
    start = min(entry.line for entry in block.entries)
    for line in (start - 2, start - 1):
        text = finder.said.get(line, "")
        if _POSTED_AGAIN.search(text) and not block.has(NAME.name) and finder.names:
            block.errors.append((line, 'whose sheet is posted again here? Add "Name: ..."'))
        if text.startswith("Quote from"):  # a page that is copied as text marks no end to it
            block.warnings.append((line, "this sheet may be only quoted; if so, take it out"))


def _guessed(block: SheetLines, floor: int, finder: Finder) -> Title | None:
    first = block.entries[0].line
    lines = range(max(floor + 1, first - _REACH // 2), first)
    title = guessed_title({at: finder.said[at] for at in lines if finder.said.get(at)}, finder.form)
    if title and title.strength < LIKELY:
        cause = f'{quote(title.name)} was taken for the name; if it is not, add "Name: ..."'
        block.warnings.append((title.line, cause))
    return title


def _named_below(block: SheetLines, titles: list[Title]) -> Title | None:
    below = _between(titles, block.entries[0].line, block.entries[-1].line + 1)
    return next((title for title in below if title.strength >= INTRODUCED), None)


def _between(found: list[Any], start: int, end: int) -> list[Any]:
    first = bisect_left(found, start, key=lambda one: one.line)
    return found[first : bisect_right(found, end - 1, key=lambda one: one.line)]
