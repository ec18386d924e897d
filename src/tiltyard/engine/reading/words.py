"""Text as tokens, by a vocabulary that is data. A slip is read only where an order frames it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from itertools import pairwise
from typing import Self

from tiltyard.engine.reading.tokens import LINKS, OTHER, SLIP, TITLES, Meaning, Token, kinds, split
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.text import fold

_PIECE = re.compile(
    r"(?P<label>(?<![^\s(#])[0-9]{1,2}[.)](?=[ ]*\*?[^\W\d]|[ ]+[0-9+]))"
    r"|(?P<ordinal>[0-9]{1,2}(?:st|nd|rd|th)\b)"
    r"|(?P<number>[0-9]{1,3}(?:,[0-9]{3})\b|[0-9]{1,9})"
    r"|(?P<word>[^\W\d_]+(?:['\u2019][^\W\d_]+)?)"
    r"|(?P<emoji>[\U0001f300-\U0001faff]+(?= ?\w))"
    r"|(?P<mark>\n\n+|[-=]+>|\.{2,}|[<>]=|(?<=\bw)/o?|[-\n.!?;,:=/|>()\[\]+&<\u00d7"
    r"\u2013\u2014\u2026\u2192\u21d2\u27a1\u2022\u00b7\uff0c\uff1a\u2753]|\*(?= ?[0-9]))",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"[\w\-=,&/(>#\u2013\u2014] ?$")  # so that a "1." after it is no label
_SOME_WORDS = re.compile(r"\w [\w']+ [\w']+ ?$")
_DOTTED = re.compile(r"[0-9]\.\.[0-9]")  # a range
_MARKS = {
    "STOP": ".!",
    "LINE": "\n",
    "SEMI": ";",
    "QUERY": "?\u2753",
    "COMMA": ",/|\u2022\u00b7\u2026\uff0c",
    "COLON": ":=\uff1a",
    "DASH": "-\u2013\u2014",
    "ARROW": ">\u2192\u21d2\u27a1",
    "OPEN": "([",
    "CLOSE": ")]",
    "PLUS": "+",
    "AND": "&",
    "TIMES": "\u00d7*",
    "VAGUE": "<",
}
_MARK_KINDS = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_ENDINGS = {"ll": ["will"], "t": ["not"], "d": ["would"], "s": [], "m": [], "re": [], "ve": []}
_LOOSE_VERBS = ("maybe", "take")  # the values of verbs that are not always an order's, as "get"
_ARTICLES = ("a", "an", "the")
_STEMS = {"can": "can", "won": "will", "ain": "is"}


def _pieces(text: str) -> Iterator[Token]:
    """Words, numbers and marks. A word has no kind yet."""
    label = 0
    for found in _PIECE.finditer(text):
        said, (start, end) = found[0].lower(), found.span()
        opens_line = text[max(start - 1, 0) : start] in ("", "\n")
        if found.lastgroup == "label":
            number = int(said[:-1])
            after_label = number == 1 and not _GOES_ON.search(text[max(start - 2, 0) : start])
            if opens_line or after_label or (label and number == label + 1):
                yield Token("LABEL", label := number, start, end, said)
            else:
                yield Token("NUM", number, start, end - 1, said[:-1])
                yield Token(_MARK_KINDS[said[-1]], None, end - 1, end, said[-1])
        elif found.lastgroup == "emoji":
            if _SOME_WORDS.search(text[max(start - 40, 0) : start]):  # it ends a remark
                yield Token("COMMA", None, start, end, ",")
        elif found.lastgroup == "ordinal":
            yield Token("ORD", int(said[:-2]), start, end, said)
        elif found.lastgroup == "number":
            yield Token("NUM", int(said.replace(",", "")), start, end, said)
        elif found.lastgroup == "word":
            stem, _, ending = said.replace("\u2019", "'").partition("'")
            stem = _STEMS.get(stem, stem[:-1]) if ending == "t" else stem
            words = [stem, *_ENDINGS[ending]] if ending in _ENDINGS else [stem + ending]
            capital = text[start].isupper()
            yield from (Token("", None, start, end, fold(x), capital=capital) for x in words)
        elif text[start - 1 : start].lower() == "w" and said == "/o":
            yield Token("", None, start, end, "without")
        elif not _is_decoration(text, found, opens_line):
            kind = "COMMA" if said.startswith("..") else _MARK_KINDS[said[-1]]
            kind = "DASH" if said == ".." and _DOTTED.fullmatch(text[start - 1 : end + 1]) else kind
            kind = "STOP" if said.startswith("\n\n") else "VAGUE" if said[0] == "<" else kind
            yield Token("ATLEAST" if said == ">=" else kind, None, start, end, said)


def _is_decoration(text: str, mark: re.Match[str], opens_line: bool) -> bool:
    """A bullet, or the stroke of "w/"."""
    if opens_line and mark[0] in "-*\u2022\u2013":
        return True
    return mark[0] == "/" and text[max(mark.start() - 2, 0) : mark.start()].lower().strip() == "w"


class Vocabulary:
    def __init__(
        self,
        *lists: Mapping[str, Meaning],
        slips: Iterable[str] = (),
        also: Iterable[str] = (),
        frames: Iterable[tuple[Set[str], Set[str]]] = (),
    ) -> None:
        """Later lists win. Words of the kinds in `slips` may be misspelt, and those in `also`.

        `frames` pairs the kinds that go together in an order, as a verb and its object do.
        """
        self.partners: dict[str, set[str]] = defaultdict(set)
        for first, second in frames:
            for kind in first | second:
                self.partners[kind] |= second if kind in first else first
        self.phrases: dict[tuple[str, ...], Meaning] = {}
        self.openings: set[tuple[str, ...]] = set()
        self.known: set[str] = set()
        self.near: dict[str, set[str]] = defaultdict(set)
        for listed in (ENGLISH.meanings, *lists):
            self._learn({_words(phrase): meaning for phrase, meaning in listed.items()})
        kinds = set(slips)
        own = (words for words, (kind, _) in self.phrases.items() if kind in kinds)
        for word in {*also, *(word for words in own for word in words if len(word) > 3)}:
            for shorter in _less_a_letter(word):
                self.near[shorter].add(word)

    def _learn(self, new: dict[tuple[str, ...], Meaning]) -> None:
        self.phrases = self.phrases | new  # not in place: copies share them
        self.openings = self.openings | {x[:n] for x in new for n in range(1, len(x) + 1)}
        self.known = self.known.union(*new)

    def with_people(self, names: Iterable[str], over: Container[str] = ()) -> Self:
        """A name, or a word of it, is a PERSON. Only the kinds in `over` give way to a name."""
        whole = {_words(name): name for name in names}
        bearers = Counter(word for words in whole for word in {*words} if word.isalpha())
        new = {x: whole[x] for x in whole if x not in self.phrases or self.phrases[x][0] in over}
        for words, name in whole.items():
            for word in (x for x in words if x in bearers and (x,) not in self.phrases):
                new.setdefault((word,), name if bearers[word] == 1 else word)
        wider = copy(self)
        wider._learn({words: ("PERSON", name) for words, name in new.items()})
        return wider

    def tokens(self, text: str) -> list[Token]:
        pieces = [self._spelt(one) for one in _pieces(text)]
        pieces = [self._by_sound(pieces, at) for at in range(len(pieces))]
        tokens: list[Token] = []
        unsure: dict[int, str] = {}  # as typed, by where they start
        at = 0
        while at < len(pieces):
            end, meaning = self._longest(pieces, at)
            first, phrase = pieces[at], pieces[at:end]
            kind, value = meaning or (first.kind or OTHER, first.value)
            kind = OTHER if kind == "SOUNDS" else kind
            said = " ".join(one.said for one in phrase)
            meant = said.title() if meaning and any(one.meant for one in phrase) else ""
            before = pieces[at - 1].said if at else ""
            start, capital = first.start, first.capital
            if capital and before in TITLES and pieces[at - 1].capital and kind != "PERSON":
                kind, value, meant = OTHER, None, ""  # "Sir Hunter" names no ware
            tokens.append(Token(kind, value, start, phrase[-1].end, said, before, meant, capital))
            if meant and all(x.meant and not _is_surely_a_slip(x.meant, x.said) for x in phrase):
                unsure[start] = first.meant
            at = end
        idle = (_is_hyphen, _ends_a_username, _is_an_echo)
        tokens = [one for n, one in enumerate(tokens) if not any(x(tokens, n) for x in idle)]
        return list(self._framed(tokens, unsure)) if unsure else tokens

    def _framed(self, tokens: Sequence[Token], unsure: Mapping[int, str]) -> Iterator[Token]:
        """Many words are one letter from the game's: "bruised", "paying", "shame"."""
        clauses = split(tokens, LINKS)
        alone = sum(one.kind not in LINKS | {"FILLER"} for one in tokens) == 1
        for at, clause in enumerate(clauses):
            runs = clauses[max(at - 2, 0) : at + 2]
            beside = [x for run in runs if OTHER not in kinds(run) for x in run]
            bare = not any(x.kind in (OTHER, "FILLER") and x.said not in _ARTICLES for x in clause)
            for one, after in pairwise([*clause, clause[-1]]):
                if one.start in unsure:
                    partners = self.partners[one.kind]
                    listed = (x for x in beside if self.partners[x.kind] == partners)
                    others = [
                        *clause,
                        *(beside if ":" in (one.before, after.said) else listed if bare else ()),
                    ]
                    loose = () if one.before in _ARTICLES else _LOOSE_VERBS  # "gets bruised"
                    others = [x for x in others if x is not one and x.value not in loose]
                    prose = after.kind == OTHER or unsure[one.start].endswith("ed")
                    if not alone and (after.kind == OTHER or not kinds(others) & partners):
                        one = one._replace(kind=OTHER if prose else SLIP, value=one.meant, meant="")
                yield one

    def _longest(self, pieces: Sequence[Token], start: int) -> tuple[int, Meaning | None]:
        best: tuple[int, Meaning | None] = (start + 1, None)
        words: tuple[str, ...] = ()
        for at in range(start, len(pieces)):
            if words and pieces[at].said == "-" and pieces[at].start == pieces[at - 1].end:
                continue
            forms = (*words, pieces[at].said), (*words, _singular(pieces[at].said))
            if not (words := next((x for x in forms if x in self.openings), ())):
                break
            if meaning := next((self.phrases[x] for x in forms if x in self.phrases), None):
                best = (at + 1, meaning)
        return best

    def _by_sound(self, pieces: Sequence[Token], at: int) -> Token:
        """A real word such as "bore" is the game's, if no word beside it makes it prose."""
        one = pieces[at]
        kind, word = self.phrases.get((one.said,), (OTHER, None))
        if kind != "SOUNDS":
            return one
        last, after = pieces[max(at - 1, 0)], pieces[min(at + 1, len(pieces) - 1)]
        named = after.said.startswith(("tip", "stance"))
        prose = last.said in ENGLISH.set("before_prose")
        prose |= after.said in ENGLISH.set("after_prose")
        prose |= any(not (x.kind or self._knows(x.said)) for x in (last, after))
        return one if prose and not named else one._replace(said=word, meant=one.said)

    def _knows(self, word: str) -> bool:
        return bool(self.known & {word, _singular(word)})

    def _spelt(self, piece: Token) -> Token:
        word = piece.said
        if piece.kind or not 2 < len(word) < 40 or self._knows(word):
            return piece
        if self._knows(short := re.sub(r"(.)\1{2,}", r"\1", word)):  # as in "lionnnn"
            return piece._replace(said=short)
        near = {one for key in _less_a_letter(word) for one in self.near.get(key, ())}
        near = {one for one in near if _one_slip(word, one)}
        meanings = {self.phrases.get((one,), one) for one in near}
        return piece._replace(said=min(near), meant=word) if len(meanings) == 1 else piece


