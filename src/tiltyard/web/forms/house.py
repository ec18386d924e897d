"""House rules as boxes. They are made from the rules' own types, so any game has them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import pydantic
from flask import request

from tiltyard.engine import HouseRules, Phrase
from tiltyard.engine.house import read_toml
from tiltyard.engine.storing import Json
from tiltyard.errors import Refused, prefixed
from tiltyard.host.corrections.rule_changes import in_words, rule_in_words
from tiltyard.text import fold, look_up, quote, tidy, whole_number
from tiltyard.web.forms.reading import pasted_or_uploaded, ticked, typed

NEW = "+"  # the keys of the entries that a table gains are "+", "++" and so on
_LARGEST = 10**9
_LINES = ("lines", "more_lines")
_MATCH_TERMS = ("_to_win", "pieces", "theme")
_TOURNAMENT_ONLY = (
    "field",
    "third_place",
    "dropouts",
    "events",
    "half_finals_share_a_day",
    "bets_start_at_3d10",
    "wounds_carry_over",
)


class Switch(NamedTuple):
    """A house rule, or a part of one."""

    path: tuple[str, ...]
    # A list is typed an item to a line, and a sequence is picked. A table's entries have names.
    kind: Literal["choice", "number", "text", "list", "sequence", "group", "table"]
    value: Any
    meaning: str = ""
    options: Mapping[str, Any] = {}  # by their words; in a table, the names on offer
    parts: tuple["Switch", ...] = ()  # a list has one, which stands for each of its items
    low: int = -_LARGEST
    high: int = _LARGEST
    may_be_empty: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def label(self) -> str:
        words = rule_in_words(self.path[-1])
        return words[:1].upper() + words[1:]

    @property
    def shown(self) -> str:
        if self.kind == "list":
            return "\n".join(map(str, self.value))
        named = (words for words, value in self.options.items() if value == self.value)
        return next(named, "" if self.value is None else str(self.value))

    @property
    def summary(self) -> str:
        return in_words(self.value).replace("_", " ")

    def new_entries(self) -> Iterator["Switch"]:
        """A table's blank entry, and each copy of it that the page has added and sent."""
        one, depth = self.parts[-1], len(self.path)
        yield one
        while f"name-{one.name}{NEW}" in request.form:
            yield (one := one._with_key(depth, one.path[depth] + NEW))

    def _with_key(self, depth: int, key: str) -> "Switch":
        parts = tuple(part._with_key(depth, key) for part in self.parts)
        return self._replace(path=(*self.path[:depth], key, *self.path[depth + 1 :]), parts=parts)


@lru_cache(maxsize=16)
def switches(house: HouseRules) -> tuple[Switch, ...]:
    """All but those that can have one value only."""
    schema = type(house).model_json_schema()
    whole = _switch((), schema, house.model_dump(mode="json"), schema.get("$defs", {}))
    rules = (one for one in whole.parts if one.name not in _LINES and _matters(one, house))
    return (*rules, *(_told(one, house) for one in whole.parts if one.name in _LINES))


