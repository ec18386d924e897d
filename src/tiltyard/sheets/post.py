"""Finding sheets in a forum post: `Field: value` lines among prose and markup."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiltyard.errors import Refused
from tiltyard.sheets.form import NAME, Field, Form
from tiltyard.text import closest, fold, quote, tidy, without_brackets

MAX_LINE = 2000  # no field is longer, so a longer line is prose

_TAGS = r"[bius*]|colou?r|size|font|center|left|right|quote|spoiler|code|list|li|indent|hr"
_TAG = re.compile(rf"\[/?(?:{_TAGS})(?:[= ][^\[\]]*)?\]", re.IGNORECASE)
_LEADING = re.compile(
    rf"(?:{_TAG.pattern}|[\s>#*_`\u2022\u00b7+-]|[0-9]{{1,2}}[.)] )*", re.IGNORECASE
)
_WRAPPED = re.compile(
    r"\[(b|i|u|color|size)(?:=[^\[\]]*)?\](.+)\[/\1\]|(\*\*|__)(.+)\3", re.IGNORECASE
)
_SMALL_WORDS = {"the", "of", "de", "du", "la", "le", "van", "von", "der", "and", "a", "with"}


class Entry(NamedTuple):
    field: Field
    value: str
    line: int


@dataclass
class Block:
    """The lines of one sheet."""

    entries: list[Entry] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    errors: list[tuple[int, str]] = field(default_factory=list)
    headings: set[str] = field(default_factory=set)
    prose: dict[str, int] = field(default_factory=dict)  # fields' lines that read as sentences
    repeated: Entry | None = None  # a field's second showing, which began or ended this block
    line: int = 0  # where it stands, if no entry says

    def is_noise(self) -> bool:
        """A blank form, or one line of prose that happens to open with a field's name."""
        filled = [entry for entry in self.entries if entry.value]
        return len(filled) < 2 and not any(_reads(one, value) for one, value, _ in filled)

    def has(self, name: str) -> bool:
        return any(entry.field.name == name for entry in self.entries)


def find_blocks(text: str, form: Form[Any]) -> list[Block]:
    finder = _Finder(form)
    for number, line in enumerate(re.split(r"\r\r\n|\r\n|[\n\r\u2028\u2029\x85]", text), 1):
        if line := tidy(line):
            finder.take(number, line)
    return [block for block in finder.blocks if not block.is_noise()]


def split_line(line: str) -> tuple[str, str | None]:
    """A line's label and value, without the markup around them."""
    label, colon, value = line.replace("\uff1a", ":").partition(":")
    if not colon:
        label, colon, value = _TAG.sub("", line).partition("=")
    markup = "".join(_LEADING.findall(label)[:1])
    bare = _unmarked(label[len(markup) :])
    # Only markup that the label opened is taken off the value, so "Aldo [b]" stays whole.
    for opened in re.findall(r"\[(\w+)[^\[\]]*\]|(\*{1,3}|_{1,3}|`)(?![ *_])", markup)[::-1]:
        closer = f"[/{opened[0].lower()}]" if opened[0] else opened[1]
        value = value.strip()
        if closer in label[len(markup) :].lower():
            continue
        if value.lower().startswith(closer):
            value = value[len(closer) :]
        elif value.lower().endswith(closer):
            value = value[: -len(closer)]
    return bare, value.strip() if colon else None


def _unmarked(text: str) -> str:
    return _TAG.sub("", text).replace("**", "").strip(" *_`")


def plain_value(one: Field, value: str) -> str:
    """A value without markup. A name loses only a pair of tags around the whole of it."""
    if one is not NAME:
        return _unmarked(value)
    while wrapped := _WRAPPED.fullmatch(value):
        value = (wrapped[2] or wrapped[4]).strip()
    return value


def is_sentence(value: str) -> bool:
    text = without_brackets(_unmarked(value))
    words = (text.lower() if text.isupper() else text).split()
    plain = [word for word in words if word[0].islower() and word not in _SMALL_WORDS]
    if len(words) < 4 or re.match(r"[+-]?[0-9]", text):
        return False
    return len(plain) >= 8 or (len(plain) >= 2 and text.endswith((".", "!", "?")))


