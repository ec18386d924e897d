"""A post as numbered lines, each as it was typed and without its markup."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tiltyard.sheets.fields import MAX_LINE
from tiltyard.text import tidy

_LINE_END = re.compile(r"\r\r\n|\r\n|[\r\u2028\u2029\x85]")
_JOINED = "\x01"  # a line's end that no longer parts lines, and still counts for their numbers
_STRUCK = re.compile(
    r"(?is)[\[<](s|del|strike|sig|signature)[\]>](?:(?![\[<]/?\1[\]>]).)*[\[<]/\1[\]>]"
    r"|(?<!~)~~(?=[^~\s])[^~]{0,2000}(?<=[^~\s])~~(?!~)|(?:.\u0336)+"
    r"|<!--(?:(?!<!--|-->).)*-->"
)
_NEXT_CELL = re.compile(r"(?i)[\[<]/t[dh][\]>]\s*[\[<]t[dh]\b[^\[\]<>]{0,200}[\]>]")
_HTML_BREAK = re.compile(r"(?i)<br ?/?>|</(?:p|li|tr|div|h[1-6]|dd)>|\[/(?:tr|li)\]|\[br\]|%r")
_INNER_BREAK = re.compile(r"(?i)<br ?/?>(?=.*\w)")
_NEXT_ITEM = re.compile(r"(?i)(?=\[\*\]|\[li\])")
_BBCODE = (
    r"[bius*]|colou?r|size|font|center|left|right|quote|spoiler|code|list|li|indent|hr|table|t[rdh]"
    r"|url|h[1-6]|heading|pre|tt|[ou]l|sblock|ooc|glow|shadow|align|justify|box|fieldset"
)
_HTML = r"[biup]|strong|em|span|div|font|h[1-6r]|[ou]l|li|table|tbody|thead|t[rdh]|pre|code|d[ltd]"
_FORMULA = r"\([a-z]{3} ?\+ ?[a-z]{3}\) ?/ ?[0-9]+"  # as printed sheets have beside Damage
_DROPPED = re.compile(
    rf"(?i)\[/?(?:{_BBCODE})(?:[= ][^\[\]]*)?\]|</?(?:{_HTML}|center|small|a)(?: [^<>]*)?>"
    r"|\[img[^\[\]]*\][^\[]*\[/img\]|\[[ x]\]|(?<!\S):[a-z_]{3,30}:(?!\S)|\(https?://[^()]*\)"
    r"|\[\[(?:[^\[\]|]*\|)?|\]\]|\{\{(?:[\w,-]*:[^ {}]*|[\w, ]*)|\}\}|'{2,}|`|\ufe0f"
    r"|\[[#.-]{3,10}\]"  # a bar that shows a number
    r"|[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]|<sup>[^<>]*</sup>"  # a footnote's mark
    rf"| ?(?:\({_FORMULA}\)|\[{_FORMULA}\]|{_FORMULA})"
    r"|\*{2,}|(?<![\w) ])\*|\*(?! ?[0-9]+(?:$|[;,]))"  # all but the sign in "Teak *2"
    r"|(?<![^\W_])_+|_+(?![^\W_])"
)
_CAPTION = re.compile(r"""(?i)\[(?:spoiler|sblock|fieldset)=["']?([^\[\]"]{1,80}?)["']?\]""")
_PIPS = re.compile("[\u25cf\u2605\u25a0\u25c6\u25cb\u2606\u25a1\u25c7]{3,5}")
_FULL_PIPS = "\u25cf\u2605\u25a0\u25c6"
_COLUMN = re.compile(
    r"(?<=\w) \{\{bonus "  # Homebrewery sets this at the right
    r"|\t|\s{3,}|[\u00b7\u2022\u2219\u2502\u2503\u2551\u25c6\u2666\u00bb]|!!| // |(?<!\S)\^(?!\S)"
)
_LEADER = re.compile(r"\.{2,}|(?:\. ){2,}\.?|-{2,}(?!>)|={2,}|~{2,}")
_NUMBERED = re.compile(
    rf"^([A-Za-z]+ #?[0-9]) ?(?:{_LEADER.pattern}) ?(?=[A-Za-z])"
)  # "Lance 2 .. Teak"
_BULLET = re.compile(r"(?:[-+\u2013\u2014](?![0-9])|[*\u2022\u00b7]+ |\[\*\]|[0-9]{1,2}[.)] |<li>)")
_SUM = re.compile(r"[-*\u2022 ]*[0-9]{1,2} ?[x\u00d7]? [^=:]+ = [0-9]{2,5}[ a-z]*")
_ALL_A_REMARK = re.compile(
    r"\({1,2}((?=(?i:ooc)|(?:(?:[A-Za-z]+:? [0-9]+|[0-9] [A-Za-z]+)[,;] ){2}\w)[^()]*)\){1,2}$"
)
# A heading in a MUSH's rule: "+---[ Skills ]---+".
_FRAMED = re.compile(r"[\Wo_]{1,80}[{<\[(] ([^{}<>\[\]]{1,60}) [}>\])][\Wo_]+")
_STRESSED = re.compile(r"(?i)[\s>]*(?:#|=|\*\*|'''|\[(?:b|size|center|u|h\d)|<(?:b|h\d|strong))")


