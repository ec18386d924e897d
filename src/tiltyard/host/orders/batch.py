"""Reading pasted orders: `Name: order` lines, or private messages with their headers."""

import re
from dataclasses import dataclass

from tiltyard.engine import Id
from tiltyard.engine.orders import MAX_ORDER
from tiltyard.engine.reading.markup import EARLIER_MAIL, MARKUP
from tiltyard.errors import AtLine, Message, Refused
from tiltyard.host.orders.open_turn import OpenTurn, Reading
from tiltyard.text import fold, quote, tidy, without_brackets

MAX_LINES = 2000
MAX_ERRORS = 300

_BULLETS = re.compile(r"^(?:(?:[-*>\u2022]|[0-9]+[.)]) )*@?")
_WHO_AND_WHEN = r": ?(.+?)(?: (?:on|to) .*[0-9].*)?"
# It stands in messages too. `own_words` knows a looser one, which needn't tell whose the quote is.
_ABOVE_A_QUOTE = re.compile(rf"(?i)quote from{_WHO_AND_WHEN}|(.+?) (?:wrote|said)(?: on .*)?:")
_SENDER = re.compile(
    rf"(?i)(?:from|sender|sent by){_WHO_AND_WHEN}"
    r"|(.+?) [-\u2013\u2014] (?:(?:today|yesterday)(?: at)? |[0-9/.,-]+ )?"
    r"[0-9]+:[0-9]{2}(?: ?[ap]m)?"
)
_QUOTED = re.compile(
    r"""(?i)\[quote(?: author| name)?=["']?([^\]]+?)(?:["',;]| \w+=|(?=\]))[^\]]*\]"""
)
_QUOTE_TAG = re.compile(r"(?i)\[(/?)quote\b[^\[\]]{0,200}\]")
_LABEL = re.compile(
    r"(?i)[0-9]|(?:bout|round|pass|[br] ?[0-9]|if|when|ahead|behind|level|tied|otherwise|else|rest"
    r"|default|first|last|final|action|train|buy|sell|purchase|shop|court|edit|p\.?s|order|plan|day"
    r"|lance|wear|today)(?:s|ing)?\b|[br][0-9]"
)
_HEADER = re.compile(r"(?i)(?:subject|sent|date|to|re|cc|bcc):|\u00ab .*\u00bb$")
_AFTER_A_NAME = re.compile("[:\uff1a]| [-\u2013\u2014] ")


@dataclass
class _Written:
    line: int
    name: str  # "" if it is nobody's
    text: str
    sender: str = ""  # as a message's header gives it
    inside: str = ""  # whose message it stands in, if that is someone else's
    is_copied: bool = False  # its header is one that a forum puts above a quote


def read_batch(turn: OpenTurn, text: str) -> tuple[dict[Id, Reading], list[str]]:
    """The good orders, and the errors. Of two orders from one player, the later counts."""
    turn.check_in_play()
    errors: list[str] = []
    good, reader = {}, _Reader(turn)
    for one in reader.split(text):
        try:
            if one.inside:
                raise Refused(
                    f"this stands in the message from {one.inside}; if {one.name} sent it, "
                    "enter it by itself"
                )
            if one.sender:
                one.name = one.name or reader.names.find(one.sender)
            elif not one.name:
                typed, colon, one.text = one.text.partition(":")
                if not colon:
                    raise Refused(f'can\'t read {quote(typed)}; write "Name: order"')
                one.name = reader.names.find(typed)
            entrant = reader.ids[one.name]
            good[entrant] = turn.reading(entrant, one.text)._replace(is_later=entrant in good)
        except Refused as error:
            if not one.inside:  # their last word is unclear, so an earlier one may not stand
                good.pop(reader.ids.get(one.name, ""), None)
            whose = (f" ({one.name}): ", f"{one.name}: ") if one.name else (": ", "")
            errors.append(Message(AtLine(one.line, "", *whose), "; ".join(error.args)))
        if len(errors) > MAX_ERRORS:
            raise Refused(errors[0], f"over {MAX_ERRORS} lines are refused, so none was kept")
    if not good and not errors:
        raise Refused('found no orders; write "Name: order", one to a line')
    return good, errors


