"""Sheets in JSON, as other programs export them. Each game knows its own formats."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pydantic

from tiltyard.errors import AtLine, Message, Refused
from tiltyard.sheets.fields import MAX_LINE
from tiltyard.sheets.form import MAX_SHEETS, Form, Imported
from tiltyard.sheets.found import FieldLine, SheetLines
from tiltyard.text import tidy

_JSON = re.compile(r'[\s\ufeff]*(?:```(?:json)?\s*)?(?:\[\s*)?\{\s*"')
_CONDENSED = "tiltyard_sheet"


def is_export(text: str) -> bool:
    return bool(_JSON.match(text))


def find_exports(text: str, form: Form[Any]) -> list[SheetLines] | None:
    """A block for each character, or None if the text is not JSON."""
    return [_block(one, form) for one in _characters(text, form)] if is_export(text) else None


def condensed(text: str, form: Form[Any]) -> str:
    """A text that reads as this one does. An export loses all that the game has no use for."""
    if not is_export(text):
        return text
    found = [{_CONDENSED: one} for one in _characters(text, form)]
    return json.dumps(found, ensure_ascii=False)


def _characters(text: str, form: Form[Any]) -> list[Imported]:
    bare = text.lstrip("\ufeff \t\r\n`").removeprefix("json").rstrip().removesuffix("```")
    try:
        data = json.loads(bare, strict=False, parse_float=_number)
    except json.JSONDecodeError as error:
        where = AtLine(error.lineno, " at ", f", column {error.colno}")
        fix = "; export it again, and give the whole file"
        raise Refused(Message("the JSON breaks off", where, fix)) from None
    except (RecursionError, ValueError):
        raise Refused("the JSON is too deeply nested, or has too long a number") from None
    if isinstance(data, dict):
        data = data["results"] if isinstance(data.get("results"), list) else [data]
    if len(data) > MAX_SHEETS:
        raise Refused(f"there are {len(data):,} sheets; the limit is {MAX_SHEETS:,}")
    found = (_character(one, form) for one in data if isinstance(one, dict))
    return [one for one in found if len(one.values) > 1 or one.errors]


def _number(text: str) -> float:
    """Some programs write 16 as 16.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _character(data: dict[str, Any], form: Form[Any]) -> Imported:
    if _CONDENSED in data:
        with suppress(pydantic.ValidationError):
            return pydantic.TypeAdapter(Imported).validate_python(data[_CONDENSED])
    return form.imported(data) or Imported(list(_values(data, form, 2)))


def _values(data: dict[str, Any], form: Form[Any], depth: int) -> Iterator[tuple[str, str]]:
    """Of JSON whose keys are the fields' own names, at the top or under a heading."""
    for key, value in data.items():
        one = form.known(key)
        if isinstance(value, dict) and depth and form.is_heading(key):
            yield from _values(value, form, depth - 1)
        elif one and isinstance(value, list) and one.lists:
            yield one.name, "; ".join(map(str, value))
        elif one and value is not None:
            many = value if isinstance(value, list) and one.repeats else [value]
            yield from ((key, str(item)) for item in many)


def _block(imported: Imported, form: Form[Any]) -> SheetLines:
    block = SheetLines(notes=list(map(tidy, imported.notes)))
    for label, value in imported.values:
        if one := form.known(label):
            block.add(FieldLine(one, tidy(value[:MAX_LINE]), 0))
    block.warnings = [(0, tidy(warning)) for warning in imported.warnings]
    block.errors = [(0, tidy(error)) for error in imported.errors]
    return block
