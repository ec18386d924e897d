"""Which quotations in a thread are replies to a sheet, and which only frame one."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tiltyard.sheets.markup import Line

_TAG = re.compile(r"(?i)[\[<](/?)(?:block)?quote(?:[= ][^\[\]<>]*)?[\]>]")
_AUTHOR = re.compile(r"(?i)\[quote[= ]|\b(?:wrote|said):|\bquote from\b|\boriginally posted\b")


class Passage(NamedTuple):
    lines: list[Line]
    is_quoted: bool
    has_author: bool

    @property
    def is_frame(self) -> bool:
        """Markdown stat blocks are drawn as quotations, with a heading inside."""
        return any(re.match("> ?#", line.typed) for line in self.lines[:3])


def passages(lines: list[Line]) -> Iterator[Passage]:
    depth, before = 0, ""

    def is_quoted(line: Line) -> bool:
        nonlocal depth
        tags = _TAG.findall(line.typed)
        quoted = bool(depth or tags) or line.typed.startswith(">")
        depth = max(depth + tags.count("") - tags.count("/"), 0)
        return quoted

    for quoted, group in groupby(lines, is_quoted):
        run = list(group)
        yield Passage(run, quoted, bool(_AUTHOR.search(f"{before} {run[0].typed}")))
        before = run[-1].typed