def _words(phrase: str) -> tuple[str, ...]:
    return tuple(one.said for one in _pieces(phrase) if one.kind != "DASH")


def _singular(word: str) -> str:
    return word if word.endswith("ss") else word.removesuffix("s")


def _less_a_letter(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _one_slip(typed: str, word: str) -> bool:
    """Two letters swapped; or one wrong, lost or added, but not the first."""
    at = next((at for at, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if at is None:
        return True
    a, b = typed[at:], word[at:]
    return a[1::-1] + a[2:] == b or (at > 0 and (a[1:] in (b, b[1:]) or a == b[1:]))


def _is_surely_a_slip(typed: str, word: str) -> bool:
    """Hardly any word is another with two letters swapped or its g dropped, or nears a long one."""
    stem = word.removesuffix("ing")
    return sorted(typed) == sorted(word) or typed == stem + "in" or len(stem) > 7


def _is_hyphen(tokens: Sequence[Token], at: int) -> bool:
    """Whether a dash only joins two words, as in "iron-tipped"."""
    if tokens[at].said != "-" or not 0 < at < len(tokens) - 1:
        return False
    last, after = tokens[at - 1], tokens[at + 1]
    return last.end + 1 == after.start and not kinds((last, after)) & {"NUM", "ORD"}


def _is_an_echo(tokens: Sequence[Token], at: int) -> bool:
    """Whether it is a part of the "(3)" in "three (3)"."""
    for start in range(max(at - 3, 0), at):
        row = tokens[start : start + 4]
        if [one.kind for one in row] == ["NUM", "OPEN", "NUM", "CLOSE"]:
            return bool(row[0].value == row[2].value and row[0].said != row[2].said)
    return False


def _ends_a_username(tokens: Sequence[Token], at: int) -> bool:
    """As the digits of "redfox42" do."""
    one, last = tokens[at], tokens[at - 1]
    joined = last.kind == OTHER and last.end == one.start and len(last.said) > 3
    return joined and one.kind == "NUM" and one.value > 20
