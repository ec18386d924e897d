"""A tournament at the table as a file, so that a closed terminal loses nothing."""

from pathlib import Path
from typing import Any, Literal

import pydantic

from tiltyard.api.play import results_json
from tiltyard.api.sheets import validate_text, write_sheets
from tiltyard.errors import Refused
from tiltyard.table.entries import Entry, Setup
from tiltyard.table.tournament import LiveTournament
from tiltyard.text import FilePath, read_file


class _Save(pydantic.BaseModel):
    table: Literal[1]  # the format's version
    rules: str
    house_rules: dict[str, Any]
    sheets: str
    pairings: list[str | None] | None
    admitted: list[tuple[str, str]]
    setup: Setup
    entries: list[Entry]
    results: dict[str, list[dict[str, Any]]]  # so that a replay that differs is noticed


def save_table(live: LiveTournament, path: FilePath) -> None:
    """Replaces the file in one move, so that it is always whole."""
    save = _Save(
        table=1,
        rules=live.rules.name,
        house_rules=live.house.model_dump(mode="json"),
        sheets=write_sheets(live.sheets),
        pairings=None if live.pairings is None else list(live.pairings),
        admitted=live.admitted,
        setup=live.setup,
        entries=live.entries,
        results=results_json(live.tournament),
    )
    draft = Path(f"{path}.part")
    try:
        draft.write_text(save.model_dump_json(), "utf-8")
        draft.replace(path)
    except OSError as error:
        raise Refused(f"can't save to {path}: {error.strerror}") from error


def load_table(path: FilePath) -> LiveTournament:
    try:
        save = _Save.model_validate_json(read_file(path))
    except pydantic.ValidationError:
        cause = "is damaged, from a later release, or not a save of the table command"
        raise Refused(f"{path} {cause}") from None
    read = validate_text(save.sheets, save.rules, house_rules=save.house_rules, lenient=True)
    live = LiveTournament(read.sheets(), save.setup, save.entries, save.pairings, save.admitted)
    if results_json(live.tournament) != save.results:
        raise Refused(f"the entries in {path} no longer give the results that it holds")
    return live
