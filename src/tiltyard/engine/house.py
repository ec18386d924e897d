"""House rules: every switch and number that a GM may change, and the terms of a match."""

import json
import textwrap
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, reduce
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

import pydantic
from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.fields import FieldInfo

from tiltyard.engine.lines import Script
from tiltyard.engine.story import Wording
from tiltyard.errors import Refused
from tiltyard.text import closest, fold, listing, look_up, quote, tidy, unknown

_REMOVING = ("false", "remove", "removed", "none", "no", "off")


def switch(default: Any, meaning: str, low: int | None = None, high: int | None = None) -> Any:
    return pydantic.Field(default, description=meaning, ge=low, le=high)


def as_list(value: Any) -> Any:
    """One needs no brackets."""
    return [value] if isinstance(value, str) else value


Sentence = Annotated[
    str, pydantic.AfterValidator(tidy), pydantic.Field(min_length=1, max_length=500)
]
Words = Annotated[tuple[Sentence, ...], pydantic.Field(max_length=50), BeforeValidator(as_list)]
_WANTED = {"int": "should be a whole number", "bool": "should be true or false"}
_PROSE = ("lines", "more_lines", "words")  # in which a comma parts nothing


class Settings(BaseModel):
    """A table in a house-rules file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, validate_default=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _as_typed(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        fields = cls.model_fields
        return {key: _as_meant(value, fields.get(key)) for key, value in values.items()}


def _as_meant(value: Any, field: FieldInfo | None) -> Any:
    kind = field and field.annotation
    if kind is int and isinstance(value, bool):
        return json.dumps(value)  # refused as a word, where it would pass as 0 or 1
    if get_origin(kind) is Literal and isinstance(value, str):
        return next((one for one in get_args(kind) if fold(str(one)) == fold(value)), value)
    return value


class HouseRules(Settings):
    rules: ClassVar[str]  # the rule set's name
    wording: ClassVar[Wording] = {}  # the rule set's, which it hands over itself

    field: Literal["knockout", "round robin", "gauntlet"] = switch(
        "knockout", "How the field is paired. In a gauntlet the first entrant meets all the rest."
    )
    third_place: bool = switch(False, "The losers of the half-finals meet before the final.")
    dropouts: Literal["struck before half", "forfeit"] = switch(
        "struck before half",
        "In a round robin, one who withdraws before playing half their matches is struck from the"
        " standings, or forfeits the rest.",
    )
    pass_limit: int = switch(
        1000, "Passes, rounds or attacks before the judge's coin. Odds ignore it.", 1, 10_000
    )
    lines: dict[str, Words] = switch(
        {}, "The herald's lines that you replace, each with one wording or a list of them."
    )
    more_lines: dict[str, Words] = switch({}, "Wordings that take turns with the herald's own.")

    @pydantic.field_validator("lines", "more_lines")
    @classmethod
    def _can_be_said(cls, lines: dict[str, Words]) -> dict[str, Words]:
        for name, templates in lines.items():
            for template in templates:
                cls.script().check(cls.script().find(name), template)
        return {cls.script().find(name): said for name, said in lines.items() if said}

    @classmethod
    def script(cls) -> Script:
        return Script(cls.rules, cls.wording)

    @classmethod
    @cache
    def standard(cls) -> Self:
        return cls()

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These rules with some switches changed, a table key by key. None changes nothing.

        False removes an entry of a catalogue, or all of them.
        """
        changes = {name: value for name, value in changes.items() if value is not None}
        if changes.get("event") == "joust" and "event" not in type(self).model_fields:
            del changes["event"]  # the default, and so harmless in a game that has no events
        if not changes:
            return self
        values, names = self.model_dump(), {fold(name): name for name in type(self).model_fields}
        for typed, change in changes.items():
            if (name := names.get(fold(typed), "")) in _PROSE and isinstance(change, Mapping):
                change = dict(_flatten(dict(change)))  # Struck.hit is one name
            if isinstance(getattr(self, name, None), dict):
                values[name], changes[typed] = _after_removals(name, values[name], change)
        try:
            return self.model_validate(merge(values, changes))
        except pydantic.ValidationError as error:
            raise Refused(*(self._explain(one) for one in error.errors())) from None

    def differences(self) -> dict[str, Any]:
        """The switches that are not as standard, by dotted name. A removed entry is "removed"."""
        return self.differences_from(self.standard())

    def differences_from(self, other: Self) -> dict[str, Any]:
        old, new = (one.model_dump(mode="json") for one in (other, self))
        was = dict(_flatten(old))
        changed = {name: now for name, now in _flatten(new) if was.get(name, now and None) != now}
        return changed | dict.fromkeys(_removed(old, new), "removed")

    def switches(self) -> list[dict[str, Any]]:
        """Each switch's name, value, default and meaning."""
        values, defaults = (one.model_dump(mode="json") for one in (self, self.standard()))
        return [
            {"name": name, "value": values[name], "default": defaults[name], "meaning": _help(info)}
            for name, info in type(self).model_fields.items()
        ]

    def to_toml(self) -> str:
        """A house-rules file that gives these rules, with each switch explained."""
        parts = []
        for one in sorted(self.switches(), key=_place):
            lines = textwrap.wrap(one["meaning"], 78, initial_indent="# ", subsequent_indent="# ")
            if isinstance(one["value"], dict):
                entries = one["value"] | {x: False for x in one["default"] if x not in one["value"]}
                lines.append(f"[{one['name']}]")
                lines += (_toml_pair(x, one["default"].get(x[0])) for x in entries.items())
                lines += self.script().listed() if one["name"] == "lines" else ()
            else:
                lines.append(_toml_pair((one["name"], one["value"])))
            parts.append("\n".join(lines))
        return "\n\n".join(parts)

    @cached_property
    def fingerprint(self) -> str:
        return self.model_dump_json()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.fingerprint == other.fingerprint

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    def _explain(self, error: Any) -> str:
        *tables, last = [str(part) for part in error["loc"] if part != "[key]"] or [""]
        name = ".".join([*tables, last])
        if error["type"] == "extra_forbidden":
            known: Any = self.model_dump()
            for table in tables:  # a new item has the keys of its neighbours
                known = known.get(table) or next(iter(known.values()), {})
            return str(unknown("house rule", name, (".".join([*tables, key]) for key in known)))
        cause = error["msg"].replace("Input should", "should").removeprefix("Value error, ")
        cause = _WANTED.get(error["type"].partition("_")[0], cause)
        if not name or (name in _PROSE and error["type"] == "value_error"):
            return f"house rules: {cause}"
        if error["type"] == "missing":
            return f"house rule {name} is missing; a new entry needs it"
        return f"house rule {name} is {quote(str(error['input']))}: {cause}"


