"""The entries of Kingdom's catalogue: stances, items and events."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from tiltyard.engine import Settings
from tiltyard.engine.house import Words, as_list
from tiltyard.errors import Refused
from tiltyard.text import look_up

Bonus = Annotated[int, Field(ge=-100, le=100)]
# So that it can stand in an order.
Name = Annotated[str, Field(pattern=r"^\w[\w '-]*$", max_length=40)]

# What an event may bar or follow, and what it may price, each as a sentence names it.
DEEDS = {
    "train": "training",
    "court": "courting",
    "share time": "time with the crowd",
    "attend services": "services",
}
WARES = {
    "woods": "lance woods",
    "tips": "tips",
    "armours": "armours",
    "steeds": "steeds",
    "artifacts": "magical items",
    "dwarven": "tips and metal armour",
}
# House rules that an event may name in place of a number.
AMOUNTS = ("dwarven_discount", "elven_discount", "stampede_multiplier", "dignitaries")


class Traits(Settings):
    """What something adds to a rider."""

    balance: Bonus = 0
    build: Bonus = 0
    eye: Bonus = 0
    muscle: Bonus = 0
    protection: Bonus = 0
    endurance: Bonus = 0
    seat: Bonus = 0  # against the unseating roll

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        return tuple(getattr(self, name) for name in Traits.model_fields)


class Item(Traits):
    price: int = Field(ge=0, le=1_000_000)
    dwarven: bool = False
    one_off: bool = False  # a magical item that only the GM gives


def _one_of(kind: str, known: dict[str, str], **also: str) -> BeforeValidator:
    spellings = {words: name for name, words in known.items()} | also
    spellings |= {name.removesuffix("s"): name for name in known}

    def read(word: Any) -> str:
        try:
            return look_up(kind, str(word), known, spellings)
        except Refused as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(read, json_schema_input_type=Literal[tuple(known)])


def _amount(low: int, high: int) -> PlainValidator:
    def read(value: Any) -> Any:
        if value not in AMOUNTS and not (type(value) is int and low <= value <= high):
            raise ValueError(f"should be a whole number from {low:,} to {high:,}")
        return value

    return PlainValidator(
        read, json_schema_input_type=Annotated[int, Field(ge=low, le=high)] | Literal[AMOUNTS]
    )


Deeds = Annotated[tuple[Annotated[str, _one_of("action", DEEDS)], ...], BeforeValidator(as_list)]
Wares = Annotated[str, _one_of("kind of ware", WARES, horses="steeds", armor="armours")]
Artifacts = Annotated[
    Literal["artifacts"], _one_of("kind of ware", WARES), WithJsonSchema({"enum": ["artifacts"]})
]


class Happening(Traits):
    """An event. Its modifiers go to all who joust while it lasts, unless it has an `after`."""

    poisons: bool = False
    after: Deeds = ()  # whoever does one of these has the modifiers in their next joust
    bars: Deeds = ()
    percent_off: dict[Wares, Annotated[Any, _amount(-1000, 100)]] = {}
    times_price: dict[Wares, Annotated[Any, _amount(1, 100)]] = {}
    on_sale: Annotated[tuple[Artifacts, ...], BeforeValidator(as_list)] = ()
    crowd: Annotated[Any, _amount(-100, 100)] = 0
    days: int | None = Field(None, ge=1, le=100)
    gm_only: bool = False  # it is never drawn by lot
    words: Words = ()
