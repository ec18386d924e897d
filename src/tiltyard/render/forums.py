"""BBCode, in the dialects of the common forums as they are first installed."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from tiltyard.engine import Block, Table
from tiltyard.render.layout import dice_gathered, lines
from tiltyard.render.markdown import GAP
from tiltyard.text import printable

# One character of each thing that a forum would not show as it was typed.
_LIVE = re.compile(
    r"""
      \[                                          # a tag
    | @(?=\S)                                     # a mention
    | ^/(?=me\b)                                  # an action, on SMF
    | (?!:[0-9]{2}|://)[:;](?=\S)                 # most smileys, but no time or address
    | (?<=\b8)\) | (?<=\b8-)\) | (?<=\?)\?(?=\?) | (?<=\^)-(?=\^) | (?<=\bO)0\b
    | (?<=\b[oO])_(?=[oO]\b) | \((?=[yn]\))       # the other smileys
    """,
    re.VERBOSE,
)
_LIVE_OR_MARKDOWN = re.compile(rf"{_LIVE.pattern} | [*_~`] | ^[#>+-] | ^[0-9]+\.$", re.VERBOSE)

Escape = Callable[[str, str], str]  # takes a text, and the style that it stands in


def _by_tags(text: str, style: str) -> str:
    """SMF spoils unseen characters and drops empty tags, so a real tag breaks the sequence."""
    tag = "b" if style == "note" else "i"  # one that is not open already
    return _LIVE.sub(rf"[{tag}]\g<0>[/{tag}]", text)


def _by_gaps(text: str, style: str) -> str:
    return _LIVE.sub(rf"{GAP}\g<0>{GAP}", text)


def _unparsed(tag: str, live: re.Pattern[str]) -> Escape:
    """For a forum with a tag whose content is left alone."""
    own_end = re.compile(rf"(?<=\[)(?=/{tag})", re.IGNORECASE)

    def word(found: re.Match[str]) -> str:
        if not live.search(found.string, *found.span()):
            return found[0]
        return "".join(f"[{tag}]{piece}[/{tag}]" for piece in own_end.split(found[0]))

    return lambda text, style: re.sub(r"\S+", word, text)


@dataclass(frozen=True)
class Forum:
    escape: Escape
    marks: Mapping[str, str]  # by style; "dice" goes round all the rolls of a match
    has_tables: bool = False

    def write(self, blocks: Iterable[Block]) -> str:
        written = []
        for block in dice_gathered(blocks):
            if isinstance(block, list):
                rolls = "\n".join(self._text(roll) for roll in block)
                written.append(self.marks["dice"].format(rolls))
            elif isinstance(block, Table) and self.has_tables:
                written += [self._line("caption", block.title), self._table(block)]
            else:
                written += (self._line(style, text) for style, text in lines([block]))
        return "\n".join(written).strip()

    def _text(self, text: str, style: str = "") -> str:
        return self.escape(printable(text), style)

    def _line(self, style: str, text: str) -> str:
        return self.marks.get(style, "{}").format(self._text(text, style))

    def _table(self, table: Table) -> str:
        rows = (
            "".join(f"[{tag}]{self._text(cell)}[/{tag}]" for cell in row)
            for tag, row in (("th", table.head), *(("td", row) for row in table.rows))
        )
        return "[table]" + "\n".join(f"[tr]{row}[/tr]" for row in rows) + "[/table]"


_MARKS = {
    "title": "[b][u]{}[/u][/b]",
    "heading": "\n[b][u]{}[/u][/b]",
    "subheading": "\n[b]{}[/b]",
    "highlight": "[b]{}[/b]",
    "note": "[i]{}[/i]",
    "caption": "[u]{}[/u]",
    "row": "- {}",
    "dice": "[quote]{}[/quote]",
}


def _sized(title: str, heading: str, dice: str) -> dict[str, str]:
    return _MARKS | {
        "title": f"[size={title}][b]{{}}[/b][/size]",
        "heading": f"\n[size={heading}][b]{{}}[/b][/size]",
        "dice": dice,
    }


ANY = Forum(_by_tags, _MARKS)
SMF = Forum(_unparsed("nobbc", _LIVE), _sized("18pt", "14pt", "[quote][size=8pt]{}[/size][/quote]"))
PHPBB = Forum(_by_gaps, _sized("200", "150", "[quote][size=85]{}[/size][/quote]"))
XENFORO = Forum(
    _unparsed("plain", _LIVE_OR_MARKDOWN),  # it also reads Markdown
    _sized("6", "5", "[spoiler=Dice]{}[/spoiler]"),
    has_tables=True,
)
