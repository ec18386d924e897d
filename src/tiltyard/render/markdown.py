"""Markdown, and Discord's own kind of it."""

import re
from collections.abc import Iterable

from tiltyard.engine import Block, Table
from tiltyard.render.layout import lines
from tiltyard.text import printable

GAP = "\u200b"  # shows as nothing, and keeps a tag or a mention from being read as one

_MARKS = {"title": "# {}", "heading": "## {}", "subheading": "### {}"}
_MARKS |= {"highlight": "**{}**", "caption": "**{}**", "note": "*{}*", "row": "- {}"}


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_~|\[\]<>&#$]|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", printable(text))
    text = re.sub(r"^(\s*[0-9]+)([.)])(?= |$)|^(\s*)([-+=])", r"\1\3\\\2\4", text)
    return text.replace("@", "@" + GAP).strip()


def _line(style: str, text: str, dice: str) -> str:
    mark = dice if style == "dice" else _MARKS.get(style, "{}")
    return mark.format(escaped) if (escaped := _escaped(text)) else ""


def markdown(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [block.head, ["---"] * len(block.head), *block.rows]
            cells = [row if at == 1 else map(_escaped, row) for at, row in enumerate(rows)]
            parts.append(f"**{_escaped(block.title)}**")
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
        elif block.style == "verbatim":
            parts.append("  \n".join(map(_escaped, block.text.split("\n"))))
        else:
            text = _line(block.style, block.text, dice="> {}")
            if block.style == "dice" and parts and parts[-1].startswith("> "):
                text = f"{parts.pop()}  \n{text}"
            parts.append(text)
    return "\n\n".join(parts)


def discord(blocks: Iterable[Block]) -> str:
    return "\n".join(_line(style, text, dice="-# {}") for style, text in lines(blocks))
