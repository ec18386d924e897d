"""What a rule set says of its sheets: the fields, and how their values make an entrant."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

import pydantic

from tiltyard.sheets.draft import Draft
from tiltyard.sheets.fields import NAME, Field
from tiltyard.text import closest, fold, look_up, quote, tidy, without_brackets

MAX_SHEETS = 1000


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """An entrant. A rule set adds its own numbers."""

    name: str
    player: str = ""
    # Standing orders by field name, in their proper spelling. Secret in a hosted tournament.
    orders: dict[str, str] = field(default_factory=dict, hash=False)
    # The house rules it was read under, so that odds and play obey them unasked.
    house: Annotated[Any, pydantic.Field(exclude=True)] = field(
        default=None, compare=False, repr=False
    )

    def changed(self, **changes: Any) -> Self:
        """Like `dataclasses.replace`, but ten times as fast: forecasts do little else."""
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", self.__dict__ | changes)
        return copy

    def with_orders(self, orders: Mapping[str, str]) -> Self:
        return self if orders == self.orders else self.changed(orders=dict(orders))

    def healed(self, wounds: int | None = None) -> Self:
        """The sheet less so many wounds, or less all harm that a match or a day has left."""
        return self

    def public(self) -> Self:
        """The sheet as a rival may see it."""
        return self.with_orders({})


S = TypeVar("S", bound=Sheet)


class Imported(NamedTuple):
    """A character from another program's file."""

    values: Sequence[tuple[str, str]]  # labels and their values
    notes: Sequence[str] = ()  # how each number was reached
    warnings: Sequence[str] = ()  # what could not be counted
    errors: Sequence[str] = ()


# Labels that stand on any game's sheets, on sign-up forms and around forum posts.
_FURNITURE = (
    "age|born|gender|sex|pronouns|height|weight|player(name)?|(forum|discord)?user(name)?|discord"
    "|posts?|messages|likes|joined|reputation|timestamp|email(address)?|date|time|notes?|comments?"
    "|backstory|description|bio(graphy)?|personality|history|quotefrom|lastedit(ed)?|image"
)


