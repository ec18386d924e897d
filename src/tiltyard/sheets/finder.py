"""Taking a post line by line, and deciding where each sheet begins."""

import re
from typing import Any

from tiltyard.sheets.asides import Aside
from tiltyard.sheets.fields import MAX_LINE, NAME, Field
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.hearsay import without_hearsay
from tiltyard.sheets.lines import plain_value, split_line
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import Scan, fields_named, scan
from tiltyard.sheets.titles import CERTAIN, LIKELY, Title, title_of
from tiltyard.sheets.words import is_sentence
from tiltyard.text import closest, fold, quote, without_brackets

_FEWEST_LOST = 4  # so many doubtful lines together are a sheet that was not understood
_EDIT = re.compile(
    r"(?i)\(?(?:edit(?:ed)?|eta|update|correction|actually|oops)\b[ 0-9]{0,2}[:,-]? "
)
# Numbers that would otherwise be left at 0: "Balance and Eye 3", "Eye III", "Eye ***".
_UNCLEAR = re.compile(
    r"(?<!\w)(?<![Nn]o )[A-Z][a-z]+(?: and | ?[/&] ?)[A-Z][a-z]+:? [1-9]"
    r"|^\w+ (?:I{1,3}|\*{1,3})(?:$|,)"
)
_THE_REST = re.compile(
    r"(?i)\b(?:the rest|everything else|all others?|others)(?: at| are|:)? [1-9]\b"
)


