"""Adding to a sheet what its lists, sentences and later edits say."""

import re
from collections import defaultdict
from typing import Any

from tiltyard.errors import prefixed
from tiltyard.sheets.doubts import note_unread
from tiltyard.sheets.fields import NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.hearsay import Hearsay
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import scan
from tiltyard.sheets.words import name_parts
from tiltyard.text import quote

EDIT = re.compile(
    r"(?i)\(?(?:edit(?:ed)?|eta|update|correction|actually|oops)\b[ 0-9]{0,2}[:,-]? "
    r"|(?:(?:wait|sorry|p\.?s\.?)[:,]? )?(?:please )?(?:make that|scratch that|swap|switch),? "
    r"|(?=[^:]*\b(?:should (?:be|read) [+-]?[0-9]|typo\b.*[0-9]|I meant (?!to)|on second thought"
    r"|(?:make|take|go with)\b.{1,60} instead(?! of)"
    r"|forgot to (?:add|list)|(?:to|must|I'm|I'll|am) (?:withdraw|drop(?:ping)? out)"
    r"|(?:chang|swap|switch|mov)\w* (?:a point|one point|my (?!sheet|post|entry|knight|char))))"
)
EXTRA = re.compile("(?i)spare|backup|second")
# What an edit says the sheet had. Its first words must be a value, so "had forgotten my" is none.
_AS_IT_WAS = re.compile(
    r"(?i)\b(?:had|(?<![a-z]{2} )was|originally|sold|(?:remov|swapp?|replac|trad|ditch|dropp?)e?d?"
    r"|(?:changed|switched)(?: \w+){0,2}(?= from)) (?!(?:in|to|on) )"
    r"(?=(?P<first>(?:(?:the|an?|my|his|her) )?[\w-]+(?: [\w-]+)?))(?P<all>[^:]{1,200}?)"
    r"(?= (?:for|to|with|now|so|but|before|and (?:got|took|bought|added|went))\b"
    r"|[.;!(]|, (?!(?!now)\w+ [0-9])|$)"
)
_MORE = r"(?i)\b(?:also|as well|too|another|extra|more)\b"
_ADDED = rf"{_MORE}|\b(?:add|second|spare)"


def add_loose(block: SheetLines, loose: list[FieldLine]) -> None:
    """Fill the fields that no label gave."""
    by_field: defaultdict[str, list[FieldLine]] = defaultdict(list)
    for entry in loose:
        by_field[entry.field.name].append(entry)
    for name, entries in by_field.items():
        one, given = entries[0].field, block.first(name)
        best = min(entry.trust for entry in entries)
        first, *rest = (entry for entry in entries if entry.trust == best)
        if one.repeats:
            block.add(*(entry for entry in entries if not (given and entry.is_told)))
        elif given and one.lists and best == Trust.LISTED and _is_extra(given, first, block):
            listed = sorted((given, first, *rest), key=lambda entry: entry.line)
            whole = first._replace(value="; ".join(entry.value for entry in listed))
            block.keep([*(entry for entry in block.entries if entry is not given), whole])
        elif given and given.value:
            is_inside = first.line > block.entries[0].line
            if is_inside and not agree(given, first):
                cause = prefixed(f"{quote(first.value)} was passed over", given.gives)
                is_lost = one.lists and (best == Trust.LISTED or re.search(_MORE, first.value))
                (block.errors if is_lost else block.warnings).append((first.line, cause))
        elif one.lists:
            block.add(first._replace(value="; ".join(entry.value for entry in (first, *rest))))
            for entry in entries:
                if entry.trust > best:
                    block.warnings.append((entry.line, f"{quote(entry.value)} was passed over"))
        else:
            block.add(first)
            if other := next((entry for entry in rest if not agree(first, entry)), None):
                both = f"{name} could be {quote(first.value)} or {quote(other.value)}"
                block.errors.append((other.line, f'{both}; write "{name}: ..."'))


