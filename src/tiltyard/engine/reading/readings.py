"""The second step of a parse: every reading of a row of phrases, and whether they agree.

A rule of the grammar may not reach over a firmer mark than those on each side of it. So
"Eagle, if ahead Lion" can't be read as "Eagle if ahead". A rule named `_so` is free of that.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from lark import UnexpectedInput
from lark.parsers.earley_forest import TokenNode

from tiltyard.engine.reading.phrases import END, Phrase, parser
from tiltyard.engine.reading.tokens import Unplaced

T = TypeVar("T")
U = TypeVar("U")
MOST_PHRASES = 100
MOST_READINGS = 500


class Reading(NamedTuple, Generic[T]):
    meaning: T
    doubt: Unplaced | None = None  # with one, it can only stand against another reading
    is_strained: bool = False  # if so, it counts only where there is no other


def unplaced(phrases: Sequence[Phrase], why: str = "") -> Unplaced:
    return Unplaced.of([*phrases[0].tokens, *phrases[-1].tokens], why)


def two_meanings(first: object, second: object) -> str:
    return f'it may mean "{first}" or "{second}"; write the one'


def readings(package: str, name: str, phrases: Sequence[Phrase], builder: object) -> list[Any]:
    """The builder has a method for each rule, which takes its phrases and its children's values.

    A method yields each thing that the rule may mean, or raises Unplaced.
    """
    if len(phrases) > MOST_PHRASES:
        raise unplaced(phrases[MOST_PHRASES:], f"an order may have {MOST_PHRASES} phrases")
    forest = _forest(package, name, tuple(one.kind for one in phrases))
    if isinstance(forest, int):
        raise _stuck(phrases, forest)
    walk = _Walk(phrases, builder)
    if found := walk.values(forest):
        return [one for (one,) in found]
    raise walk.error()


@lru_cache(maxsize=256)
def _forest(package: str, name: str, kinds: tuple[str, ...]) -> Any:
    """All parses or, if there is none, the place of the phrase that stops them."""
    try:
        return parser(package, name, parser="earley", ambiguity="forest").parse(kinds)
    except UnexpectedInput as error:
        at = getattr(error, "token").value  # noqa: B009
        return at if isinstance(at, int) else len(kinds) - 1


def _stuck(phrases: Sequence[Phrase], at: int) -> Unplaced:
    """The clause of the phrase that has no place."""
    start = max(n for n in range(at + 1) if phrases[n].links or n == 0)
    end = next((n for n in range(at + 1, len(phrases)) if phrases[n].links), len(phrases))
    return Unplaced.of([*phrases[start].lead, *phrases[start].tokens, *phrases[end - 1].tokens])


def _is_a_prefix(node: Any) -> bool:
    return not node.start and not node.is_intermediate and node.s.name == "_items"


class _Walk:
    """Works out each node of the forest once. A node's value is a list of rows of children."""

    def __init__(self, phrases: Sequence[Phrase], builder: object) -> None:
        self.phrases, self.builder = phrases, builder
        self.within = [one.loosest for one in phrases]
        self.around = [*(one.firmest for one in phrases), END]
        self.known: dict[int, list[tuple[Any, ...]]] = {}
        self.errors: list[Unplaced] = []
        self.reached = 0  # how many phrases some reading has got past

    def values(self, node: Any) -> list[tuple[Any, ...]]:
        if isinstance(node, TokenNode):
            return [(self.phrases[node.token.value],)]
        if node is None or node.start == node.end:
            return [()]
        if id(node) not in self.known:
            self.known[id(node)] = found = list(dict.fromkeys(self._built(node)))
            if len(found) > MOST_READINGS:
                raise unplaced(self.phrases, "it can be read in many ways; use more full stops")
            self.reached = max(self.reached, node.end * bool(found and _is_a_prefix(node)))
        return self.known[id(node)]

    def _built(self, node: Any) -> Iterator[tuple[Any, ...]]:
        start, end = node.start, node.end
        is_a_row = node.is_intermediate or node.s.name.startswith("_")
        if not (is_a_row or self._hangs_together(start, end)):
            return
        for way in node:
            for left, right in product(self.values(way.left), self.values(way.right)):
                if is_a_row:
                    yield left + right
                    continue
                build = getattr(self.builder, way.rule.alias or node.s.name)
                try:
                    yield from ((one,) for one in build(self.phrases[start:end], *left, *right))
                except Unplaced as error:
                    self.errors.append(error)

    def _hangs_together(self, start: int, end: int) -> bool:
        first, last = self.phrases[start], self.phrases[end - 1]
        in_brackets = (x for x in self.phrases[end : end + 1] if "CLOSE" not in x.links)
        if any(first.depth < last.depth <= one.depth for one in in_brackets):
            return False
        inner = max(self.within[start + 1 : end], default=0)
        return inner <= min(self.around[start], self.around[end])

    def error(self) -> Unplaced:
        """What went wrong where the readings stop."""
        at = min(self.reached, len(self.phrases) - 1)
        stop, stuck = self.phrases[at].tokens[0].start, _stuck(self.phrases, at)
        there = [one for one in self.errors if one.start <= stop < one.end]
        there = there or [one for one in self.errors if stop < one.start and one.end <= stuck.end]
        return min(there, key=lambda x: x.end - x.start, default=stuck)


def outcomes(ways: Iterable[T], read: Callable[[T], Iterable[U]]) -> list[U]:
    """All that the ways give. If each fails, the first one's error is raised."""
    found: list[U] = []
    errors = []
    for way in ways:
        try:
            found += read(way)
        except Unplaced as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    return found