class _Reader:
    def __init__(self, turn: OpenTurn) -> None:
        self.turn, self.ids, self.names = turn, turn.state.ids(), turn.state.names()

    def split(self, text: str) -> list[_Written]:
        lines = text.splitlines()
        if len(lines) > MAX_LINES:
            raise Refused(f"that is {len(lines):,} lines; the limit is {MAX_LINES:,}")
        found: list[_Written] = []
        last = None  # the order that the next line may go on with
        author = ""  # of the message that is being read
        quoting = 0  # how many quotes are open within that message
        wrapped = False  # whether the message is itself a quote, as the GM pasted it
        for number, raw in enumerate(lines, 1):
            if len(raw) > MAX_ORDER:
                cause = f" is too long; the limit is {MAX_ORDER:,} characters"
                raise Refused(Message(AtLine(number, "", instead="a line"), cause))
            line = tidy(raw)
            bare = _BULLETS.sub("", MARKUP.sub("", line).strip())
            cells = tidy(raw.strip().replace("\t", ": ", 1))  # copied from a spreadsheet
            message = last if last and last.sender else None
            depth = sum(-1 if tag[1] else 1 for tag in _QUOTE_TAG.finditer(line))
            opens = _QUOTE_TAG.match(line)
            quotes = (opens and not opens[1]) or (line.startswith(">") and last and last.name)
            if (
                last
                and (quoting or quotes)
                and (author or not last.text or not self.is_a_post(line))
            ):
                last.text = f"{last.text}\n{line}".strip()  # the reader passes over what it quotes
                quoting = max(quoting + depth, -wrapped)
            elif last and self.is_quoted_in(last, line, bare):
                last.text = f"{last.text}\n{line}".strip()
                author = author or last.name
            elif header := self.header(line, bare):
                found.append(last := _Written(number, self.who(header[0]), header[1], header[0]))
                last.is_copied = bool(_ABOVE_A_QUOTE.fullmatch(bare[:200]))
                author, wrapped = last.name or last.sender, bool(opens)
                quoting = depth - wrapped
            elif named := self.named(line) or self.named(bare) or self.named(cells):
                found.append(last := _Written(number, *named))
                quoting = max(depth, -wrapped)
            elif last and depth:
                last.text = f"{last.text}\n{line}".strip()
                quoting = max(depth, -wrapped)
            elif _HEADER.match(bare):
                pass
            elif not fold(bare) or bare.startswith("#"):
                if message and message.text:
                    message.text += "\n"
                last = None if last and last.text and not message else last
            elif self.who(bare) and not (last and self.reads(last.name, bare)):
                if not last or last.name != self.who(bare):  # else it is their signature
                    found.append(last := _Written(number, self.who(bare), ""))
            elif message:
                message.text = f"{message.text}\n{line}".strip()
            elif last and self.goes_on(last.name, bare):
                last.text = f"{last.text}\n{line}".strip()
            else:
                found.append(_Written(number, "", bare))
                last = None
            if last and author and last.name not in ("", author):
                last.inside = author  # or a player could order for a rival
            if quoting < 0:
                if last and (tags := list(_QUOTE_TAG.finditer(last.text))):
                    last.text = last.text[: tags[-1].start()]
                last, author, quoting, wrapped = None, "", 0, False
        return found

    def is_a_post(self, line: str) -> bool:
        """Whether a quoted line is a whole "Name: order" that the GM copied."""
        return line.startswith(">") and bool(self.named(_BULLETS.sub("", line)))

    def is_quoted_in(self, last: _Written, line: str, bare: str) -> bool:
        """Whether it heads an earlier message that this one repeats, with no tags around it."""
        if EARLIER_MAIL.match(line):
            return True
        if not (last.name or last.sender):
            return False
        if _ABOVE_A_QUOTE.fullmatch(bare[:200]) or bare.partition(":")[0].endswith(" wrote"):
            return not (last.is_copied and last.text)
        above = last.text.strip().rpartition("\n")[2]
        return bool(_SENDER.fullmatch(bare[:200]) and EARLIER_MAIL.match(above))

    def header(self, line: str, bare: str) -> tuple[str, str] | None:
        """Who sent the message that begins here, and its first words."""
        if quoted := _QUOTED.match(line):
            return quoted[1], MARKUP.sub("", line[quoted.end() :])
        sent = len(bare) <= 200 and (_ABOVE_A_QUOTE.fullmatch(bare) or _SENDER.fullmatch(bare))
        return (sent[sent.lastindex or 0], "") if sent else None

    def who(self, typed: str) -> str:
        fits = self.names.fitting(typed) or self.names.fitting(without_brackets(typed))
        return fits[0] if len(fits) == 1 else ""

    def named(self, line: str) -> tuple[str, str] | None:
        """Names may hold colons and dashes themselves, so the longest that fits is taken."""
        for mark in reversed(list(_AFTER_A_NAME.finditer(line[:200]))[:6]):
            if name := self.who(line[: mark.start()].strip()):
                return name, line[mark.end() :].strip()
        return None

    def goes_on(self, name: str, line: str) -> bool:
        """Whether a line is more of this player's order, and not a misspelt name's."""
        label, colon, _ = line.partition(":")
        if not colon or self.turn.tournament.form.find(label) or len(label.split()) > 3:
            return True
        return bool(_LABEL.match(label))

    def reads(self, name: str, line: str) -> bool:
        try:
            self.turn.reading(self.ids[name], line)
        except Refused:
            return False
        return True