def _is_extra(given: FieldLine, listed: FieldLine, block: SheetLines) -> bool:
    """Whether a label only adds to a list above it, as "Spare" does."""
    return listed.line < given.line and bool(EXTRA.match(block.said.get(given.line, "")))


def own_hearsay(block: SheetLines, heard: Hearsay, form: Form[Any]) -> list[FieldLine]:
    """Its values, if it is said of the entrant. Any other is passed over."""
    found = scan(Line(heard.line, heard.clause, heard.clause), form, "").entries
    said = [one._replace(trust=Trust.PROSE) for one in found]
    if heard.in_brackets and all(block.has(one.field.name) for one in said):
        return []
    names, who = name_words(block), name_parts(heard.who.removesuffix("'s"))
    is_named = who and (not names or any(word.startswith(who[0]) for word in names))
    if not heard.is_unclear and (is_named or (heard.in_brackets and not who)):
        return said
    cause = f"{quote(heard.clause)} was passed over; if it is to count, give it a line"
    block.warnings.append((heard.line, cause))
    if heard.is_unclear and not heard.in_brackets:
        note_unread(block, heard.line, heard.clause, form)
    return []


def name_words(block: SheetLines) -> list[str]:
    return name_parts(name.value) if (name := block.first(NAME.name)) else []


def add_edit(block: SheetLines, line: Line, form: Form[Any]) -> None:
    """A remark such as "EDIT: Eye 3" counts. One in a sentence must agree with the sheet."""

    def unless_gone(was: re.Match[str]) -> str:
        first, former = (scan(line._replace(text=one), form, "").entries for one in was.groups())
        return "" if first and not all(_is_there(one, block, form) for one in former) else was[0]

    now = line._replace(text=_AS_IT_WAS.sub(unless_gone, line.text))
    edits = {edit.field.name: edit for edit in scan(now, form, "").entries}
    for name, edit in edits.items():
        given = block.first(name)
        adds = edit.field.lists and re.search(_ADDED, line.text)  # then it is more than is listed
        agrees = given and agree(given, edit)
        if agrees and not adds:
            continue
        is_plain = f"{name} should be {edit.value} " in f"{line.text.rstrip('.!')} "
        if (is_plain or edit.trust <= Trust.BARE) and not edit.field.repeats:
            block.keep([*(one for one in block.entries if one.field.name != name), edit])
            value = "changed" if edit.field in form.orders else edit.value  # which is secret
            block.warnings.append((edit.line, f"{name} is {value}, as this edit says"))
        elif given and edit.field.lists and not agrees and _names_no_more(edit.value, given.value):
            block.warnings.append((edit.line, f"this edit to {name} was taken as made already"))
        else:
            cause = f"this edit seems to change {name}; make the change in the sheet itself"
            block.errors.append((edit.line, cause))
    is_made = re.search("(?i)edit|updat", line.typed)  # in place, unless it says what to change
    named = re.findall(r"[A-Z]\w+|\b\w+(?= to )", now.text)
    if not edits and (not is_made or any(map(form.known, named))):
        cause = f"{quote(line.text)} changed nothing; if it should, change the sheet itself"
        block.warnings.append((line.number, cause))


def _is_there(entry: FieldLine, block: SheetLines, form: Form[Any]) -> bool:
    """Whether the sheet still has what an edit says it had."""
    if not (given := block.first(entry.field.name)):
        return False
    words = (one for one in re.findall(r"[a-z]{4,}", entry.value.lower()) if not form.known(one))
    is_listed = entry.field.lists and any(one in given.value.lower() for one in words)
    return is_listed or agree(given, entry)


def _names_no_more(words: str, given: str) -> bool:
    names = re.findall(r"\b[A-Z][a-z]+|[0-9]+|\b(?:another|second|spare|tip)", words) or [words]
    return all(name.lower() in given.lower() for name in names)


def agree(first: FieldLine, second: FieldLine) -> bool:
    one = first.field
    if not (one.reads(first.value) and one.reads(second.value)):
        return False
    return bool(one.read(first.value) == one.read(second.value))
