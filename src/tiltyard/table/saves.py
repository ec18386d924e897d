"""A tournament at the table as a file, so that a closed terminal loses nothing.

It holds the entries, which undo needs, and what came of them, which no later release may change.
"""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import pydantic

from tiltyard import rulesets
from tiltyard.api.sheets import validate_text, write_sheets
from tiltyard.errors import Refused
from tiltyard.table.entries import Entry, Setup
from tiltyard.table.tournament import LiveTournament, Standing
from tiltyard.text import FilePath


class _Save(pydantic.BaseModel):
    table: Literal[1]  # the format's version
    rules: str
    house_rules: dict[str, Any]
    sheets: str
    pairings: list[str | None] | None
    admitted: list[tuple[str, str]]
    setup: Setup
    origin: Standing | None  # where the entries start, if not at the opening
    entries: list[Entry]
    standing: Standing


def save_table(live: LiveTournament, path: FilePath) -> None:
    save = _Save(
        table=1,
        rules=live.rules.name,
        house_rules=live.house.model_dump(mode="json"),
        sheets=write_sheets(live.sheets),
        pairings=None if live.pairings is None else list(live.pairings),
        admitted=live.admitted,
        setup=live.setup,
        origin=live.origin,
        entries=live.entries,
        standing=live.standing(),
    )
    write_whole(save.model_dump_json(), path)


def write_whole(text: str, path: FilePath) -> None:
    """Replaces the file in one move, so that it is always whole."""
    draft = Path(f"{path}.part")
    try:
        draft.write_text(text, "utf-8")
        draft.replace(path)
    except OSError as error:
        raise Refused(f"can't save to {path}: {error.strerror}") from error


def load_table(path: FilePath) -> LiveTournament:
    try:
        return _resume(_Save.model_validate_json(Path(path).read_bytes()))
    except OSError as error:
        raise Refused(f"can't read {path}: {error.strerror}") from error
    except (ValueError, LookupError):
        cause = "is damaged, from a later release, or not a save of the table command"
        raise Refused(f"{path} {cause}") from None


def _resume(save: _Save) -> LiveTournament:
    with suppress(Refused):
        read = validate_text(save.sheets, save.rules, house_rules=save.house_rules, lenient=True)
        live = LiveTournament(
            read.sheets(), save.setup, save.entries, save.pairings, save.admitted, save.origin
        )
        if live.standing() == save.standing:
            return live
    logging.getLogger(__name__).info(
        "This release would play those entries otherwise. The results stand as saved, "
        "and undo reaches back to here."
    )
    sheets = rulesets.get(save.rules).load(save.standing.tournament).sheets
    return LiveTournament(list(sheets.values()), save.setup, origin=save.standing)
