"""Checking an exported record."""

import json
import unicodedata
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from itertools import zip_longest
from typing import Any

from tiltyard.dice import Event, Rolled
from tiltyard.engine.storing import Json
from tiltyard.errors import Refused, Remedy
from tiltyard.record import acts, effects, facts
from tiltyard.record.dice import commitment
from tiltyard.record.entry import FORMAT, act_of, canonical, record_seal, seal_of, written
from tiltyard.record.state import State
from tiltyard.render.rolls import describe
from tiltyard.text import quote

MAX_ENTRIES = 200_000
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
    by_hand: int  # rolls that the GM entered and that stand, which no check can vouch for
    commitment: str
    seal: str  # of the last entry, as the last post gives it
    champion: str | None


def verify(record: str | bytes | Json, seal: str | None = None) -> Verified:
    """Raise `Refused` at the first thing that was altered. `seal` is one that a post gave."""
    try:
        data = (
            record
            if isinstance(record, dict)
            else json.loads(unframed(record), object_pairs_hook=_once)
        )
    except (ValueError, RecursionError) as error:
        raise Refused(f"that is not a whole record: {error}", remedy=Remedy.EXPORT) from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise Refused("that is not a record", remedy=Remedy.EXPORT)
    if data["format"] > FORMAT:
        raise Refused("the record was altered, or is from a newer Tiltyard; upgrade to check it")
    check = _Check(data)
    try:
        return check.run(seal)
    except _MALFORMED:
        raise check.altered("it is not laid out as Tiltyard writes it") from None


def unframed(record: str | bytes) -> str:
    """A forum may frame it, and pad it with hard spaces. The export is ASCII, so it has none."""
    text = record if isinstance(record, str) else record.decode(json.detect_encoding(record))
    text = text[max(text.find("{"), 0) : text.rfind("}") + 1 or None].replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)


def _once(pairs: list[tuple[str, Any]]) -> "Json | _Packed":
    """A key given twice would show a reader one value and the check another."""
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return _Packed(data) if data.keys() >= {"seal", "act", "events"} else data


class _Packed:
    """An entry that waits its turn. A large record would not fit in memory as objects."""

    def __init__(self, entry: Json) -> None:
        self.data = zlib.compress(json.dumps(entry).encode(), 1)


def _unpacked(entry: "Json | _Packed") -> Json:
    return json.loads(zlib.decompress(entry.data)) if isinstance(entry, _Packed) else entry


