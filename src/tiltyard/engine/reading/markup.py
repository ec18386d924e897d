"""A message's own words: without its markup, and without what it quotes or strikes out."""

import html
import re
from collections.abc import Iterable

from tiltyard.engine.orders import check_order_length
from tiltyard.engine.reading.pictures import without_shortcodes
from tiltyard.errors import Refused
from tiltyard.text import fold, quote, tidy

_TAGS = "b|i|u|em|strong|spoiler|ispoiler|colou?r|size|font|center|left|right|code|pre|tt|url|ooc"
_TAGS += "|hide|indent|h[1-6]|span|sub|sup|td|th|ic"
_ARGUMENT = r"(?:[= ][^\[\]<>\n]{0,200})?"
MARKUP = re.compile(rf"(?i)[\[<]/?(?:{_TAGS}){_ARGUMENT}[\]>]|\*\*|__|`|\|\|")
_BREAKS = re.compile(rf"(?i)[\[<]/?(?:\*|li|list|ul|ol|br ?/?|hr|p|tr|table){_ARGUMENT}[\]>]")
_CELL_END = re.compile(r"(?i)[\[<]/t[dh][\]>]")
_NOT_OWN = re.compile(rf"(?i)[\[<](/?)(?:quote|blockquote|s|strike|del){_ARGUMENT}[\]>]|~~")
_QUOTED_LINE = re.compile(r"(?m)^[ \t]*>(?:>> (?s:.*)|.*)")  # on Discord, >>> quotes all after it
# A page that is copied as text keeps the line above a quote, and loses where the quote ends.
_ATTRIBUTION = re.compile(
    r"(?im)^\W{0,4}(?:quote from\b|originally posted by\b|(?:on .{1,90}|\S+(?: \S+){0,3}) wrote:"
    r"|\S+(?: \S+){0,3} (?:said|(?:wrote|said) on .{1,60}):$).*"
)
_MARKED_QUOTE = re.compile(r"(?i)\s*(?:>|[\[<](?:block)?quote)")
EARLIER_MAIL = re.compile(r"(?im)^\W{2,40}(?:original|forwarded) message\W{2,40}$")
_EDIT_STAMP = re.compile(  # as phpBB and SMF add it
    r"(?im)^\W{0,9}last edit(?:ed by|:) [\w ,.]{1,60}\d:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"(?:[,;] edited \d+ times? in total| by \w+)?[ .»]*$"
)
_STARRED = re.compile(  # in a chat, a lone star marks a correction
    r"\A([^*]+\n)(?:\*(?=\w[^*]*\Z)|(?=[^*\n]*\w\*\Z))"
)
_FOOTNOTE = re.compile(r"(?m)^[^*\n\u2020]*\w ?(\*|\u2020)[^*\n]*\n(?s:.*)^\(?\1 ?\w[^*\n]*$")
_CROSS = re.compile(  # or a box that is not ticked
    r"[\u274c\u274e\u2717\u2718\u2610\u26d4\U0001f6ab\U0001f44e]|\[ \]"
    r"|(?<!\S):(?:x|no_entry(?:_sign)?|thumbsdown|-1):"
)
# A field's label, as a quoted question above its answer, or with a cross beside it
_ASKED = r"(?im)^> ?{0}\? *\n+(?=\w)"
_CROSSED = r"(?im)\b{0}:? ?[\u274c\u2717\u2718] ?$|^[\u274c\u2717\u2718] ?{0} ?$"
_LETTERED = re.compile(r"(?im)^ ?[a-h]\) ")
_ADDRESSES = re.compile(r"<[@#:][^<>\s]{1,60}>|@\w+|https?://\S+")
_SMILEY = re.compile(r"\A(\D*)(?<! by) [:<]3(?=\D*\Z)")  # with no other number, it names no bout


def own_words(text: str, labels: Iterable[str] = ()) -> str:
    """`labels` are the names of the game's order fields."""
    check_order_length(text)
    text = "\n".join(html.unescape(text).splitlines())
    for label in labels if ">" in text or _CROSS.search(text) else ():
        text = re.sub(_ASKED.format(re.escape(label)), f"{label}: ", text)
        text = re.sub(_CROSSED.format(re.escape(label)), f"{label}: no", text)
    own = _ATTRIBUTION.sub(_above_a_quote, EARLIER_MAIL.split(text)[0])
    own = _QUOTED_LINE.sub("", MARKUP.sub("", _CELL_END.sub(" ", _without_others(own))))
    if found := _ATTRIBUTION.search(own):
        raise Refused(f"where does the quote after {quote(found[0])} end? Leave it out")
    if cross := _CROSS.search(own):
        raise Refused(f'{cross[0]} may or may not mean "no"; say that in words, or leave it out')
    own = without_shortcodes(_ADDRESSES.sub(" ", _EDIT_STAMP.sub("", _BREAKS.sub("\n", own))))
    if _FOOTNOTE.search(own):
        raise Refused("a footnote may be for only part of the order; write it where it applies")
    own = _LETTERED.sub("", _STARRED.sub(r"\1Edit: ", _SMILEY.sub(r"\1", own)))
    if not fold(own) and any(x.search(text) for x in (_NOT_OWN, _QUOTED_LINE, EARLIER_MAIL)):
        raise Refused("all of that is quoted or struck out; write the order outside the quote")
    return "\n".join(map(tidy, own.split("\n"))).strip()


def _above_a_quote(line: re.Match[str]) -> str:
    is_idle = line[0].endswith(":") or not re.search(r"(?i)wrote:", line[0])
    return "" if is_idle and _MARKED_QUOTE.match(line.string, line.end()) else line[0]


def _without_others(text: str) -> str:
    kept, depth, struck, start = [], 0, False, 0
    for mark in _NOT_OWN.finditer(text):
        if not depth and not struck:
            kept.append(text[start : mark.start()])
        if mark[0] == "~~":
            struck ^= not depth
        elif (depth := depth + (-1 if mark[1] else 1)) < 0:
            break
        start = mark.end()
    if depth or struck:
        raise Refused("a quote or a strike-out lacks one of its ends, so whose words are whose?")
    return " ".join([*kept, text[start:]])
