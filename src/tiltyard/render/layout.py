"""Ways to arrange a story that several formats share."""

from collections.abc import Iterable, Iterator

from tiltyard.engine import Block, Line, Table

HEADINGS = ("title", "heading", "subheading")


def styled(block: Block, *styles: str) -> bool:
    return isinstance(block, Line) and block.style in styles


def sections(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Each run of headings with what follows it. A match is one section."""
    section: list[Block] = []
    for block in blocks:
        if section and styled(block, *HEADINGS) and not styled(section[-1], *HEADINGS):
            yield section
            section = []
        section.append(block)
    if section:
        yield section


def dice_gathered(blocks: Iterable[Block]) -> Iterator[Block | list[str]]:
    """The blocks, with the rolls in one list before the next heading or table."""
    rolls: list[str] = []
    for block in blocks:
        if isinstance(block, Line) and block.style == "dice":
            rolls.append(block.text)
            continue
        if rolls and (isinstance(block, Table) or block.style in HEADINGS):
            yield rolls
            rolls = []
        yield block
    if rolls:
        yield rolls


def lines(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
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
