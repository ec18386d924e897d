"""The GM's own lines for the herald: which there are, checking them, and putting them in."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from string import Formatter
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from tiltyard.dice import Event
from tiltyard.engine.story import Block, Line, Phrase, Wording, literally
from tiltyard.engine.wording import WORDING
from tiltyard.errors import Refused
from tiltyard.text import listing, look_up, quote

Lines = Mapping[str, Sequence[str]]  # templates, by the name of the line


class Script:
    """A game's lines. The GM knows "Struck.hit" as "Struck hit", and "Struck" is all of those."""

    def __init__(self, rules: str, wording: Wording) -> None:
        self.rules, self.wording = rules, {**WORDING, **wording}
        phrases = (one for key in self.wording for one in (key.partition(".")[0], key))
        self.names = {_name(phrase): phrase for phrase in phrases}

    def placeholders(self, name: str) -> dict[str, bool]:
        """Each with whether it is a number."""
        kind = self.names[name].partition(".")[0]
        found = Event.kinds.get(f"{self.rules}.{kind}") or Event.kinds.get(f"engine.{kind}")
        return _placeholders(found) if found else {}

    def find(self, typed: str) -> str:
        return look_up("line of the herald", typed, self.names)

    def check(self, name: str, template: str) -> None:
        known = self.placeholders(name)
        try:
            parts = [part[1:] for part in Formatter().parse(template) if part[1] is not None]
        except ValueError:
            cause = f"{quote(template)} has a stray brace; write {{{{ or }}}} to show one"
            raise Refused(f"line {name}: {cause}") from None
        for used, layout, conversion in parts:
            if used not in known:
                offer = listing(f"{{{one}}}" for one in known)
                raise Refused(f"line {name} has no {quote(f'{{{used}}}')[1:-1]}; it has {offer}")
            if conversion or layout not in (("", ",", "+") if known[used] else ("",)):
                raise Refused(f"line {name}: write {{{used}}} with nothing else in its braces")

    def with_lines(self, instead: Lines, besides: Lines) -> Wording:
        wording = dict(self.wording)
        for phrase, words in self.wording.items():
            names = (_name(phrase), phrase.partition(".")[0])
            own = next((instead[name] for name in names if name in instead), ())
            more = [line for name in dict.fromkeys(names) for line in besides.get(name, ())]
            if isinstance(words, Phrase):
                wording[phrase] = Phrase(words.style, *(own or words.variants), *more)
            elif own or more:
                wording[phrase] = partial(_reworded, words, own, more)
        return wording

    def listed(self) -> Iterator[str]:
        """Each kind of line with its placeholders and an example, as comments."""
        for kind in (name for name, phrase in self.names.items() if "." not in phrase):
            offer = " ".join(f"{{{one}}}" for one in self.placeholders(kind))
            yield "#"
            yield from textwrap.wrap(
                f"{kind}: {offer}".strip(), 98, initial_indent="# ", subsequent_indent="#   "
            )
            for phrase, words in self.wording.items():
                if phrase.partition(".")[0] == kind:
                    example = words.variants[0] if isinstance(words, Phrase) else "..."
                    yield f'#   "{_name(phrase)}" = "{example}"'


def _name(phrase: str) -> str:
    return phrase.replace(".", " ")


def _reworded(
    words: Any, own: Sequence[str], more: Sequence[str], event: Event
) -> list[Block | Phrase]:
    """Of the several things that an event may show, the GM's line takes the sentence's place."""
    parts: list[Block | Phrase] = list(words(event))
    said = [one for one in parts if isinstance(one, Line | Phrase) and one.style != "dice"]
    if not said:
        return [Phrase("story", *own, *more), *parts]
    old = next((one for one in said if one.style in ("story", "highlight")), said[0])
    variants = old.variants if isinstance(old, Phrase) else (literally(old.text),)
    parts[parts.index(old)] = Phrase(old.style, *(own or variants), *more)
    return parts


def _placeholders(kind: type[Event]) -> dict[str, bool]:
    """Words, numbers and lists of them, and nothing that has attributes of its own to reach."""
    hints = get_type_hints(kind)
    for name, member in vars(kind).items():
        if isinstance(member, property) and not hasattr(Event, name):
            hints[name] = get_type_hints(member.fget).get("return")
    found = {}
    for name, hint in hints.items():
        parts = get_args(hint)
        if _is_plain(hint):
            found[name] = hint is int
        elif get_origin(hint) is tuple and parts[1:] == (...,):
            found |= {name: False} if _is_plain(parts[0]) else {}
        elif get_origin(hint) is tuple:
            found |= {f"{name}[{at}]": one is int for at, one in enumerate(parts) if _is_plain(one)}
    return found


def _is_plain(hint: Any) -> bool:
    if get_origin(hint) in (Union, UnionType):
        return all(map(_is_plain, get_args(hint)))
    if get_origin(hint) is Literal or hint in (int, NoneType):
        return True
    return isinstance(hint, type) and issubclass(hint, str)