class Form(ABC, Generic[S]):
    """A rule set's sheet under given house rules. `__init__` sets `fields` and `orders`."""

    noun = "Knight"  # a sheet with no name is "Knight 3"
    files = "A post or a CSV file."  # what a player may upload
    headings: tuple[str, ...] = ()  # lines that belong to a sheet and carry no value
    fields: tuple[Field, ...] = ()  # without Name, in their usual order
    orders: tuple[Field, ...] = ()  # standing orders; each reads to its proper spelling
    default_orders: Mapping[str, str] = {}  # what is played where a sheet has none
    plain_best: tuple[str, ...] = ()  # orders whose "best" is a plain rule, and not the solver's
    sources: tuple[Field, ...] = ()  # read only so that `complete` can work out fields from them
    of_no_use: str = ""  # a pattern for the folded labels that real sheets have and the game lacks
    bookkeeping = "(?!)"  # a pattern for labels after which a field's number is only a count
    # A pattern for each word that opens another's numbers, and all the fields that they may have.
    asides: Mapping[str, tuple[str, ...]] = {}
    # Patterns in a post, each with plainer words for it. They add no line and drop none.
    rewordings: Mapping[str, str | Callable[[re.Match[str]], str]] = {}
    arms: tuple[
        str, ...
    ] = ()  # fields that a contestant has and a spouse lacks, if none is required
    minor: Collection[str] = ()  # folded numbers that no contest uses, read only on their own line
    their_own = "(?!)"  # a pattern for "aside: line", where the line can't be the entrant's
    runs_on = "(?!)"  # a pattern for two lines that are one phrase
    below_name = "(?!)"  # a pattern for a line that has the whole name above it
    epithets = "(?!)"  # a pattern for a line that looks like a name, and only describes its bearer
    gathered_by = ""  # a field: sheets that share its value make one entrant
    gear_headings: tuple[str, ...] = ()  # folded; the numbers below them may be counts
    gear_fields: tuple[str, ...] = ()  # all that those may give
    gear_columns: tuple[str, ...] = ()  # folded headings that show a table to list gear
    unset_is_zero = False  # so a number that is named and not understood must be refused
    has_signs = False  # numbers are written with signs, so a dash before one is in doubt

    def __init__(self, house: Any) -> None:
        self.house = house

    @abstractmethod
    def build(self, draft: Draft, **common: Any) -> S:
        """The sheet, made with `common`. A draft with errors may lack required values."""

    @abstractmethod
    def entries(self, sheet: S) -> Iterable[tuple[str, object]]:
        """Each field's name and value, as they are written out."""

    def other(self, name: str, value: str) -> Field | None:
        """A field that the form doesn't list, such as a skill by any name."""
        return None

    def best_plan(self) -> dict[str, str]:
        """The standing orders that leave every choice to the solver."""
        names = (one.name for one in self.orders if "best" in one.options)
        return {name: "best" for name in names if name not in self.plain_best}

    def field_for(self, label: str, value: str) -> Field | None:
        """The field behind a label that `labelled` gives, or that a correction names."""
        return self.find(label) or self.other(label, value)

    def entrants(self, sheets: Sequence[S]) -> Sequence[S]:
        """The sheets, with those that are `gathered_by` one value made into one."""
        return sheets

    def as_posted(self, sheet: S) -> Sequence[S]:
        """The sheets that make this entrant."""
        return [sheet]

    def spot(self, text: str, section: str) -> tuple[list[tuple[str, str]], str]:
        """The labels and values that a text gives by their own words, and the rest of the text."""
        return [], text

    def belongs(self, one: Field, section: str) -> bool:
        """Whether a number under this folded heading is that field's."""
        return section not in self.gear_headings or one.name in self.gear_fields

    def is_minor(self, label: str) -> bool:
        return fold(without_brackets(label)) in self.minor

    def marks_title(self, text: str, following: str) -> bool:
        """Whether a line that looks like a name, or the next, shows it to be one."""
        return False

    def name_in(self, sentence: str) -> str | None:
        return None

    def reworded(self, post: str) -> str:
        for pattern, words in self.rewordings.items():
            post = re.sub(pattern, words, post)
        return post

    def imported(self, data: dict[str, Any]) -> Imported | None:
        """A character from JSON, if it is in a format that the game knows."""
        return None

    def complete(self, draft: Draft) -> None:
        """Work out the values that follow from others, and say how in `draft.notes`."""
        return

    def check_orders(self, sheet: S) -> None:
        """Refuse standing orders that don't fit the rest of the sheet."""

    def options(self, sheet: S, order: Field) -> Mapping[str, str]:
        """What a standing order may be for this sheet."""
        return order.options

    def derived(self, sheet: S) -> list[tuple[str, str]]:
        """What follows from a sheet's numbers, to show beside them."""
        return []

    def figures(self, sheet: S) -> dict[str, int]:
        """What `validate` reports beside the name."""
        return {}

    @cached_property
    def all_fields(self) -> tuple[Field, ...]:
        return (NAME, *self.fields, *self.orders)

    @cached_property
    def _spellings(self) -> dict[str, Field]:
        return {fold(name): one for one in self.all_fields for name in (one.name, *one.aliases)}

    def find(self, name: str) -> Field | None:
        return self._spellings.get(fold(name))

    def nearest(self, label: str, cutoff: float = 0.65) -> tuple[Field | None, str]:
        """The field that an unknown label may mean, and a message that says so."""
        near = closest(label, (one.name for one in self.all_fields), cutoff)
        fix = f"did you mean {near}?" if near else "it was passed over"
        meant = self.find(near) if near and fold(near)[0] == fold(label)[:1] else None
        return meant, f"no field called {quote(label)}; {fix}"

    @cached_property
    def _sources(self) -> dict[str, Field]:
        return {fold(name): one for one in self.sources for name in (one.name, *one.aliases)}

    def known(self, label: str) -> Field | None:
        """The field or source that a label in a post stands for."""
        return self._known(label)

    @cached_property
    def _known(self) -> Callable[[str], Field | None]:
        return lru_cache(maxsize=1024)(self._look_up)  # each line asks it some ten times

    def _look_up(self, label: str) -> Field | None:
        bare = fold(without_brackets(label))
        one = self.find(label) or self._spellings.get(bare) or self._sources.get(bare)
        numbered = self._spellings.get(bare.rstrip("0123456789"))  # "Teammate 2"
        is_many = numbered and not numbered.is_number and (numbered.lists or numbered.repeats)
        return one or (numbered if is_many else None)

    @cached_property
    def sections(self) -> set[str]:
        return set(map(fold, self.headings))

    def is_heading(self, text: str) -> bool:
        return fold(without_brackets(text)) in self.sections

    def passes_over(self, label: str) -> bool:
        bare = fold(without_brackets(label))
        if not bare or self.find(bare):
            return False
        return bool(re.fullmatch(_FURNITURE, bare) or re.fullmatch(self.of_no_use, bare))

    def aside_in(self, text: str) -> re.Match[str] | None:
        words = "|".join(self.asides)
        return re.search(rf"(?i)(?<!\bon )\b(?:{words})\b", text) if words else None

    def fields_of(self, aside: str) -> tuple[str, ...]:
        return next(self.asides[word] for word in self.asides if re.fullmatch(f"(?i){word}", aside))

    def labelled(self, sheet: S) -> list[tuple[str, str]]:
        name = f"{sheet.name} ({sheet.player})" if sheet.player else sheet.name
        entries = [(NAME.name, name), *self.entries(sheet), *sheet.orders.items()]
        return [(label, str(value)) for label, value in entries]

    def write(self, sheet: S) -> str:
        """The sheet as it is posted. Reading it gives the same sheet."""
        return "\n\n".join(
            "\n".join(f"{label}: {value}".rstrip() for label, value in self.labelled(one))
            for one in self.as_posted(sheet)
        )

    def blank(self) -> str:
        return "\n".join(f"{one.name}:" for one in self.all_fields)

    def spelt(self, orders: Mapping[str, str]) -> dict[str, str]:
        """Standing orders by field, each in its proper spelling. Empty ones are left out."""
        fields = {one.name: one for one in self.orders}
        also = {alias: one.name for one in self.orders for alias in one.aliases}
        named = {look_up("order", name, fields, also): tidy(text) for name, text in orders.items()}
        return {name: fields[name].read(text) for name, text in named.items() if text}
