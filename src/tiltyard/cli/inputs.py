"""The files that commands are given: text, a tournament's save, or its exported record."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tiltyard.errors import Refused
from tiltyard.text import MAX_FILE_BYTES, decode

if TYPE_CHECKING:
    from tiltyard.record.public import Public

MAX_RECORD_BYTES = 4_000_000_000

Kind = Literal["save", "record", "text"]


def read_any(path: str) -> tuple[Kind, bytes]:
    """A file's kind and bytes. Only a record is read past the limit on text. "-" is the input."""
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
            if data.startswith(b"SQLite format 3\0"):
                return "save", data
            start = data.decode(json.detect_encoding(data), "replace")
            if '"seal"' not in start or '"entries"' not in start:
                return "text", data
            if path != "-" and Path(path).stat().st_size > MAX_RECORD_BYTES:
                raise Refused(f"{path} is too large: the limit is {MAX_RECORD_BYTES:,} bytes")
            return "record", data + file.read()
    except OSError as error:
        raise Refused(f"can't read {path}: {error.strerror}") from None


def read_input(path: str) -> str:
    """The text of sheets or orders."""
    kind, data = read_any(path)
    if kind != "text":
        raise Refused(
            f"that is a tournament's {kind}, where a text file is wanted; "
            "`tiltyard forecast` and `tiltyard counsel` give its chances"
        )
    return _text(data, path)


def sheets_or_tournament(path: str, tournament: str | None) -> "str | Public":
    """The text of sheets, or what everyone can see of a tournament."""
    # It may be a database's URL, and too long a name for `Path.exists`.
    is_file = path == "-" or os.path.exists(path)  # noqa: PTH110
    kind, data = read_any(path) if is_file else ("save", b"")
    if kind == "text" or (kind, path) == ("save", "-"):
        return _text(data, path)
    from tiltyard.host import GM, open_save
    from tiltyard.host.views.public import public_of
    from tiltyard.record.public import read_public

    if kind == "record":
        return read_public(data.decode(json.detect_encoding(data), "replace"))
    with open_save(path) as save:
        return public_of(save.tournament(tournament).view(GM))


def _text(data: bytes, path: str) -> str:
    return decode(data, "the input" if path == "-" else path)