class Finder:
    def __init__(self, form: Form[Any]) -> None:
        self.form = form
        self.blocks = [SheetLines()]
        self.rank = {one.name: place for place, one in enumerate(form.all_fields)}
        self.inside = False  # no prose has come since the last field
        self.text = ""  # of the line being taken
        self.section = ""  # the heading that the next line is under
        self.is_fresh = False  # the last line was a heading
        self.aside: Aside | None = None
        self.titles: list[Title] = []
        self.loose: list[FieldLine] = []  # values without a label, which begin no sheet
        self.edits: list[FieldLine] = []
        self.strays: list[tuple[int, str]] = []  # doubtful lines that await the next field
        self.open_line: int | None = None  # a field whose value may be on the lines below
        self.listing: Field | None = None  # the field whose heading the next line is under
        self.lost: list[tuple[int, str]] = []  # where whole sheets seem to have been passed over
        self.name = ""  # on the last Name line
        self.names: set[str] = set()
        self.dashed = False  # that line was written "Name - Aldo"
        self.read: set[tuple[str, str, str]] = set()  # whose ("" for anyone's), field and value

    def take_all(self, lines: list[Line]) -> None:
        for at, line in enumerate(lines):
            if len(line.typed) > MAX_LINE:
                self.take_prose(line.number, self.form.find(line.typed[:80].split(":")[0]))
                continue
            text, clauses = without_hearsay(line.text, self.form)
            own = line._replace(typed=text, text=text) if clauses else line
            if own.text or ":" in own.typed:
                self.take(own, next((one.text for one in lines[at + 1 : at + 3] if one.text), ""))
            for clause in clauses:
                cause = f"{quote(clause)} was passed over; if it is to count, give it a line"
                self.blocks[-1].warnings.append((line.number, cause))

    def finish(self) -> None:
        self.release()
        self.take_prose(0, None)

    def take(self, line: Line, following: str) -> None:
        self.text = line.text
        if edit := _EDIT.match(line.text):
            self.edits += scan(line._replace(text=line.text[edit.end() :]), self.form, "").entries
            return self.take_prose(line.number, None)
        if line.after_gap and self.blocks[-1].entries and not self.is_fresh:
            self.section = ""
        self.is_fresh = is_heading = self.form.is_heading(line.text)
        found = Scan() if is_heading else scan(line, self.form, self.section)
        title = None if is_heading else title_of(line, following, self.form)
        if line.text.endswith(","):
            self.section = found.section
        if self.aside and self.is_aside(self.aside, line, found, title):
            return None
        if is_heading:
            return self.take_heading(fold(without_brackets(line.text)))
        if self.take_item(line, found):
            return None
        listed = (one.field for one in found.entries if one.trust == Trust.LISTED)
        is_gear = any(not (one.unique or one.repeats) for one in listed)
        if title and (title.strength == CERTAIN or not is_gear):
            self.titles.append(title)
        self.listing = None
        if found.caption and self.inside and not (title and title.strength >= LIKELY):
            aside = Aside(found.caption, line, (), False, held=found.entries)
            if any(
                one.trust <= Trust.BARE and self.blocks[-1].has(one.field.name)
                for one in aside.held
            ):
                aside.release(self.blocks[-1], self.loose)
                return None
        self.take_line(line, found)
        if found.aside and not (title and title.strength == CERTAIN):
            self.open_aside(line, found)
        return None

    def open_aside(self, line: Line, found: Scan) -> None:
        text = without_brackets(line.text).rstrip(":")
        is_short = len(text.split()) < 6 and not re.search(r"[0-9]{2}|d6|[.!]$", text)
        is_heading = fold(text) == fold(found.aside) or (
            is_short and ":" not in text and not line.is_item and len(self.blocks[-1].entries) > 4
        )
        is_begun = self.blocks[-1].entries or (is_heading and line.is_stressed and self.titles)
        is_heading = (is_heading or line.typed[0] in "#=") and bool(is_begun)
        fields = self.form.fields_of(found.aside)
        self.aside = Aside(found.aside, line, fields, is_heading, is_heading)
        self.aside.held += found.after_aside
        if not self.aside.may_have(found.after_aside):
            self.release()

    def is_aside(self, aside: Aside, line: Line, found: Scan, title: Title | None) -> bool:
        """Hold the line, if it may be the horse's or the squire's."""
        is_below = line.indent > aside.line.indent + 1 and not line.after_gap
        if is_below and not aside.is_heading and aside.may_have(found.entries):
            aside.hold(line, found.entries)
            return True
        is_new = title and (title.strength == CERTAIN or (line.after_gap and aside.lines))
        heading = fold(without_brackets(line.text)) if self.is_fresh else ""
        is_own_heading = heading and (aside.fields or heading not in self.blocks[-1].headings)
        is_over = (line.after_gap or aside.is_indented) and not aside.is_heading
        if is_new or is_own_heading or is_over or not aside.may_have(found.entries):
            self.release()
            return False
        if found.aside:
            is_alike = self.form.fields_of(found.aside) == aside.fields
            if is_alike and aside.is_heading and not line.after_gap and not aside.lines:
                return True  # "Bracken, charger" below "Horse"
            aside.hold(line, found.entries)
            was_heading = aside.is_heading and not line.after_gap
            self.release()
            self.open_aside(line, found)
            if self.aside and was_heading:
                self.aside.is_heading = self.aside.is_theirs = True
            return True
        if line.after_gap and aside.held:
            self.take_found(aside.release(self.blocks[-1], self.loose))
        aside.is_theirs |= self.form.is_theirs(line.text) and len(self.blocks[-1].entries) > 4
        aside.hold(line, found.entries)
        return True

    def release(self) -> None:
        if aside := self.aside:
            self.aside = None
            self.take_found(aside.release(self.blocks[-1], self.loose))

    def take_item(self, line: Line, found: Scan) -> bool:
        """Take a line that goes on from the one above: an item of a list, or a label's value."""
        label, value = split_line(line.typed)
        if value is not None and (self.form.known(label) or self.form.is_heading(label)):
            return False
        one, block = self.listing, self.blocks[-1]
        if one and (line.is_item or re.search("[0-9]", line.text)) and one.reads(line.text):
            self.take_field(FieldLine(one, line.text, line.number))
            return True
        if self.open_line is None or not block.entries:
            return False
        one, before, number, _ = block.entries[-1]
        if value is not None or any(entry.field.name != one.name for entry in found.entries):
            return False
        more = f"{before}; {line.text}" if before else line.text
        if is_sentence(line.text) or len(more) > MAX_LINE or not one.reads(more):
            return False
        block.keep([*block.entries[:-1], FieldLine(one, more, number)])
        self.open_line = line.number if one.lists else None
        return True

    def take_line(self, line: Line, found: Scan) -> None:
        label, value = split_line(line.typed)
        one, entries = self.form.known(label), found.entries
        is_alone = len(entries) < 2 and found.is_simple
        if value is not None and one and (is_alone or not entries):
            is_plain = not entries or (entries[0].field.name == one.name and entries[0].trust == 0)
            if is_plain and not (one.is_number and entries and not found.strays):
                return self.take_labelled(one, plain_value(one, value), line.number)
        last = self.blocks[-1].entries[-1:]
        if value is None and last and last[0].field.listed_under and self.inside and is_alone:
            entries = []  # they may be that item's numbers, and not the sheet's
        if re.match(r"(?i)[\w ]*name - ", line.text):
            self.dashed = True
        self.take_found(entries)
        if self.form.unset_is_zero and _UNCLEAR.search(line.typed) and self.inside:
            self.note_unread(line)
        if self.form.unset_is_zero and entries and (rest := _THE_REST.search(line.text)):
            cause = f"{quote(rest[0])} is unclear; give each its own number"
            self.blocks[-1].errors.append((line.number, cause))
        if any(entry.trust <= Trust.BARE for entry in entries):
            if found.strays or (self.form.unset_is_zero and is_sentence(line.text)):
                self.note_unread(line)
        elif found.is_known or any(entry.trust == Trust.LISTED for entry in entries):
            self.open_line = None
            if found.strays and not entries and self.inside and not found.aside:
                self.note_unread(line)
        elif value is None:
            self.take_bare(line)
        else:
            self.take_other(line.number, label, value)
        return None

    def take_found(self, entries: list[FieldLine]) -> None:
        for entry in entries:
            is_odd = entry.trust == Trust.BARE and not self.form.has_signs  # "Sword -11"
            is_odd = is_odd and bool(re.match("-[0-9]", entry.value))
            if entry.value.startswith("- ") or (is_odd and entry.field.reads(entry.value)):
                bare = entry.value[1:].lstrip()
                is_in_doubt = is_odd or (self.form.has_signs and not self.dashed)
                if is_in_doubt and entry.field.reads(f"-{bare}"):
                    name = entry.field.name
                    cause = (
                        f'the dash after {name} may be a minus; write "{name}: +{bare}" or -{bare}'
                    )
                    self.blocks[-1].errors.append((entry.line, cause))
                entry = entry._replace(value=bare)
            if entry.trust > Trust.BARE:
                self.loose.append(entry)
            elif entry.field.is_number:
                self.take_field(entry)
            else:
                self.take_labelled(entry.field, entry.value, entry.line)

    def take_labelled(self, one: Field, value: str, number: int) -> None:
        if is_sentence(value) and (one is NAME or not one.reads(value)):
            self.take_prose(number, one)
        elif one.is_number and not re.search("[0-9]", value) and self.is_gear(one, value):
            self.open_line = None
        else:
            self.take_field(FieldLine(one, value, number))

    def is_gear(self, one: Field, value: str) -> bool:
        """Such as "Sword: his father's", on a sheet that has the skill."""
        has_it = bool(value) and self.blocks[-1].has(one.name)
        return has_it or not self.form.belongs(one, self.section) or one.name not in self.rank

    def note_unread(self, line: Line) -> None:
        aside = self.form.aside_in(line.text)
        for one in fields_named(line.text[: aside.start() if aside else None], self.form):
            self.blocks[-1].unread.setdefault(one.name, line.number)

    def take_bare(self, line: Line) -> None:
        """A line with no colon that gave nothing: a field that lost its colon, or prose."""
        number, text, words = line.number, line.text, line.text.split()
        named = self.form.find("".join(words[:1])) or self.form.find(" ".join(words[:2]))
        if is_sentence(text):
            return self.take_prose(number, None)
        if self.inside and re.search("[0-9]", text) and not self.ends_in_item():
            self.note_unread(line)
        if named and len(words) > 1 and not text.isupper():
            self.doubt(number, f'{quote(text)} was passed over; write "{named.name}: ..."', named)
        elif self.open_line == number - 1:
            name = self.blocks[-1].entries[-1].field.name
            self.doubt(number, f"{quote(text)} was passed over: it can't be read as {name}", None)
        else:
            self.take_prose(number, None)
        self.open_line = None
        return None

    def ends_in_item(self) -> bool:
        return any(entry.field.listed_under for entry in self.blocks[-1].entries[-1:])

    def take_other(self, number: int, label: str, value: str) -> None:
        self.open_line = None
        if is_sentence(value) or not 0 < len(label.split()) <= 3 or value.startswith("//"):
            self.take_prose(number, None)
        elif self.inside and (one := self.form.other(label, value)):
            self.take_field(FieldLine(one, plain_value(one, value), number))
        elif value and not any(title.line == number for title in self.titles[-1:]):
            near = closest(label, self.rank, 0.65)
            fix = f"did you mean {near}?" if near else "it was passed over"
            message, meant = f"no field called {quote(label)}; {fix}", self.form.find(near or "")
            if not (self.inside and self.blocks[-1].take_misspelt(meant, value, number, message)):
                self.doubt(number, message, meant)

    def take_prose(self, number: int, one: Field | None) -> None:
        if len(self.strays) >= _FEWEST_LOST and any(NAME.name in why for _, why in self.strays):
            first, why = self.strays[0]
            self.lost.append((first, f"another sheet seems to begin here, but {why}"))
        block = self.blocks[-1]
        if block.is_noise() and not block.has(NAME.name) and not block.repeated:
            self.blocks[-1] = SheetLines(prose=block.prose)
        if one:
            self.blocks[-1].prose[one.name] = number
        self.inside, self.strays, self.open_line = False, [], None

    def take_heading(self, heading: str) -> None:
        block = self.blocks[-1]
        if heading == fold(self.form.headings[0]) and self.is_complete(block):
            self.blocks.append(SheetLines())
        self.blocks[-1].headings.add(heading)
        lists = (one for one in self.form.fields if heading in map(fold, one.listed_under))
        self.listing = next(lists, None)
        self.inside, self.open_line, self.section = True, None, heading

    def doubt(self, number: int, message: str, meant: Field | None) -> None:
        block = self.blocks[-1]
        if not self.inside:
            self.strays.append((number, message))
        elif meant is NAME and self.is_complete(block):
            self.blocks.append(SheetLines(warnings=[(number, message)]))
        else:
            block.warnings.append((number, message))

    def take_field(self, entry: FieldLine) -> None:
        block, name = self.blocks[-1], entry.field.name
        earlier = block.first(name)
        if entry.field is NAME:
            if earlier or self.is_complete(block):
                self.blocks.append(SheetLines())
            self.name, self.section = entry.value, ""
            self.names |= {entry.value} - {""}
        elif earlier and entry.field.lists and self.goes_on(earlier):
            value = f"{earlier.value}; {entry.value}".strip("; ")
            entry = earlier._replace(value=value[: MAX_LINE + 1])
            block.keep([one for one in block.entries if one is not earlier])
        elif earlier and not entry.field.repeats:
            self.begin_again(earlier, entry)
        block = self.blocks[-1]
        block.add(entry)
        if entry.value:
            self.read |= {(whose, name, entry.value) for whose in ("", self.name)}
        block.warnings += self.strays
        self.inside, self.strays = True, []
        self.open_line = entry.line if not entry.value or entry.field.lists else None

    def goes_on(self, earlier: FieldLine) -> bool:
        """Whether a list's second line adds to it: just below, or as "Spare lance" further down."""
        is_extra = self.inside and re.match("(?i)spare|backup|second", self.text)
        return self.blocks[-1].entries[-1] is earlier or bool(is_extra)

    def is_complete(self, block: SheetLines) -> bool:
        required = [one.name for one in self.form.fields if one.required]
        if len(block.entries) > 1 and all(map(block.has, required)):
            return True
        # What is required may be in a list or a sentence.
        return (
            len(block.entries) > 3
            and bool(self.loose)
            and self.loose[-1].line > block.entries[0].line
        )

    def begin_again(self, earlier: FieldLine, entry: FieldLine) -> None:
        """A field's second showing begins a sheet, which may have begun some lines above."""
        block, new = self.blocks[-1], SheetLines(repeated=entry)
        titles = [one for one in self.titles[-20:] if one.line > earlier.line]
        title = max(titles, default=None)
        if title and (title.strength >= LIKELY or title.line > block.entries[-1].line):
            cut = sum(one.line < title.line for one in block.entries)
            new.line = title.line if title.strength >= LIKELY else 0
        else:
            cut = self.wrapped_around(block, entry.field.name)
        new.add(*block.entries[cut:])
        block.keep(block.entries[:cut])
        block.repeated = block.repeated or entry
        self.blocks.append(new)

    def wrapped_around(self, block: SheetLines, name: str) -> int:
        """How many lines are a sheet's own, where its last are really the first of the next."""
        ranks = [self.rank.get(entry.field.name, len(self.rank)) for entry in block.entries]
        rank, cut = self.rank.get(name, 0), len(ranks)
        while cut and ranks[cut - 1] < rank:
            cut -= 1
        return len(ranks) if not cut or ranks[cut - 1] == rank else cut
