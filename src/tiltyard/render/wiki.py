"""MediaWiki's markup, for campaign logs."""

import re
from collections.abc import Iterable

from tiltyard.engine import Block, Table
from tiltyard.render.layout import dice_gathered
from tiltyard.text import printable

_LIVE = re.compile(
    r"""
      [&<>\[\]{}|=~]
    | ^[*\#:;!'-] | '$                  # lists, rules, and quotes that would join our own
    | (?<=')' | (?<=_)_ | (?<=!)!       # bold and italics, switches, a table's headers
    | (?<=[A-Za-z]):(?=\S)              # addresses
    | (?:(?<=ISBN)|(?<=RFC)|(?<=PMID))\s  # these link by themselves
    """,
    re.VERBOSE,
)
_MARKS = {"title": "= {} =", "heading": "== {} ==", "subheading": "=== {} ==="}
_MARKS |= {"highlight": "'''{}'''", "note": "''{}''"}
_FOLDED = '<div class="mw-collapsible mw-collapsed" data-expandtext="Dice">\n{}\n</div>'


def _escaped(text: str) -> str:
    return _LIVE.sub(lambda found: f"&#{ord(found[0])};", printable(text).strip())


def wiki(blocks: Iterable[Block]) -> str:
    paragraphs = []
    for block in dice_gathered(blocks):
        if isinstance(block, list):
            paragraphs.append(_FOLDED.format("\n".join(f"* {_escaped(roll)}" for roll in block)))
        elif isinstance(block, Table):
            paragraphs.append(_table(block))
        elif block.style == "verbatim":
            paragraphs.append("<br />\n".join(map(_escaped, block.text.split("\n"))))
        elif text := _escaped(block.text):
            paragraphs.append(_MARKS.get(block.style, "{}").format(text))
    return "\n\n".join(paragraphs)


def _table(table: Table) -> str:
    head = "! " + " !! ".join(map(_escaped, table.head))
    rows = ("| " + " || ".join(map(_escaped, row)) for row in table.rows)
    body = "\n|-\n".join([f"|+ {_escaped(table.title)}", head, *rows])
    return f'{{| class="wikitable"\n{body}\n|}}'
