"""A name that has no label: a sheet's title, or an introduction."""

import re
from typing import Any, NamedTuple

from tiltyard.sheets.fields import MAX_NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.markup import Line
from tiltyard.sheets.words import NAME_WORDS, PERSON, TOPIC, WORD, capitalised
from tiltyard.text import fold

EPITHET, PLAIN, LIKELY, INTRODUCED, CERTAIN = range(5)

_INTRODUCTION = re.compile(
    r"\b(?i:i am|i'm|name is|name's|call me|this is|meet|presenting|introducing|i present|enter"
    r"|i'll (?:be|play)|(?:sign me up|put me down) as"
    r"|i give you|way for|hello to|(?:he|she|knight|fighter|character)(?: is|'s) (?:called|named)"
    r"|entering|here is|here's|here comes|(?-i:comes)|behold"
    r"|(?:knight|character|entry|fighter|champion)"
    rf"(?: is|:|,| -)) ({NAME_WORDS})"
)
_TITLE = re.compile(
    rf"({NAME_WORDS}(?:, (?:the )?{WORD}(?= of))?(?: of {WORD})?)( \([\w.@#-]+\))?"
    r"(?:$|(:| -| \||,| ?[(\[]))"
)
_AROUND_TITLE = re.compile(
    r"(?i)^\+?(?:character sheet|sheet|entry|sign-?up|stats)(?: for|:| -) |^[^.]{1,50} sheet for "
    rf"|^(?:my )?(?:knight|character|fighter|entrant|rider|jouster)(?::| -) "
    rf"(?=(?-i:{NAME_WORDS})(?:$| \|))"
    r"|(?:'s)?(?: character)? sheet$"
)
# As in "Winter Court - Sir Kay", and not "Foster Brother - Sir Kay".
_AFTER_BANNER = re.compile(rf"(?!(?i:.*\b{PERSON}\b.* [-|] ))\S+ [\w' ]+ [-|] ({NAME_WORDS})")
_OPENING = re.compile(r"([^\W\d_][\w'-]*(?: [^\W\d_][\w'-]*){0,4}?)(?:$|,| [-|(]| from )")
_CHAT = re.compile(
    r"(?i)^an? |\b(?:here|in|me|mine|go|this|that|so|well|sure|yes|hey|okay|lol"
    r"|greetings|bump|reserved|done)\b"
)
_FURNITURE = re.compile(
    r"(?i)^(?:of|from)\b|\b(?:re|member|newbie|posts?|joined|quote|reply|logged|edit|hi|hello|thanks|cheers|ok"
    r"|today|yesterday|sheet|tourn(?:ament|ey)(?! (?:marshal|champion|knight|veteran))"
    r"|entry|stats?|ooc|ic|spoiler|code|mod|total|i|my"
    r"|s?he|they|it|born|what|how|who|why|rules?|welcome|hear|on|for|is|are|your|our|you|good|luck|sign-?ups?)\b"
)


class Title(NamedTuple):
    strength: int
    line: int
    name: str


def title_of(line: Line, following: str, form: Form[Any]) -> Title | None:
    text = _AROUND_TITLE.sub("", line.text)
    if text.startswith("Name "):
        return None  # a label that has lost its colon
    if _is_above_kind(line, text, following, form):
        return Title(CERTAIN, line.number, text)
    label, is_whole = text.partition(":")[0], len(re.findall("[0-9]+", text)) > 4  # on one line
    is_styled = is_whole and re.fullmatch(NAME_WORDS, label) and form.marks_title(label, "")
    if is_styled and _is_name(label.split()[-1], form):
        return Title(CERTAIN, line.number, label)
    if (found := _TITLE.match(text)) and _is_name(found[1], form):
        name, has_more = found[1] + (found[2] or ""), found[3]
        is_marked = form.marks_title(text, following)
        styled = not is_marked and _AFTER_BANNER.fullmatch(text)
        if styled and form.marks_title(styled[1], ""):
            return Title(LIKELY, line.number, styled[1])
        if re.fullmatch(rf"(?i){PERSON} (?:of|to) .*|{form.epithets}", name):
            return None if has_more == ":" else Title(EPITHET, line.number, name)
        if has_more == ":":
            if is_whole:
                return Title(CERTAIN if is_marked else LIKELY, line.number, name)
        elif is_marked:
            return Title(CERTAIN, line.number, name)
        elif not line.is_item and (has_more != "," or line.is_stressed):
            is_topic = re.fullmatch(r"(?i)(?:the|and|of|man|\W)*", TOPIC.sub("", name))
            return Title(LIKELY if line.is_stressed and not is_topic else PLAIN, line.number, name)
    if (found := _INTRODUCTION.search(text)) and _is_name(found[1], form):
        return Title(INTRODUCED, line.number, found[1])
    if ":" not in text[:30] and (name := form.name_in(text)) and _is_name(name, form):
        return Title(LIKELY, line.number, name)
    return None


def guessed_title(above: dict[int, str], form: Form[Any]) -> Title | None:
    """For a sheet with no title: the opening words of a line above it, in any letter case."""
    titles, texts = [], [*above.values(), ""]
    for (number, text), following in zip(above.items(), texts[1:], strict=True):
        found = _OPENING.match(text)
        if not found or not _is_name(found[1], form) or _CHAT.search(found[1]):
            continue
        name = capitalised(found[1])
        rest = capitalised(text[len(name) :])
        if re.fullmatch(NAME_WORDS, name):
            if form.marks_title(name + rest, following):
                titles.append(Title(LIKELY, number, found[1]))
            elif name.count(" ") < 2 and not (TOPIC.search(name) or form.spot(name, "")[0]):
                titles.append(Title(PLAIN, number, found[1]))
    return max(titles, key=lambda title: title.strength, default=None)


def _is_above_kind(line: Line, text: str, following: str, form: Form[Any]) -> bool:
    """Whether the line is all a name, as any short one is above "Medium humanoid"."""
    is_first = line.after_gap or line.is_stressed or line.number == 1
    is_short = re.fullmatch(r"[\w'/#,-]+(?: [\w'/#,-]+){0,5}", text) and len(text) <= MAX_NAME
    if not (is_first and is_short and re.match(form.below_name, following)):
        return False
    return not (form.marks_title(text, "") or re.search(r" - |\bCR\b", text))


def _is_name(text: str, form: Form[Any]) -> bool:
    if len(text) > MAX_NAME or _FURNITURE.search(text) or fold(text) in form.sections:
        return False
    return not (form.passes_over(text) or all(map(form.known, text.split())) or form.known(text))