def read_toml(text: str, name: str) -> dict[str, Any]:
    """A house-rules file's changes; `name` is what messages call it."""
    lines = text.replace("\xa0", " ").splitlines()
    try:  # a file copied from a chat may come with its code fence
        return tomllib.loads("\n".join("" if one.startswith("```") else one for one in lines))
    except (ValueError, RecursionError) as error:
        raise Refused(
            f'{name} is not TOML: {error}; write lines like bouts = 7, with words in "quotes"'
        ) from None


def read_settings(texts: Iterable[str], earlier: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Changes that are typed one by one, each on top of those before."""
    return reduce(merge, map(_read_setting, texts), dict(earlier))


def _read_setting(text: str) -> dict[str, Any]:
    """One `name=value`, where a table's keys are dotted and words need no quotes."""
    name, equals, words = text.partition("=")
    if not equals:
        raise Refused(f"{quote(text)} gives no value; write name=value")
    try:
        value = read_toml(f"value = {words}", name)["value"]
    except Refused:
        value = words.strip()
    for key in reversed(name.strip().split(".")[:8]):
        value = {key: value}
    return dict(value)


def merge(old: dict[str, Any], changes: Mapping[str, Any], prose: bool = False) -> dict[str, Any]:
    spellings = {fold(key): key for key in old}
    merged = dict(old)
    for typed, value in changes.items():
        key = spellings.get(fold(typed), typed)
        if isinstance(value, Mapping) and key not in old and _is_typo(key, old):
            raise unknown("entry", key, old)  # or it would be added, and change nothing
        if isinstance(value, Mapping) and isinstance(old.get(key), dict):
            value = merge(old[key], value, key in _PROSE)
        elif isinstance(value, str) and isinstance(old.get(key), tuple | list):
            value = [value] if prose or key in _PROSE else [x.strip() for x in value.split(",")]
        merged[key] = value
    return merged


def _after_removals(name: str, table: dict[str, Any], change: Any) -> tuple[dict[str, Any], Any]:
    """A catalogue without the entries that a change removes, and the rest of the change."""

    def removes(value: Any) -> bool:
        return value is False or (isinstance(value, str) and value.lower() in _REMOVING)

    if not isinstance(change, Mapping):
        return ({}, {}) if removes(change) else (table, change)
    gone = {look_up(f"entry of {name}", key, table) for key in change if removes(change[key])}
    kept = {key: entry for key, entry in table.items() if key not in gone}
    return kept, {key: value for key, value in change.items() if not removes(value)}


def _removed(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for name, table in old.items():
        if isinstance(table, dict):
            yield from (f"{name}.{key}" for key in table if key not in new[name])


def _is_typo(word: str, known: Iterable[str]) -> bool:
    """Whether it is a known word with one letter added, lost, changed or moved."""
    typed, near = Counter(fold(word)), Counter(fold(closest(word, known, 0.75) or ""))
    return bool(near) and max((typed - near).total(), (near - typed).total()) <= 1


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _place(switch: dict[str, Any]) -> tuple[bool, bool]:
    """TOML wants tables after plain values. The long list of lines comes last."""
    return isinstance(switch["value"], dict), switch["name"] in _PROSE


def _help(info: Any) -> str:
    if get_origin(info.annotation) is Literal:
        return f"{info.description} ({listing(map(json.dumps, get_args(info.annotation)), 'or')})"
    return str(info.description)


def _toml_pair(pair: tuple[str, Any], standard: Any = None) -> str:
    key, value = pair
    if isinstance(value, dict):  # an item's zeros say nothing, unless they are a change
        was = standard or {}
        said = ((name, part) for name, part in value.items() if part or was.get(name))
        text = ", ".join(_toml_pair(inner, was.get(inner[0])) for inner in said)
        text = f"{{ {text} }}" if text else "{}"
    else:
        text = json.dumps(value, ensure_ascii=False)
    return f"{key if key.isascii() and key.isidentifier() else json.dumps(key)} = {text}"