class _Finder:
    """Takes a post line by line, and decides where each sheet begins."""

    def __init__(self, form: Form[Any]) -> None:
        self.form = form
        self.blocks = [Block()]
        self.headings = {fold(heading) for heading in form.headings}
        self.rank = {one.name: place for place, one in enumerate(form.all_fields)}
        self.inside = False  # no prose has come since the last field
        self.strays: list[tuple[int, str]] = []  # doubtful lines that await the next field
        self.open_line: int | None = None  # a field whose value may be on the lines below

    def take(self, number: int, line: str) -> None:
        label, value = split_line(line) if len(line) <= MAX_LINE else (line[:80].split(":")[0], "")
        one = self.form.find(label) or self.form.find(without_brackets(label))
        if len(line) > MAX_LINE:
            self.take_prose(number, one)
        elif fold(label) in self.headings and not value:
            self.take_heading(fold(label))
        elif value is None:
            self.take_bare(number, label)
        elif one is None:
            self.take_other(number, label, value)
        elif is_sentence(value) and (one is NAME or not _reads(one, plain_value(one, value))):
            self.take_prose(number, one)
        else:
            self.take_field(Entry(one, plain_value(one, value), number))

    def take_prose(self, number: int, one: Field | None) -> None:
        if self.blocks[-1].is_noise() and not self.blocks[-1].has(NAME.name):
            self.blocks[-1] = Block(prose=self.blocks[-1].prose)
        if one:
            self.blocks[-1].prose[one.name] = number
        self.inside, self.strays, self.open_line = False, [], None

    def take_heading(self, heading: str) -> None:
        block = self.blocks[-1]
        first = heading == fold(self.form.headings[0])
        if heading in block.headings or (first and self.is_complete(block)):
            self.blocks.append(Block())
        self.blocks[-1].headings.add(heading)
        self.inside, self.open_line = True, None

    def take_bare(self, number: int, label: str) -> None:
        """A line with no colon: a value under its label, a field that lost its colon, or prose."""
        if not fold(label):
            return
        entries = self.blocks[-1].entries
        if self.open_line is not None and not is_sentence(label):
            one, value, line = entries[-1]
            more = f"{value}; {label}" if value else label
            if len(more) <= MAX_LINE and _reads(one, more):
                entries[-1] = Entry(one, more, line)
                self.open_line = number if one.lists else None
                return
        words = label.split()
        named = self.form.find(words[0]) or self.form.find(" ".join(words[:2]))
        if named and len(words) > 1 and not is_sentence(label) and not label.isupper():
            self.doubt(number, f'{quote(label)} was passed over; write "{named.name}: ..."', named)
        elif self.open_line == number - 1 and not is_sentence(label):
            name = entries[-1].field.name
            self.doubt(number, f"{quote(label)} was passed over: it can't be read as {name}", None)
        else:
            self.take_prose(number, None)
            return
        self.open_line = None

    def take_other(self, number: int, label: str, value: str) -> None:
        self.open_line = None
        if is_sentence(value) or not 0 < len(label.split()) <= 3 or value.startswith("//"):
            self.take_prose(number, None)
        elif self.inside and (one := self.form.other(label, value)):
            self.take_field(Entry(one, plain_value(one, value), number))
        elif value:
            near = closest(label, self.rank, 0.65)
            fix = f"did you mean {near}?" if near else "it was passed over"
            self.doubt(number, f"no field called {quote(label)}; {fix}", self.form.find(near or ""))

    def doubt(self, number: int, message: str, meant: Field | None) -> None:
        block = self.blocks[-1]
        if not self.inside:
            self.strays.append((number, message))
        elif meant is NAME and self.is_complete(block):
            self.blocks.append(Block(warnings=[(number, message)]))
        else:
            block.warnings.append((number, message))

    def take_field(self, entry: Entry) -> None:
        block, name = self.blocks[-1], entry.field.name
        if entry.field is NAME:
            if block.has(name) or self.is_complete(block):
                self.blocks.append(Block())
        elif block.has(name) and not entry.field.repeats:
            self.blocks.append(Block(self.wrapped_around(block, name), repeated=entry))
            block.repeated = entry
        block = self.blocks[-1]
        block.entries.append(entry)
        block.warnings += self.strays
        self.inside, self.strays = True, []
        self.open_line = entry.line if not entry.value or entry.field.lists else None

    def is_complete(self, block: Block) -> bool:
        required = [one.name for one in self.form.fields if one.required]
        return len(block.entries) > 1 and all(map(block.has, required))

    def wrapped_around(self, block: Block, name: str) -> list[Entry]:
        """Take back the last lines of a sheet, where they are really the first of the next."""
        ranks = [self.rank.get(entry.field.name, len(self.rank)) for entry in block.entries]
        rank, cut = self.rank.get(name, 0), len(ranks)
        while cut and ranks[cut - 1] < rank:
            cut -= 1
        if not cut or ranks[cut - 1] == rank:
            return []
        block.entries, moved = block.entries[:cut], block.entries[cut:]
        return moved


def _reads(one: Field, value: str) -> bool:
    try:
        one.read(value)
    except Refused:
        return False
    return True
