"""What a GM makes up in mid-game: other house rules, prizes and prose."""

from collections.abc import Mapping
from typing import Any

from tiltyard.engine import HouseRules, Id
from tiltyard.engine.house import read_toml
from tiltyard.errors import Refused
from tiltyard.host.corrections.rule_changes import rule_changes
from tiltyard.host.corrections.sheets import correction, gained_in_play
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
    if not (changes := rule_changes(state.tournament.house, house)):
        raise Refused("that changes no house rule")
    return acts.Amend(house=house.model_dump(mode="json"), changes=changes, reason=reason)


def give(changes: Changeset, entrant: Id, prize: str, reason: str) -> None:
    """An item that is new goes into the house rules first."""
    tournament = changes.state.tournament
    rules, gains = tournament.gift(prize := acts.one_short_line(prize))
    if rules:
        changes.do(amendment(changes.state, tournament.house.changed(rules), ""))
    form, sheet, asked = tournament.form, tournament.sheets[entrant], []
    for name, value in gains.items():
        field = form.find(name)
        holds_one = field and not (field.lists or field.repeats or value.lstrip("+-").isdigit())
        replaces = holds_one and not gained_in_play(form, sheet, name)
        asked.append(acts.Change(field=name, how="set" if replaces else "add", value=value))
    changes.do(correction(changes.state, entrant, asked, reason, prize=prize))


def prose(text: str) -> acts.Tell:
    if len(text) > MAX_NOTE:
        raise Refused(f"that note is too long; the limit is {MAX_NOTE:,} characters")
    if not (paragraphs := list(filter(None, map(tidy, text.splitlines())))):
        raise Refused("the note is empty")
    return acts.Tell(paragraphs=paragraphs)
