"""A story for the terminal.

Lines are styled one by one: Rich's layout takes seconds over the story of a large field.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.style import Style

from tiltyard.engine import Block, Table
from tiltyard.text import printable

_STYLES = {
    "title": Style(bold=True, color="yellow", underline=True),
    "heading": Style(bold=True, color="yellow"),
    "subheading": Style(bold=True, color="cyan"),
    "highlight": Style(bold=True),
    "note": Style(color="green"),
    "dice": Style(dim=True),
    "head": Style(italic=True, dim=True),
}
_INDENTS = {"dice": "    ", "note": "  "}


def terminal_text(blocks: Iterable[Block], colour: bool = False, width: int | None = None) -> str:
    """With no width, lines are left whole, as a file or a pipe wants them."""
    lines = []
    for style, text in _lines(blocks, width):
        lines.append(_STYLES[style].render(text) if colour and style in _STYLES else text)
    return "\n".join(lines).strip("\n")


def _lines(blocks: Iterable[Block], width: int | None) -> Iterator[tuple[str, str]]:
    after_table = False
    for block in blocks:
        if isinstance(block, Table):
            yield from (("", ""), ("highlight", printable(block.title)), *_table(block))
            after_table = True
            continue
        if after_table or block.style in ("title", "heading", "subheading"):
            yield "", ""
        after_table = False
        indent = _INDENTS.get(block.style, "")
        for line in block.text.split("\n") if block.style == "verbatim" else [block.text]:
            text = indent + printable(line)
            fits = width is None or len(text) <= width
            pieces = (
                [text] if fits else textwrap.wrap(text, width or 0, subsequent_indent=indent + "  ")
            )
            yield from ((block.style, piece) for piece in pieces)


def _table(table: Table) -> Iterator[tuple[str, str]]:
    rows = [[printable(cell) for cell in row] for row in (table.head, *table.rows)]
    columns = []
    for cells in zip(*rows, strict=True):
        width = max(map(cell_len, cells))
        numbers = all(re.fullmatch(r"[-+0-9.,%]*", cell) for cell in cells[1:])
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([p + c if numbers else c + p for c, p in zip(cells, pads, strict=True)])
    for at, cells in enumerate(zip(*columns, strict=True)):
        yield "row" if at else "head", f"  {'  '.join(cells)}".rstrip()