class Line(NamedTuple):
    number: int
    typed: str
    text: str  # without markup, and with " | " between columns
    indent: int = 0
    after_gap: bool = False
    is_item: bool = False  # it has a bullet
    is_stressed: bool = False  # it is bold, or a heading


def lines_of(text: str, reworded: Callable[[str], str]) -> Iterator[Line]:
    """Every line that is not blank."""
    text = _LINE_END.sub("\n", re.sub(f"[{_JOINED}\u00a0]", " ", text))
    text = reworded(_STRUCK.sub(_unstruck, text.replace(r"\*\*", "**")))
    text = re.sub(r"(?<=[0-9]) \((now [+-]?[0-9]+)\)", r" \1", text)  # it is no remark
    text = _NEXT_CELL.sub(lambda gap: " | " + _JOINED * gap[0].count("\n"), text)
    is_html = len(_HTML_BREAK.findall(text)) > 2
    number, after_gap = 1, False
    for whole in _wiki_rows(text.split("\n")):
        for part in _HTML_BREAK.split(whole) if is_html else (_INNER_BREAK.sub("; ", whole),):
            for raw in _NEXT_ITEM.split(part) if part.count("[") > 2 else (part,):
                if typed := tidy(raw):
                    if len(typed) <= MAX_LINE and (caption := _CAPTION.search(typed)):
                        yield Line(number, caption[1], plain(caption[1]), after_gap=after_gap)
                    yield (line := _line(number, raw, typed, after_gap))
                    after_gap = after_gap and not line.text
        after_gap = after_gap or not whole.strip(" \t>")
        number += 1 + whole.count(_JOINED)


def _unstruck(struck: re.Match[str]) -> str:
    before = struck.string[max(struck.start() - 6, 0) : struck.start()]
    if before == "Name: " and struck.string[struck.end() : struck.end() + 1] in ("", "\n"):
        return struck[0]  # it is the whole name
    return "\n" * struck[0].count("\n")


def _wiki_rows(lines: list[str]) -> Iterator[str]:
    """A wiki table may give each cell a line."""
    in_table, row = False, []
    for line in lines:
        if in_table and line[:1] in ("|", "!") and line[1:2] not in ("-", "}", "+"):
            row.append(line)
            continue
        if row:
            yield _JOINED.join(f"|{cell[1:]}" for cell in row)
        in_table, row = line.startswith("{|") or (in_table and not line.startswith("|}")), []
        yield "|" if line.startswith(("{|", "|-", "|}")) else line
    yield from row


def _line(number: int, raw: str, typed: str, after_gap: bool) -> Line:
    if len(typed) > MAX_LINE:
        return Line(number, typed, "")
    if _SUM.fullmatch(typed):  # its sign is no colon
        raw, typed = raw.replace("=", "-"), typed.replace("=", "-")
    if framed := re.search(r"([^\w ])\1\1", typed) and _FRAMED.fullmatch(typed):
        raw = typed = f"== {framed[1].lstrip('+').replace(' :: ', ' - ')} =="
    if textile := re.match(r"h([1-6])\.(?= )", typed):
        raw = typed = "#" * int(textile[1]) + typed[3:]
    body = raw.lstrip(" \t\u00a0>")
    bullet = _BULLET.match(body)
    indent = len(raw[: len(raw) - len(body)].expandtabs(4)) + (len(bullet[0]) if bullet else 0)
    text = plain(body[bullet.end() :] if bullet else body)
    return Line(number, typed, text, indent, after_gap, bool(bullet), bool(_STRESSED.match(typed)))


def plain(raw: str) -> str:
    text = _PIPS.sub(lambda pips: f" {sum(map(pips[0].count, _FULL_PIPS))} ", raw)
    text = tidy(_COLUMN.sub(" | ", text))
    text = html.unescape(_DROPPED.sub("", text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2192", "->").replace("\u2019", "'")
        text = re.sub(r"(?:\u2212 ?|[\u2010-\u2013])(?=[0-9])", "-", text)
        text = re.sub(r" ?[\u2013\u2014] ?", " - ", text)
        text = "".join(" " if unicodedata.category(one) == "So" else one for one in text)
    # Homebrewery writes a minus as two hyphens. More may be a leader, or hide a minus.
    text = re.sub("(?<!-)-{2,}(?= ?[0-9])", " - ", re.sub("(?<!-)--(?=[0-9])", "-", text))
    text = _NUMBERED.sub(r"\1 - ", text)
    text = _LEADER.sub(" ", text).replace("::", ":")
    text = re.sub(r"(?:\| ?)+", " | ", " ".join(text.split()))
    text = " ".join(text.split()).replace(": |", ":").replace(" | :", ":").replace(" | =", " =")
    text = re.sub(r"^(?:[ |#=<>~:;]|[-+](?![0-9]))+", "", text).rstrip(" |#=<>~")
    if whole := re.fullmatch(r"\[([^\[\]]*)\]", text) or _ALL_A_REMARK.match(text):
        text = whole[1].strip()
    return text if any(map(str.isalnum, text)) else ""
