"""A sheet as boxes to fill in. A game's `builder` hook may offer better ones than its fields do."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

Values = Sequence[tuple[str, str]]  # each box's field and what it holds


class Box(NamedTuple):
    field: str  # several boxes may fill one field that is a list
    label: str
    hint: str = ""
    options: Mapping[str, str] = {}  # each value with its label; the first is chosen at first


class Section(NamedTuple):
    title: str
    hint: str
    boxes: Sequence[Box]


class Builder(Protocol):
    def sections(self, taken: Collection[tuple[str, str]]) -> Sequence[Section]:
        """All but the name and the standing orders. `taken` is others' fields and folded values."""

    def left(self, values: Values) -> Mapping[str, int]:
        """What is left to spend, such as {"points": 2}."""