def _switch(path: tuple[str, ...], schema: Json, value: Any, defined: Json) -> Switch:
    meaning = schema.get("description", "").replace("_", " ")
    schema = defined[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    either = [one for one in schema.get("anyOf", ()) if one.get("type") != "null"]
    for one in reversed(either):  # the first gives the type, and the others add words for it
        schema = schema | one
    words = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
    one = Switch(path, "text", value, meaning, {str(x).replace("_", " "): x for x in words})

    def part(key: str, inner: Json, held: Any) -> Switch:
        return _switch((*path, key), inner, inner.get("default") if held is None else held, defined)

    match schema.get("type"):
        case "boolean":
            return one._replace(kind="choice", options={"yes": True, "no": False})
        case "integer" if either or not words:
            low, high = schema.get("minimum", one.low), schema.get("maximum", one.high)
            return one._replace(
                kind="number",
                low=low,
                high=high,
                may_be_empty=value is None or len(either) < len(schema.get("anyOf", ())),
            )
        case "array":
            item = _switch(path, schema.get("items", {}), None, defined)
            kind: Any = "sequence" if item.kind == "choice" else "list"
            return one._replace(kind=kind, value=value or [], parts=(item,))
        case "object" if "properties" in schema:
            inner = schema["properties"].items()
            parts = tuple(part(key, each, (value or {}).get(key)) for key, each in inner)
            return one._replace(kind="group", parts=parts)
        case "object":
            each = next(iter(schema.get("patternProperties", {}).values()), None)
            each, value = each or schema["additionalProperties"], value or {}
            if keys := schema.get("propertyNames", {}).get("enum"):
                given = (part(key, each, value.get(key)) for key in keys)
                parts = tuple(x._replace(may_be_empty=True) for x in given)
                return one._replace(kind="group", parts=parts)
            parts = tuple(part(key, each, value.get(key)) for key in (*value, NEW))
            return one._replace(kind="table", value=value, parts=parts)
    return one._replace(kind="choice") if words else one


def _told(table: Switch, house: HouseRules) -> Switch:
    """A table of the herald's lines, with what each says and the blanks that it may have."""
    script, offered = house.script(), {}

    def blanks(name: str) -> str:
        return " ".join(f"{{{one}}}" for one in script.placeholders(name))

    for name, phrase in script.names.items():
        words = script.wording.get(phrase)
        offered[name] = (
            f"{name}: {words.variants[0] if isinstance(words, Phrase) else blanks(name)}"
        )
    *held, new = table.parts
    held = [
        one._replace(meaning=f"It may use {blanks(one.path[-1]) or 'no blanks'}.") for one in held
    ]
    new = new._replace(meaning="The herald fills in the blanks, such as {winner}.")
    return table._replace(options=offered, parts=(*held, new))


def _matters(one: Switch, house: HouseRules) -> bool:
    if one.name == "dropouts":
        return _allows(house, field="round robin")
    if one.name == "third_place":
        return _allows(house, field="knockout", third_place=True)
    return one.kind != "choice" or len(one.options) > 1


def _allows(house: HouseRules, **changes: Any) -> bool:
    try:
        house.changed(changes)
    except Refused:
        return False
    return True


def terms(house: HouseRules) -> list[Switch]:
    """What a visitor may set for one match. Other numbers could make odds cost too much."""
    offered = (x for x in switches(house) if x.kind == "choice" or x.name.endswith(_MATCH_TERMS))
    return [one for one in offered if one.name not in _TOURNAMENT_ONLY]


def changed_terms(house: HouseRules) -> dict[str, Any]:
    """Those that the form changes. They are checked against the other rules."""
    changes = {one.name: now for one in terms(house) if (now := _read(one)) != one.value}
    _checked(house, changes)
    return changes


def house_from_form(house: HouseRules) -> HouseRules:
    """The house rules as a GM's boxes change them, and then their file."""
    boxes = _checked(house, {one.name: _read(one) for one in switches(house)})
    return boxes.changed(read_toml(pasted_or_uploaded("toml"), "the house-rules file"))


def _checked(house: HouseRules, changes: Json) -> HouseRules:
    try:
        return house.model_validate(house.model_dump() | changes)
    except pydantic.ValidationError as error:
        raise Refused(*map(_cause, error.errors())) from None


def _cause(error: Any) -> str:
    where = rule_in_words(".".join(x for x in error["loc"] if isinstance(x, str) and x != "[key]"))
    cause = {
        "missing": "this is needed",
        "string_pattern_mismatch": "keep a name short, with only letters, spaces and hyphens",
    }.get(error["type"], error["msg"].removeprefix("Value error, ").replace("_", " "))
    return prefixed(where, cause) if where else cause


def _read(one: Switch) -> Any:
    """A box that was not sent keeps its value."""
    box = f"house-{one.name}"
    if one.kind == "group":
        parts = ((part.path[-1], _read(part)) for part in one.parts)
        return {key: value for key, value in parts if value is not None}
    if one.kind == "table":
        return _entries(one)
    if box not in request.form:
        return one.value
    if one.kind in ("list", "sequence"):
        items = map(tidy, "\n".join(request.form.getlist(box)).splitlines())
        return [_value(one.parts[0], item) for item in items if item]
    if not typed(box) and one.kind != "text":
        return None if one.may_be_empty else one.value
    return _value(one, typed(box))


def _value(one: Switch, text: str) -> Any:
    try:
        if one.kind == "choice" or (one.options and text[:1].isalpha()):
            return one.options[look_up("option", text, one.options)]
        return whole_number(text, one.low, one.high) if one.kind == "number" else text
    except Refused as refusal:
        where = rule_in_words(".".join(x.strip(NEW) or "the new entry" for x in one.path))
        raise Refused(prefixed(where, refusal.args[0])) from None


def _entries(table: Switch) -> Json:
    kept = (one for one in table.parts[:-1] if not ticked(f"remove-{one.name}"))
    entries = {one.path[-1]: _read(one) for one in kept}
    for new in table.new_entries():
        name, where = tidy(typed(f"name-{new.name}")), rule_in_words(table.name)
        if name and fold(name) in map(fold, entries):
            raise Refused(f"{where}: there is {quote(name)} already; change that one")
        if name:
            entries[name] = _read(new)
        elif _is_filled_in(new):
            raise Refused(f"{where}: the new entry needs a name")
    return entries


def _is_filled_in(one: Switch) -> bool:
    if one.kind == "group":
        return any(map(_is_filled_in, one.parts))
    return bool(_read(one) != one.value)