class _Check:
    def __init__(self, record: Json) -> None:
        self.record = record
        self.where = "the record"
        self.state: State | None = None
        self.states: list[bytes] = []  # after each entry, for an undo to go back to

    def altered(self, cause: str) -> Refused:
        return Refused(f"{self.where} was altered: {cause}")

    def run(self, posted: str | None) -> Verified:
        record, seed = self.record, self.record.get("seed")
        if len(record["entries"]) > MAX_ENTRIES:
            raise Refused(f"the record is too long; the limit is {MAX_ENTRIES:,} entries")
        found = act_of(_unpacked(record["entries"][0]))
        assert isinstance(found, acts.Found)
        seals, marked, undone, by_hand = [""], [], set[int](), 0
        for number, entry in enumerate(map(_unpacked, record["entries"]), 1):
            self.where = f"entry {number}"
            if entry["number"] != number:
                raise self.altered("an entry is missing or out of order")
            kind = "" if entry["kind"] == "turn" else f"{quote(entry['kind'])[1:-1]}, "
            self.where += f" ({kind}turn {int(entry['turn'])})"
            public = {key: value for key, value in entry.items() if key not in _ADDED}
            seals.append(seal_of(public, seals[-1]))
            if seed is not None and (entry["seal"] == seals[-1] or number > 1):
                self.replay(found, seed, public, entry["secret"])
            if entry["seal"] != seals[-1]:
                raise self.altered("it doesn't match its seal")
            undone.update(entry["facts"].get("undone", ()))
            undone.difference_update(entry["facts"].get("restored", ()))
            marked.append(entry["undone"])
            if entry["kind"] != acts.Rolling.kind and not entry["undone"]:  # each is counted once
                by_hand += sum(event.get("by_hand") is True for event in entry["events"])
        for number, mark in enumerate(marked, 1):
            self.where = f"entry {number}"
            self.compare({"undone": number in undone}, {"undone": mark})
        self.where = "the record"
        self.check_summary(found)
        if posted and posted.strip().lower() not in seals[1:]:
            raise Refused(f"no entry has the seal {quote(posted)}: this is not the record posted")
        return Verified(
            name=found.name,
            entries=len(marked),
            replayed=seed is not None,
            by_hand=by_hand,
            commitment=found.commitment,
            seal=seals[-1],
            champion=record["champion"],
        )

    def check_summary(self, found: acts.Found) -> None:
        record = self.record
        self.compare(
            {"name": found.name, "rules": found.rules},
            {key: record[key] for key in ("name", "rules")},
        )
        if self.state:
            self.compare(facts.of_summary(facts.summary(self.state)), facts.of_summary(record))
        elif record["champion"] is not None:
            raise self.altered("it names a champion, and gives no seed")
        if record["seal"] != record_seal(record, map(_unpacked, record["entries"])):
            part = "a revealed secret" if self.state else "the list of results, or its end,"
            raise self.altered(f"each entry is sound, but {part} doesn't match the closing seal")

    def state_after(self, number: int) -> State:
        return State.load(zlib.decompress(self.states[number - 1]))

    def replay(self, found: acts.Found, seed: str, public: Json, secret: Json) -> None:
        act = act_of(public, secret, self.state)
        names = {*self.state.ids()} if self.state else set()
        if self.state:
            try:
                outcome = effects.apply(self.state, act, seed, self.state_after, live=False)
            except Refused as error:
                raise self.altered(f"it can't be done: {error}") from None
        elif commitment(seed) == found.commitment:
            outcome = effects.founded(found)
        else:
            raise Refused("the seed was altered: it is not the one that the record committed to")
        self.state = outcome.state
        self.states.append(zlib.compress(self.state.dump(), 1))
        try:
            self.compare_entries(written(act, outcome)[0], public, names | {*self.state.ids()})
        except Refused as error:
            if found.tiltyard == version("tiltyard"):
                raise
            hint = f"it was begun with Tiltyard {quote(found.tiltyard)}, whose rules may differ"
            raise Refused(*error.args, hint) from None

    def compare_entries(self, ours: Json, theirs: Json, names: set[str]) -> None:
        both = (facts.of_events(entry, names) for entry in (ours, theirs))
        for (true, true_facts), (said, said_facts) in zip_longest(*both, fillvalue=({}, {})):
            if true_facts == said_facts:
                continue
            if true.get("kind") == said.get("kind") == Rolled.kind:
                has, gives = (describe(_rolled(one)) for one in (said, true))
                raise self.altered(f'it has "{has}", and the dice give "{gives}"')
            self.compare({"event": true.get("kind")}, {"event": said.get("kind")})
            self.compare(true_facts, said_facts, f".{said['kind']}")
        self.compare(facts.of_entry(ours), facts.of_entry(theirs))

    def compare(self, ours: Any, theirs: Any, path: str = "") -> None:
        """Only keys that both have count, so that a later release may add some."""
        if canonical(ours) == canonical(theirs):
            return
        if isinstance(ours, dict) and isinstance(theirs, dict):
            for key in (key for key in ours if key in theirs):
                self.compare(ours[key], theirs[key], f"{path}.{key}")
        elif isinstance(ours, list) and isinstance(theirs, list):
            for at, both in enumerate(zip_longest(ours, theirs, fillvalue="nothing")):
                self.compare(*both, f"{path}[{at}]")
        else:
            said, true = (quote(json.dumps(x, ensure_ascii=False))[1:-1] for x in (theirs, ours))
            raise self.altered(f"{quote(path[1:])[1:-1]} is {said}, and should be {true}")


def _rolled(data: Json) -> Rolled:
    event = Event.from_json(data)
    assert isinstance(event, Rolled)
    return event
