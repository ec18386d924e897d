"""Typed events: what play tells, the narrator words and a save keeps."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

from tiltyard.dice.rolls import Roll, total

if TYPE_CHECKING:
    from pydantic import TypeAdapter


E = TypeVar("E")


@dataclass_transform(frozen_default=True)
def event(kind: type[E]) -> type[E]:
    """In place of `dataclass(frozen=True)`, which is several times slower to define and to make."""
    return dataclass(eq=False, repr=False)(kind)


class Event:
    """Something that happened. Saves hold its kind and fields, so renaming either breaks them."""

    kind: ClassVar[str]
    is_wording: ClassVar[bool] = False  # whether it is told depends on words, so `verify` skips it
    kinds: ClassVar[dict[str, type["Event"]]] = {}

    def __init_subclass__(cls) -> None:
        package = cls.__module__.removeprefix("tiltyard.").removeprefix("rulesets.")
        cls.kind = f"{package.partition('.')[0]}.{cls.__name__}"
        Event.kinds[cls.kind] = cls

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.kind, *vars(self).values()))

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(fields)})"

    @property
    def phrase(self) -> str:
        """The key of its wording. "Struck.miss" falls back on "Struck"."""
        return type(self).__name__

    @property
    def shows_sheet_of(self) -> str | None:
        """The entrant whose numbers this tells. A host may hide it at the draw."""
        return None

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **_adapter(self.kind).dump_python(self, mode="json")}

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Event":
        return _adapter(data["kind"]).validate_python(data)


@cache
def _adapter(kind: str) -> "TypeAdapter[Event]":
    from pydantic import TypeAdapter

    return TypeAdapter(Event.kinds[kind])


@event
class Rolled(Event):
    roll: Roll
    faces: tuple[int, ...]
    by_hand: bool = False
    outcome: str = ""  # the reading, where it is a word

    @property
    def die(self) -> int:
        return self.roll.pool.value(self.faces)

    @property
    def total(self) -> int:
        return self.die + total(self.roll.modifiers)
