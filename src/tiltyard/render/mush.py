"""Text for a MUSH's `@emit`, which evaluates what it is given and squeezes its spaces."""

import re
import textwrap
from collections.abc import Iterable

from tiltyard.engine import Block
from tiltyard.render.layout import lines
from tiltyard.text import printable

WIDTH = 78

_INDENTS = {"dice": "    ", "note": "  ", "row": "  "}
_RULES = {"title": "=", "heading": "=", "subheading": "-"}
# Many servers drop what is not ASCII.
_PLAIN = str.maketrans("\u2013\u2014\u2212\u2018\u2019\u201c\u201d\u00d7", "---''\"\"x")


def _escaped(line: str) -> str:
    line = re.sub(r"[\\%\[\]{}();]", r"\\\g<0>", line)
    return re.sub(r"^ |(?<= ) ", "%b", line)


def mush(blocks: Iterable[Block]) -> str:
    shown: list[str] = []
    for style, text in lines(blocks):
        indent = _INDENTS.get(style, "")
        wrapped = textwrap.wrap(
            printable(text).translate(_PLAIN),
            WIDTH,
            initial_indent=indent,
            subsequent_indent=indent + "  " * bool(indent),
            break_on_hyphens=False,
        )
        if style in _RULES:
            wrapped = ["", *wrapped, _RULES[style] * max(map(len, wrapped), default=0)]
        shown += wrapped or [""]
    return "%r".join(map(_escaped, shown))
