"""An order, and the corrections to it that a player makes further down the same message."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import NamedTuple, TypeVar

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.readings import Reading, outcomes
from tiltyard.engine.reading.tokens import IDLE, OTHER, Token, Unplaced, kinds, split

T = TypeVar("T")
Parse = TypeVar("Parse")
IN_FULL = "what does it replace? Write the changed order in full"


class Version(NamedTuple):
    words: list[Token]
    force: set[str]  # the values of the words that open it: "all" for "scratch that"


def read_versions(
    selection: Selection,
    parse: Callable[[list[Token]], Sequence[Parse]],
    read: Callable[[Parse, Version, T | None], Reading[T]],
) -> list[Reading[T]]:
    """`read` is given each parse of a version, with each meaning of those before it."""

    def add(version: Version, way: tuple[Parse, Reading[T] | None]) -> list[Reading[T]]:
        parsed, old = way
        new = read(parsed, version, old.meaning if old else None)
        return [new._replace(doubt=old.doubt) if old and old.doubt else new]

    found: list[Reading[T]] = []
    for version in versions(selection):
        earlier: Sequence[Reading[T] | None] = found or (None,)
        found = outcomes(product(parse(version.words), earlier), partial(add, version))
        found = [one for one in found if not one.is_strained] or found
    return found


def versions(selection: Selection) -> Iterator[Version]:
    fixes: list[Token] = []
    begun = False
    for run in split(selection.kept, {"FIX"}):
        if kinds(run) - IDLE:
            yield Version([one for one in run if one.kind != "FIX"], {x.value for x in fixes})
            fixes, begun = [], True
        fixes += [one for one in run[-1:] if one.kind == "FIX"]
    if begun and fixes:
        _check_changes_nothing(fixes, selection)


def _check_changes_nothing(fixes: Sequence[Token], selection: Selection) -> None:
    """Of a last correction that gives no order. "Edit: formatting" is harmless."""
    if any(one.value in ("all", "halts") for one in fixes):
        raise Unplaced.of(fixes, "it takes the order back, and gives no other")
    message = chain(selection.kept, *(one.words for one in selection.left))
    unread = [x for x in message if x.start > fixes[0].start and x.kind not in IDLE - {OTHER}]
    if kinds(unread) - {OTHER} or (unread[1:] and fixes[0].value != "maybe"):
        raise Unplaced.of([fixes[0], unread[-1]], "write the changed order in full")
