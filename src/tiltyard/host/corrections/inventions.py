"""What a GM makes up in mid-game: other house rules, prizes and prose."""

from collections.abc import Mapping
from typing import Any

from tiltyard.engine import HouseRules, Id
from tiltyard.engine.house import read_toml
from tiltyard.errors import Refused
from tiltyard.host.corrections.sheets import correction
from tiltyard.record import acts
from tiltyard.record.log import Changeset
from tiltyard.record.state import State
from tiltyard.text import FilePath, read_file, tidy

MAX_NOTE = 3000


def changes_in(source: FilePath | Mapping[str, Any] | None) -> Mapping[str, Any]:
    if source is None or isinstance(source, Mapping):
        return source or {}
    return read_toml(read_file(source), str(source))


def amendment(state: State, house: HouseRules, reason: str) -> acts.Amend:
    old, new = (_by_name(one.model_dump(mode="json")) for one in (state.tournament.house, house))
    names = (name for name in old | new if old.get(name) != new.get(name))
    if not (changes := [(name, _words(old.get(name)), _words(new.get(name))) for name in names]):
        raise Refused("that changes no house rule")
    return acts.Amend(house=house.model_dump(mode="json"), changes=changes, reason=reason)


def _by_name(house: Mapping[str, Any]) -> dict[str, Any]:
    """Each rule, and each entry of a catalogue."""
    flat = {name: value for name, value in house.items() if not isinstance(value, dict)}
    tables = ((name, table) for name, table in house.items() if isinstance(table, dict))
    return flat | {f"{name}.{key}": one for name, table in tables for key, one in table.items()}


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key} {_words(one)}' for key, one in value.items() if one)})"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        ", ".join(map(_words, value)) or "none"
        if isinstance(value, list)
        else str("none" if value is None else value)
    )


def give(changes: Changeset, entrant: Id, prize: str, reason: str) -> None:
    """An item that is new goes into the house rules first."""
    tournament = changes.state.tournament
    rules, gains = tournament.gift(prize := acts.one_short_line(prize))
    if rules:
        changes.do(amendment(changes.state, tournament.house.changed(rules), ""))
    sheet, asked = tournament.sheets[entrant], []
    for name, value in gains.items():
        field = tournament.form.find(name)
        replaces = field and not (field.lists or field.repeats or value.lstrip("+-").isdigit())
        is_held = hasattr(sheet, "".join(name.lower().split())) and not field
        asked.append(
            acts.Change(field=name, how="set" if replaces and not is_held else "add", value=value)
        )
    act = correction(changes.state, entrant, asked, reason)
    changes.do(act.model_copy(update={"prize": prize}))


def prose(text: str) -> acts.Tell:
    if len(text) > MAX_NOTE:
        raise Refused(f"that note is too long; the limit is {MAX_NOTE:,} characters")
    if not (paragraphs := list(filter(None, map(tidy, text.splitlines())))):
        raise Refused("the note is empty")
    return acts.Tell(paragraphs=paragraphs)
