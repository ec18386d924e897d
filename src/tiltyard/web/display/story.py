"""Story blocks as HTML. All their text is escaped."""

import re
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup, escape

from tiltyard.engine import Block, Line, Table

MOST_UPRIGHT = 4  # columns of numbers; with more, a phone turns their headings sideways

_TAGS = {"title": "h2", "heading": "h2", "subheading": "h3", "verbatim": "pre"}
_DIE = re.compile(r"\b([0-9]*d[0-9]+) ([0-9]+)\b")
_NUMBER = re.compile(r"[-+<>0-9.,%]*")


def story(blocks: Iterable[Block], open_dice: bool = False) -> Markup:
    """Each run of rolls is folded away, unless `open_dice`."""
    parts: list[str] = []
    for rolls, run in groupby(blocks, lambda one: isinstance(one, Line) and one.style == "dice"):
        if rolls:
            parts.append(_rolls([one.text for one in run if isinstance(one, Line)], open_dice))
        else:
            parts += (_table(one) if isinstance(one, Table) else _line(one) for one in run)
    return Markup(f'<div class="story">{"".join(parts)}</div>')


def _line(line: Line) -> str:
    tag = _TAGS.get(line.style, "p")
    style = f' class="{line.style}"' if line.style in ("highlight", "note") else ""
    return f"<{tag}{style}>{escape(line.text)}</{tag}>"


def _rolls(rolls: list[str], shown: bool) -> str:
    faces = r'\1 <b class="die">\2</b>'
    items = "".join(f"<li>{_DIE.sub(faces, str(escape(roll)))}</li>" for roll in rolls)
    if shown:
        return f'<div class="dice"><ul>{items}</ul></div>'
    return f'<details class="dice"><summary>Dice</summary><ul>{items}</ul></details>'


def _table(table: Table) -> str:
    classes = [
        ' class="number"' if at and all(_NUMBER.fullmatch(row[at]) for row in table.rows) else ""
        for at in range(len(table.head))
    ]

    def row(cells: tuple[str, ...], tag: str) -> str:
        pairs = zip(classes, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{kind}>{escape(cell)}</{tag}>' for kind, cell in pairs)}</tr>"

    grid = ' class="grid"' * (sum(map(bool, classes)) > MOST_UPRIGHT)
    return (
        f'<div class="scroll" tabindex="0"><table{grid}><caption>{escape(table.title)}</caption>'
        f"<thead>{row(table.head, 'th')}</thead>"
        f"<tbody>{''.join(row(cells, 'td') for cells in table.rows)}</tbody></table></div>"
    )
