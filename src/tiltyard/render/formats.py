"""A story as text for forums, Discord and MUSHes. Every word in it is escaped as plain text."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from tiltyard.engine import Block, Table
from tiltyard.render.terminal import terminal_text
from tiltyard.text import look_up, printable

DISCORD_LIMIT = 2000
MUSH_WIDTH = 78

_GAP = "\u200b"  # shows as nothing, and keeps a tag or a mention from being read as one


def _markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_~|\[\]<>&#$]|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", printable(text))
    text = re.sub(r"^(\s*[0-9]+)([.)])(?= |$)|^(\s*)([-+=])", r"\1\3\\\2\4", text)
    return text.replace("@", "@" + _GAP).strip()


def _bbcode_text(text: str) -> str:
    return printable(text).replace("[", "[" + _GAP).replace("@", "@" + _GAP)


def _mush_text(text: str) -> str:
    return re.sub(r"[\\%\[\]{}]", r"\\\g<0>", printable(text))


def _lines(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Styles and texts, with each table as a list, for formats that have no tables."""
    for block in blocks:
        if isinstance(block, Table):
            yield "caption", block.title
            for first, *cells in block.rows:
                named = zip(block.head[1:], cells, strict=True)
                rest = [
                    cell if len(cells) == 1 else f"{name} {cell}" for name, cell in named if cell
                ]
                yield "row", f"{first}: {'; '.join(rest)}" if rest else first
        elif block.style == "verbatim":
            yield from (("verbatim", line) for line in block.text.split("\n"))
        else:
            yield block.style, block.text


def markdown(blocks: Iterable[Block]) -> list[str]:
    marks = {"title": "# {}", "heading": "## {}", "subheading": "### {}", "highlight": "**{}**"}
    marks |= {"note": "*{}*", "dice": "> {}"}
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [block.head, ["---"] * len(block.head), *block.rows]
            cells = [row if at == 1 else map(_markdown_text, row) for at, row in enumerate(rows)]
            parts.append(f"**{_markdown_text(block.title)}**")
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
        elif block.style == "verbatim":
            parts.append("  \n".join(map(_markdown_text, block.text.split("\n"))))
        else:
            text = marks.get(block.style, "{}").format(_markdown_text(block.text))
            if block.style == "dice" and parts and parts[-1].startswith("> "):
                text = f"{parts.pop()}  \n{text}"
            parts.append(text)
    return ["\n\n".join(parts)]


def discord(blocks: Iterable[Block]) -> list[str]:
    """Messages within Discord's limit. No formatting spans two lines, so each is whole."""
    marks = {"title": "# {}", "heading": "## {}", "subheading": "### {}", "highlight": "**{}**"}
    marks |= {"note": "*{}*", "dice": "-# {}", "caption": "**{}**", "row": "- {}"}
    messages = [""]
    headings = 0  # at the end of the last message; they go with what follows them
    for style, text in _lines(blocks):
        # Escaping can double a piece's length, and Discord counts UTF-16 units.
        room = DISCORD_LIMIT // 2 - 10
        for piece in textwrap.wrap(text, room) if len(text) > room else [text]:
            line = marks.get(style, "{}").format(_markdown_text(piece))
            longer = f"{messages[-1]}\n{line}" if messages[-1] else line
            if _fits(longer):
                messages[-1] = longer
            else:
                kept, *moved = messages[-1].rsplit("\n", headings)
                if not _fits("\n".join([*moved, line])):
                    kept, moved = messages[-1], []
                messages[-1:] = [kept, "\n".join([*moved, line])]
            headings = headings + 1 if style in ("heading", "subheading", "caption") else 0
    return messages


def _fits(message: str) -> bool:
    return len(message.encode("utf-16-le")) // 2 <= DISCORD_LIMIT


def bbcode(blocks: Iterable[Block]) -> list[str]:
    """The dice of each section go into one spoiler at its end."""
    marks = {"title": "[b][u]{}[/u][/b]", "heading": "\n[b][u]{}[/u][/b]", "row": "- {}"}
    marks |= {"subheading": "\n[b]{}[/b]", "highlight": "[b]{}[/b]", "note": "[i]{}[/i]"}
    marks |= {"caption": "[u]{}[/u]"}
    lines: list[str] = []
    dice: list[str] = []
    for style, text in (*_lines(blocks), ("end", "")):
        if dice and style in ("heading", "subheading", "caption", "end"):
            lines.append("[spoiler]" + "\n".join(dice) + "[/spoiler]")
            dice = []
        (dice if style == "dice" else lines).append(
            marks.get(style, "{}").format(_bbcode_text(text))
        )
    return ["\n".join(lines).strip()]


def mush(blocks: Iterable[Block]) -> list[str]:
    indents = {"dice": "    ", "note": "  ", "row": "  "}
    rules = {"title": "=", "heading": "=", "subheading": "-"}
    lines: list[str] = []
    for style, text in _lines(blocks):
        indent = indents.get(style, "")
        wrapped = textwrap.wrap(
            _mush_text(text),
            MUSH_WIDTH,
            initial_indent=indent,
            subsequent_indent=indent + "  " * bool(indent),
            break_on_hyphens=False,
        )
        if style in rules:
            wrapped = ["", *wrapped, rules[style] * max(map(len, wrapped), default=0)]
        lines += wrapped or [""]
    return ["\n".join(lines).strip("\n")]


def text(blocks: Iterable[Block]) -> list[str]:
    return [terminal_text(blocks)]


FORMATS = {one.__name__: one for one in (text, markdown, discord, bbcode, mush)}


def render_parts(blocks: Iterable[Block], format: str) -> list[str]:
    """The story as one post or, for Discord, as many messages as it takes."""
    return FORMATS[look_up("format", format, FORMATS)](blocks)


def render(blocks: Iterable[Block], format: str) -> str:
    """The story as one text. Discord's messages are parted by lines that say where to cut."""
    first, *others = render_parts(blocks, format)
    count = len(others) + 1
    return first + "".join(
        f"\n\n--- part {number} of {count} ---\n\n{part}" for number, part in enumerate(others, 2)
    )
