"""A flat drawing of boxes, lines and plain text, written as SVG or PNG."""

import io
import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from tiltyard.text import printable

Point = tuple[float, float]
MOST_PIXELS = 14_000_000  # forums and Discord refuse or blur much larger pictures


class Font(NamedTuple):
    size: int
    bold: bool = False
    serif: bool = False


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    edge: str | None = None


class Stroke(NamedTuple):
    points: list[Point]
    colour: str
    width: float = 1


class Text(NamedTuple):
    x: float
    y: float  # its middle
    words: str
    font: Font
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"


@cache
def _face(font: Font, scale: float = 1) -> ImageFont.FreeTypeFont:
    """DejaVu comes with Matplotlib, which is slow to import."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    name = f"DejaVu{'Serif' if font.serif else 'Sans'}{'-Bold' * font.bold}.ttf"
    path = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / name
    return ImageFont.truetype(path, font.size * scale)


@cache
def _glyph(letter: str, font: Font) -> bytes:
    return bytes(_face(font).getmask(letter))


def lacking(words: str, font: Font) -> set[str]:
    """The letters that a PNG would show as boxes."""
    box = _glyph("\uffff", font)
    return {one for one in words if not one.isascii() and _glyph(one, font) == box}


@lru_cache(maxsize=4096)
def width_of(words: str, font: Font) -> float:
    wide = max(cell_len(words) - len(words), 0)  # letters that a browser takes from another font
    return (_face(font, 4).getlength(words) / 4 + wide * font.size / 2) * 1.02


def fitted(words: str, font: Font, room: float) -> str:
    if width_of(words, font) <= room:
        return words
    words = words[: int(len(words) * room / width_of(words, font)) + 1]
    while words and width_of(f"{words}\u2026", font) > room:
        words = words[:-1]
    return f"{words.rstrip()}\u2026"


@dataclass
class Drawing:
    title: str
    width: float
    height: float
    ground: str
    shapes: list[Box | Stroke | Text] = field(default_factory=list)

    def svg(self) -> str:
        width, height = round(self.width), round(self.height)
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" role="img" '
                'font-family="DejaVu Sans, Verdana, sans-serif">',
                f"<title>{_xml(self.title)}</title>",
                f'<rect width="100%" height="100%" fill="{self.ground}"/>',
                *map(_element, self.shapes),
                "</svg>\n",
            ]
        )

    def png(self) -> bytes:
        scale = min(2, max((MOST_PIXELS / self.width / self.height) ** 0.5, 1))
        size = (round(self.width * scale), round(self.height * scale))
        image = Image.new("RGB", size, self.ground)
        pen = ImageDraw.Draw(image)
        for shape in self.shapes:
            match shape:
                case Box(x, y, width, height, fill, edge):
                    corners = [round(at * scale) for at in (x, y, x + width, y + height)]
                    pen.rectangle(corners, fill, edge, round(scale))
                case Stroke(points, colour, width):
                    path = [(round(x * scale), round(y * scale)) for x, y in points]
                    pen.line(path, colour, round(width * scale), joint="curve")
                case Text(x, y, words, font, colour, anchor):
                    place = {"start": "lm", "middle": "mm", "end": "rm"}[anchor]
                    at = (x * scale, y * scale)
                    if lacking(words, font):  # the sans has more alphabets
                        font = font._replace(serif=False)
                    shown = printable(words).translate(
                        dict.fromkeys(map(ord, lacking(words, font)))
                    )
                    pen.text(at, shown.strip(), colour, _face(font, scale), place)
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        return file.getvalue()


def _xml(words: str) -> str:
    return escape(re.sub("[\ufffe\uffff]", "", printable(words)))


def _element(shape: Box | Stroke | Text) -> str:
    match shape:
        case Box(x, y, width, height, fill, edge):
            place = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
            return f'<rect {place} fill="{fill}" stroke="{edge or "none"}"/>'
        case Stroke(points, colour, width):
            path = " ".join(f"{x:g},{y:g}" for x, y in points)
            return (
                f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
            )
        case Text(x, y, words, font, colour, anchor):
            style = f'font-size="{font.size}" fill="{colour}" text-anchor="{anchor}"'
            style += ' font-weight="bold"' * font.bold
            style += ' font-family="DejaVu Serif, Georgia, serif"' * font.serif
            return f'<text x="{x:g}" y="{y + font.size * 0.35:g}" {style}>{_xml(words)}</text>'
