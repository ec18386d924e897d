"""Taking a post line by line, and giving each value to its sheet."""

import re
from typing import Any

from tiltyard.sheets.asides import Aside, opened
from tiltyard.sheets.doubts import check_zeros, note_unread, without_dash
from tiltyard.sheets.draft import Unplaced
from tiltyard.sheets.fields import MAX_LINE, NAME, Field
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.headings import Whose, closes, section_at
from tiltyard.sheets.hearsay import REMARKS, Hearsay, bracketed, without_hearsay
from tiltyard.sheets.lines import plain_value, split_line
from tiltyard.sheets.loose import EDIT, EXTRA
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import Scan, scan
from tiltyard.sheets.standing import is_like_an_order
from tiltyard.sheets.starts import is_complete, split_off
from tiltyard.sheets.tables import unfolded
from tiltyard.sheets.titles import CERTAIN, LIKELY, Title, title_of
from tiltyard.sheets.words import is_sentence
from tiltyard.text import fold, quote, without_brackets

_FEWEST_LOST = 4  # so many doubtful lines together are a sheet that was not understood


class Finder:
    def __init__(self, form: Form[Any]) -> None:
        self.form = form
        self.blocks = [SheetLines()]
        self.inside = False  # no prose has come since the last field
        self.text = ""  # of the line being taken
        self.section = ""  # the heading that the next line is under
        self.is_fresh = False  # the last line was a heading
        self.aside: Aside | None = None
        self.titles: list[Title] = []
        self.loose: list[FieldLine] = []  # values without a label, which begin no sheet
        self.said: dict[int, str] = {}  # each line, up to any other's numbers
        self.edits: list[Line] = []
        self.like_orders: list[Line] = []
        self.heard: list[Hearsay] = []
        self.unknown: list[Unplaced] = []
        self.remarks = 0  # how many lines of them have come, with their heading
        self.strays: list[tuple[int, str]] = []  # doubtful lines that await the next field
        self.open_line: int | None = None  # a field whose value may be on the lines below
        self.listing: Field | None = None  # the field whose heading the next line is under
        self.lost: list[tuple[int, str]] = []  # where whole sheets seem to have been passed over
        self.name = ""  # on the last Name line
        self.names: set[str] = set()
        self.dashed = False  # that line was written "Name - Aldo"
        self.read: set[tuple[str, str, str]] = set()  # whose ("" for anyone's), field and value

    def take_all(self, lines: list[Line]) -> None:
        lines = list(unfolded(lines, self.form))
        resume = 0
        for at, line in enumerate(lines):
            if at < resume:
                continue
            if len(line.typed) > MAX_LINE:
                self.take_prose(line.number, self.form.find(line.typed[:80].split(":")[0]))
                continue
            edit = EDIT.match(line.text)
            if is_like_an_order(line.text, self.form, bool(edit)):
                self.like_orders.append(line)
            if edit:
                self.edits.append(line._replace(text=line.text[edit.end() :]))
                self.take_prose(line.number, None)
                continue
            if (resume := at + self.take_section(lines, at)) > at:
                continue
            text, heard = without_hearsay(line, self.form, self.blocks[-1], self.is_remark(line))
            self.heard += heard
            own = line._replace(typed=text, text=text) if heard else line
            inner = list(bracketed(own, self.form, not (self.aside or self.remarks)))
            if inner and self.form.known(text.partition(":")[0]) is NAME:  # they are no username
                text = text[: text.index(inner[0].clause) - 1].rstrip()
                own = own._replace(typed=text, text=text)
            if own.text or ":" in own.typed:
                self.take(own, next((one.text for one in lines[at + 1 : at + 3] if one.text), ""))
            self.heard += [] if self.ends_in_item() else inner

    def take_section(self, lines: list[Line], at: int) -> int:
        """How many lines to pass over, from a heading over numbers that may be another's."""
        if self.aside and closes(lines[at], self.aside, self.form):
            self.release()
        block, aside = self.blocks[-1], self.aside
        section = block.entries and section_at(lines, at, self.form, block.headings)
        if not section or (self.listing and section.length == 1):
            return 0
        top, named = block.entries[0].line, block.first(NAME.name)
        titles = [one for one in self.titles[-20:] if top - 12 < one.line <= top]
        name = named.value if named else max(titles).name if titles else ""
        listed = (one for one in self.loose[-20:] if one.line >= top - 3)
        had = {one.field.name: one for one in (*listed, *block.entries[:200])}
        whose = section.whose(name, had, self.form)
        is_held = aside and aside.is_heading and aside.may_have(section.entries)  # a horse's name
        if whose is Whose.OWN or (is_held and whose is not Whose.OTHERS):
            return 0
        section.report(whose, block, bool(is_held or self.form.aside_in(section.heading)))
        if whose is Whose.LIKELY_OWN:
            return 0
        if not is_held:
            self.release()
        title = title_of(lines[at], "", self.form)
        if title and title.strength == CERTAIN:
            self.titles.append(title)  # it may yet name the next sheet
        self.open_line = None
        return section.length

    def is_remark(self, line: Line) -> bool:
        """Whether it is in the paragraph under such as "Notes"."""
        label = line.text.partition(":")[0]
        if REMARKS.fullmatch(line.text or line.typed):
            self.remarks, self.section = 1, ""
        elif self.form.is_heading(label) or self.form.known(label):
            self.remarks = 0
        elif self.remarks and line.text:
            self.remarks = 0 if line.after_gap and self.remarks > 1 else self.remarks + 1
        return bool(self.remarks)

    def finish(self) -> None:
        self.release()
        self.take_prose(0, None)
        self.loose.sort(key=lambda entry: entry.line)

    def take(self, line: Line, following: str) -> None:
        self.text = line.text
        if line.after_gap and self.blocks[-1].entries and not self.is_fresh:
            self.section = self.section if self.form.known(line.text) else ""
        self.is_fresh = is_heading = self.form.is_heading(line.text)
        found = Scan() if is_heading else scan(line, self.form, self.section)
        title = None if is_heading else title_of(line, following, self.form)
        if line.text.endswith(","):
            self.section = found.section
        if self.aside and self.is_aside(self.aside, line, found, title):
            return None
        self.said[line.number] = line.text.partition(found.aside)[0] if found.aside else line.text
        if is_heading:
            return self.take_heading(fold(without_brackets(line.text)))
        if self.take_item(line, found):
            return None
        listed = (one.field for one in found.entries if one.trust == Trust.LISTED)
        is_gear = any(not (one.unique or one.repeats) for one in listed)
        if title and (title.strength == CERTAIN or not is_gear):
            self.titles.append(title)
            self.names.add(title.name)
        self.listing = None
        if found.caption and self.repeats_this_sheet(found.entries):
            aside = Aside(found.caption, line, (), False, held=found.entries)
            aside.release(self.blocks[-1], self.loose)
            return None
        self.take_line(line, found)
        if found.aside and not (title and title.strength == CERTAIN):
            self.open_aside(line, found)
        return None

    def repeats_this_sheet(self, entries: list[FieldLine]) -> bool:
        """Whether a field comes again, with no title since that could begin another sheet."""
        firm = (self.blocks[-1].first(one.field.name) for one in entries if one.trust <= Trust.BARE)
        titled = max((one.line for one in self.titles[-5:] if one.strength >= LIKELY), default=0)
        return any(one and one.line >= titled for one in firm)

    def open_aside(self, line: Line, found: Scan) -> None:
        self.aside = opened(line, found, self.form, self.blocks[-1], bool(self.titles))
        if not self.aside.may_have(found.after_aside):
            self.release()

    def is_aside(self, aside: Aside, line: Line, found: Scan, title: Title | None) -> bool:
        """Hold the line, if it may be the horse's or the squire's."""
        is_below = line.indent > aside.line.indent + 1 and not line.after_gap
        if is_below and not aside.is_heading and aside.may_have(found.entries):
            aside.hold(line, found.entries)
            return True
        is_named = title or any(one.field is NAME for one in found.entries)
        is_new = (title and title.strength == CERTAIN) or (
            is_named and line.after_gap and aside.lines
        )
        heading = fold(without_brackets(line.text)) if self.is_fresh else ""
        is_own_heading = heading and (aside.fields or heading not in self.blocks[-1].headings)
        is_over = (line.after_gap or aside.is_indented) and not aside.is_heading
        if is_new or is_own_heading or is_over or not aside.may_have(found.entries):
            self.release()
            return False
        if found.aside:
            is_alike = self.form.fields_of(found.aside) == aside.fields
            if is_alike and aside.is_heading and not line.after_gap and not aside.lines:
                aside.lines = 1  # "Bracken, charger" below "Horse"
                return True
            aside.hold(line, found.entries)
            was_heading = aside.is_heading and not line.after_gap
            self.release()
            self.open_aside(line, found)
            if self.aside and was_heading:
                self.aside.is_heading = self.aside.is_theirs = True
                self.aside.lines = 1
            return True
        if line.after_gap and aside.held:
            self.take_found(aside.release(self.blocks[-1], self.loose))
        is_shown = bool(re.search(self.form.their_own, f"{aside.word}: {line.text}"))
        aside.is_theirs |= is_shown and len(self.blocks[-1].entries) > 4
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
        if self.form.known(line.text.partition(" - ")[0]) and found.entries:
            return False  # it has a label of its own, as in "Lance 2 - Teak"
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
        if self.form.passes_over(f"{label} {self.section}"):
            one = None  # "Attack Bonus" under "Spells"
        is_alone = len(entries) < 2 and found.is_simple
        if value is not None and one and (is_alone or not (entries or self.form.is_minor(label))):
            is_plain = not entries or (entries[0].field.name == one.name and entries[0].trust == 0)
            if is_plain and not (one.is_number and entries and not found.strays):
                own = value if found.is_simple or entries else found.first_value
                return self.take_labelled(one, plain_value(one, own), line.number)
        if value is None and self.ends_in_item() and self.inside and is_alone:
            entries = []  # they may be that item's numbers, and not the sheet's
        if re.match(r"(?i)[\w ]*name - ", line.text):
            self.dashed = True
        self.take_found(entries)
        self.unknown += found.unknown
        block = self.blocks[-1]
        if self.form.unset_is_zero and self.inside:
            check_zeros(block, line, self.form)
        if any(entry.trust <= Trust.BARE for entry in entries):
            if found.strays or (self.form.unset_is_zero and is_sentence(line.text)):
                note_unread(block, line.number, line.text, self.form)
        elif found.is_known or any(entry.trust == Trust.LISTED for entry in entries):
            self.open_line = None
            is_own = (
                self.inside and not found.aside and found.section not in self.form.gear_headings
            )
            if found.strays and not entries and is_own:
                note_unread(block, line.number, line.text, self.form)
        elif value is None:
            self.take_bare(line, bool(entries))
        elif entries and found.caption and self.inside:
            cause = f"no field called {quote(label)}; it counts only where no other line does"
            self.doubt(line.number, cause, None)
        else:
            self.take_other(line.number, label, value)
        return None

    def take_found(self, entries: list[FieldLine]) -> None:
        for typed in entries:
            entry = without_dash(typed, self.blocks[-1], self.form, self.dashed)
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
        return has_it or not self.form.belongs(one, self.section) or not self.form.find(one.name)

    def take_bare(self, line: Line, gave_value: bool) -> None:
        """A line with no colon and no firm value: a field that lost its colon, or prose."""
        number, text, words = line.number, line.text, line.text.split()
        named = self.form.find("".join(words[:1])) or self.form.find(" ".join(words[:2]))
        if is_sentence(text):
            return self.take_prose(number, None)
        is_counted = self.ends_in_item() or self.section in self.form.gear_headings
        if self.inside and re.search("[0-9]", text) and not is_counted:
            note_unread(self.blocks[-1], number, text, self.form)
        if named and len(words) > 1 and not text.isupper():
            cause = "is unclear" if gave_value else "was passed over"
            self.doubt(number, f'{quote(text)} {cause}; write "{named.name}: ..."', named)
        elif self.open_line == number - 1:
            one = self.blocks[-1].entries[-1].field
            what = "this line" if one in self.form.orders else quote(text)  # an order is secret
            self.doubt(number, f"{what} was passed over: it can't be read as {one.name}", None)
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
        elif fold(label) and value and not any(title.line == number for title in self.titles[-1:]):
            meant, message = self.form.nearest(label)
            if self.inside and re.search("[0-9]", value):
                note_unread(self.blocks[-1], number, label, self.form)
            if not (self.inside and self.blocks[-1].take_misspelt(meant, value, number, message)):
                self.doubt(number, message, meant)

    def take_prose(self, number: int, one: Field | None) -> None:
        if len(self.strays) >= _FEWEST_LOST and any(NAME.name in why for _, why in self.strays):
            first, why = self.strays[0]
            self.lost.append((first, f"another sheet seems to begin here, but {why}"))
        block = self.blocks[-1]
        if block.is_noise() and not block.has(NAME.name) and not block.repeated:
            self.blocks[-1] = SheetLines(prose=block.prose)
            # They may yet be the first lines of a sheet that a sentence interrupts.
            bare = (entry for entry in block.entries if entry.trust == Trust.BARE)
            self.loose += [entry._replace(trust=Trust.PROSE) for entry in bare]
        if one:
            self.blocks[-1].prose[one.name] = number
        self.inside, self.strays, self.open_line = False, [], None

    def take_heading(self, heading: str) -> None:
        if heading == fold(self.form.headings[0]) and self.is_complete():
            self.blocks.append(SheetLines())
        self.blocks[-1].headings.add(heading)
        lists = (one for one in self.form.fields if heading in map(fold, one.listed_under))
        self.listing = next(lists, None)
        self.inside, self.open_line, self.section = True, None, heading

    def doubt(self, number: int, message: str, meant: Field | None) -> None:
        block = self.blocks[-1]
        if not self.inside:
            self.strays.append((number, message))
        elif meant is NAME and self.is_complete():
            self.blocks.append(SheetLines(warnings=[(number, message)]))
        else:
            block.warnings.append((number, message))

    def take_field(self, entry: FieldLine) -> None:
        block, name = self.blocks[-1], entry.field.name
        earlier = block.first(name)
        if entry.field is NAME:
            if earlier or self.is_complete():
                self.blocks.append(SheetLines())
            self.name, self.section = entry.value, ""
            self.names |= {entry.value} - {""}
        elif earlier and entry.field.lists and self.goes_on(earlier):
            value = f"{earlier.value}; {entry.value}".strip("; ")
            entry = earlier._replace(value=value[: MAX_LINE + 1])
            block.keep([one for one in block.entries if one is not earlier])
        elif earlier and not entry.field.repeats:
            self.blocks.append(split_off(block, earlier, entry, self.titles, self.form))
        block = self.blocks[-1]
        block.add(entry)
        if entry.value:
            self.read |= {(whose, name, entry.value) for whose in ("", self.name)}
        block.warnings += self.strays
        self.inside, self.strays = True, []
        self.open_line = entry.line if not entry.value or entry.field.lists else None

    def goes_on(self, earlier: FieldLine) -> bool:
        """Whether a list's second line adds to it: just below, or as "Spare lance" further down."""
        is_extra = self.inside and EXTRA.match(self.text)
        return self.blocks[-1].entries[-1] is earlier or bool(is_extra)

    def is_complete(self) -> bool:
        return is_complete(self.blocks[-2:], self.form, self.loose, self.titles)
