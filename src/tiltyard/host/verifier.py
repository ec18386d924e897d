"""Checking an exported record."""

import json
import unicodedata
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from tiltyard.dice import Event, Rolled
from tiltyard.errors import Refused
from tiltyard.host import acts, effects
from tiltyard.host.dice import commitment
from tiltyard.host.record import FORMAT, act_of, canonical, seal_of, written
from tiltyard.host.state import Json, State
from tiltyard.host.view import summary
from tiltyard.render.rolls import describe
from tiltyard.text import quote

MAX_ENTRIES = 20_000
_ADDED = ("seal", "undone", "secret")  # to an entry, by the export
# What data of the wrong shape makes the code raise.
_MALFORMED = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
    *(AssertionError, StopIteration, RecursionError),
)


@dataclass(frozen=True)
class Verified:
    name: str
    entries: int
    replayed: bool  # false while the seed is secret: only the seals could be checked
    by_hand: int  # rolls that the GM entered, which no check can vouch for
    commitment: str
    seal: str  # of the last entry, as the last post gives it
    champion: str | None


def verify(record: str | bytes | Json, seal: str | None = None) -> Verified:
    """Raise `Refused` at the first thing that was altered. `seal` is one that a post gave."""
    try:
        data = record if isinstance(record, dict) else _parsed(record)
    except (ValueError, RecursionError) as error:
        raise Refused(f"that is not a whole record, as `tiltyard export` prints: {error}") from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise Refused("that is not a record, as `tiltyard export` prints")
    if data["format"] > FORMAT:
        raise Refused("the record was altered, or is from a newer Tiltyard; upgrade to check it")
    check = _Check(data)
    try:
        return check.run(seal)
    except _MALFORMED:
        raise check.altered("it is not laid out as Tiltyard writes it") from None


def _parsed(record: str | bytes) -> Any:
    """A forum may frame it, and pad it with hard spaces. The export is ASCII, so it has none."""
    text = record if isinstance(record, str) else record.decode(json.detect_encoding(record))
    text = text[max(text.find("{"), 0) : text.rfind("}") + 1 or None].replace("\xa0", " ")
    return json.loads(unicodedata.normalize("NFC", text), object_pairs_hook=_once)


def _once(pairs: list[tuple[str, Any]]) -> Json:
    """A key given twice would show a reader one value and the check another."""
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return data


class _Check:
    def __init__(self, record: Json) -> None:
        self.record = record
        self.where = "the record"
        self.states: list[bytes] = []

    def altered(self, cause: str) -> Refused:
        return Refused(f"{self.where} was altered: {cause}")

    def run(self, posted: str | None) -> Verified:
        record, entries = self.record, self.record["entries"]
        if len(entries) > MAX_ENTRIES:
            raise Refused(f"the record is too long; the limit is {MAX_ENTRIES:,} entries")
        found = act_of(entries[0])
        assert isinstance(found, acts.Found)
        seed = record.get("seed")
        previous, undone = "", set()
        for number, entry in enumerate(entries, 1):
            self.where = f"entry {number}"
            if entry["number"] != number:
                raise self.altered("an entry is missing or out of order")
            kind = "" if entry["kind"] == "turn" else f"{quote(entry['kind'])[1:-1]}, "
            self.where += f" ({kind}turn {int(entry['turn'])})"
            public = {key: value for key, value in entry.items() if key not in _ADDED}
            intact = entry["seal"] == (previous := seal_of(public, previous))
            if seed is not None and (intact or number > 1):
                self.replay(found, seed, public, entry["secret"])
            if not intact:
                raise self.altered("it doesn't match its seal")
            undone.update(entry["facts"].get("undone", ()))
        for entry in entries:
            self.where = f"entry {entry['number']}"
            self.compare({"undone": entry["number"] in undone}, {"undone": entry["undone"]})
        self.where = "the record"
        self.check_summary(found, seed is not None)
        if posted and posted.strip().lower() not in (entry["seal"] for entry in entries):
            raise Refused(f"no entry has the seal {quote(posted)}: this is not the record posted")
        return Verified(
            name=found.name,
            entries=len(entries),
            replayed=seed is not None,
            by_hand=sum(len(entry["act"].get("by_hand", ())) for entry in entries),
            commitment=found.commitment,
            seal=previous,
            champion=record["champion"],
        )

    def check_summary(self, found: acts.Found, finished: bool) -> None:
        record = self.record
        known = {"name": found.name, "rules": found.rules}
        if finished:
            known |= summary(State.load(self.states[-1]))
        elif record["champion"] is not None:
            raise self.altered("it names a champion, and gives no seed")
        self.compare(known, {key: record[key] for key in known})
        if record["seal"] != seal_of({key: record[key] for key in record if key != "seal"}):
            part = "a revealed secret" if finished else "the list of results, or its end,"
            raise self.altered(f"each entry is sound, but {part} doesn't match the closing seal")

    def replay(self, found: acts.Found, seed: str, public: Json, secret: Json) -> None:
        act = act_of(public, secret)
        if not self.states:
            if commitment(seed) != found.commitment:
                raise Refused(
                    "the seed was altered: it is not the one that the record committed to"
                )
            outcome = effects.founded(found)
        else:
            try:
                state = State.load(self.states[-1])
                outcome = effects.apply(state, act, seed, lambda n: State.load(self.states[n - 1]))
            except Refused as error:
                raise self.altered(f"it can't be done: {error}") from None
        self.states.append(outcome.state.dump())
        ours, our_secret = written(act, outcome)
        try:
            self.compare(ours, public)
            self.compare({"secret": our_secret}, {"secret": secret})
        except Refused as error:
            if found.tiltyard == version("tiltyard"):
                raise
            hint = f"it was begun with Tiltyard {quote(found.tiltyard)}, whose rules may differ"
            raise Refused(*error.args, hint) from None

    def compare(self, ours: Any, theirs: Any, path: str = "") -> None:
        if canonical(ours) == canonical(theirs):
            return
        if isinstance(ours, dict) and isinstance(theirs, dict):
            if ours.get("kind") == theirs.get("kind") == Rolled.kind:
                self.compare_rolls(ours, theirs)
            for key in [*ours, *theirs]:
                self.compare(ours.get(key, "nothing"), theirs.get(key, "nothing"), f"{path}.{key}")
        if isinstance(ours, list) and isinstance(theirs, list):
            for at, both in enumerate(zip([*ours, "nothing"], [*theirs, "nothing"], strict=False)):
                self.compare(*both, f"{path}[{at}]")
        said, true = (quote(json.dumps(one, ensure_ascii=False))[1:-1] for one in (theirs, ours))
        raise self.altered(f"{quote(path[1:])[1:-1]} is {said}, and should be {true}")

    def compare_rolls(self, ours: Json, theirs: Json) -> None:
        true, said = (Event.from_json(one) for one in (ours, theirs))
        assert isinstance(true, Rolled) and isinstance(said, Rolled)
        if describe(true) != describe(said):
            raise self.altered(f'it has "{describe(said)}", and the dice give "{describe(true)}"')
