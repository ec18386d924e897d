"""Format 1's table saves, which were JSON. Their entries are played again into a record."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import pydantic

from tiltyard import rulesets
from tiltyard.api.sheets import validate_text
from tiltyard.dice import Rolled
from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.table.entries import Setup, Typed
from tiltyard.table.live import LiveTournament
from tiltyard.text import FilePath


class _Standing(pydantic.BaseModel):
    """How the tournament stood after its last whole step."""

    tournament: Json
    plans: dict[str, dict[str, str]] | None
    position: list[Any] | None  # in the match under way
    events: list[Json]


class _Save(pydantic.BaseModel):
    table: Literal[1]
    rules: str
    house_rules: Json
    sheets: str
    pairings: list[str | None] | None
    admitted: list[tuple[str, str]]
    setup: Setup
    origin: _Standing | None  # where the entries start, if not at the opening
    entries: list[Typed]
    standing: _Standing


def load(path: FilePath) -> LiveTournament:
    try:
        return _resume(_Save.model_validate_json(Path(path).read_bytes()))
    except OSError as error:
        raise Refused(f"can't read {path}: {error.strerror}") from error
    except (ValueError, LookupError):
        raise Refused(f"{path} is damaged, or is not a save of the table command") from None


def _resume(save: _Save) -> LiveTournament:
    standing = save.standing
    then = rulesets.get(save.rules).load(standing.tournament)
    faces = [tuple(event["faces"]) for event in standing.events if event["kind"] == Rolled.kind]
    with suppress(Refused):
        read = validate_text(save.sheets, save.rules, house_rules=save.house_rules, lenient=True)
        live = LiveTournament(
            read.sheets(),
            save.setup,
            save.entries,
            save.pairings,
            save.admitted,
            edition=then.edition,
        )
        rolled = [event.faces for event in live.events if isinstance(event, Rolled)]
        same = live.tournament.model_dump(exclude={"modifiers"}) == then.model_dump(
            exclude={"modifiers"}
        )
        if same and rolled[: len(faces)] == faces:
            return live
    logging.getLogger(__name__).info(
        "This release would play those entries otherwise. The results stand as saved, "
        "and undo reaches back to here."
    )
    game: Json = {
        "tournament": standing.tournament,
        "plans": standing.plans,
        "bots": save.setup.bots,
    }
    under_way = [(then.pairs[0], standing.position, True, (), None)] if standing.position else []
    game |= {"matches": under_way, "orders": {}, "single": False}
    origin = {"game": game, "events": standing.events, "dice_drawn": sum(map(len, faces))}
    return LiveTournament(list(then.sheets.values()), save.setup, origin=origin)
