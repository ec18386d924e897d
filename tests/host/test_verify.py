"""The dice, and checking a record."""

import copy
import hashlib
import hmac
import json
from collections import Counter

import pytest
from host.hosted import play, rolls, sheets
from hypothesis import given, settings
from hypothesis import strategies as st

from tiltyard import Refused
from tiltyard.dice import Pool, Roll
from tiltyard.host import verify
from tiltyard.record.dice import HostDice
from tiltyard.record.entry import seal_of


def eventful(start, rules, turns):
    host = start(sheets(3, rules))
    play(host, 1)
    host.undo(reason="too soon")
    host.correct("Aldo", ["Name=Alda"], "misspelt")
    return play(host, turns).export()


def paths(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*path, key)
            yield from paths(data[key], (*path, key))


def resealed(record):
    """As a forger would leave it."""
    seal = ""
    for entry in record["entries"]:
        public = {k: v for k, v in entry.items() if k not in ("seal", "undone", "secret")}
        entry["seal"] = seal = seal_of(public, seal)
    record["seal"] = seal_of({key: record[key] for key in record if key != "seal"})
    return record


def first_roll(record):
    turn = next(entry for entry in record["entries"] if entry["kind"] == "turn")
    return next(event for event in turn["events"] if event.get("faces"))


@pytest.mark.parametrize(
    ("rules", "turns"), [("kingdom", 1), ("kingdom", 99), ("pendragon", 99), ("spearfall", 1)]
)
def test_any_alteration_is_caught(start, rules, turns):
    text = json.dumps(eventful(start, rules, turns))
    assert verify(text).replayed == (turns > 1)
    values = st.sampled_from([None, True, 0, 1, 2.0, -1, 10**30, "", "Bram", "turn", [], {}, [[]]])
    everywhere = list(paths(json.loads(text)))
    shallow = [path for path in everywhere if len(path) < 6]

    @settings(max_examples=60)
    @given(st.sampled_from(shallow) | st.sampled_from(everywhere), values, st.booleans())
    def alter(path, value, remove):
        record = holder = json.loads(text)
        for key in path[:-1]:
            holder = holder[key]
        if remove:
            del holder[path[-1]]
        else:
            holder[path[-1]] = value
        if json.dumps(record) != text:
            with pytest.raises(Refused):
                verify(json.dumps(record))

    alter()


def test_the_first_difference_is_named(start):
    running, finished = (eventful(start, "pendragon", turns) for turns in (1, 99))
    for record in (running, finished):
        first_roll(record)["faces"] = [first_roll(record)["faces"][0] % 20 + 1]
    with pytest.raises(Refused, match=r"entry 4 \(turn 1\) was altered: it doesn't match its seal"):
        verify(running)
    for forged in (finished, resealed(copy.deepcopy(finished))):
        with pytest.raises(Refused, match=r'entry 4 \(turn 1\) .* it has ".*d20.*", and the dice'):
            verify(forged)


def test_a_forger_who_seals_again_is_caught_by_the_replay_or_by_a_posted_seal(start):
    record = eventful(start, "pendragon", 99)
    for key, value, cause in (("seed", "1", "seed was altered"), ("champion", "X", "champion is")):
        with pytest.raises(Refused, match=cause):
            verify(resealed(copy.deepcopy(record) | {key: value}))
    posted = record["entries"][-1]["seal"]
    assert verify(record, posted).seal == posted
    record["entries"][4]["act"]["reason"] = "another reason"
    with pytest.raises(Refused, match="not the record posted"):
        verify(resealed(record), posted)


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"format": 1}', '{"format": 3}', "[" * 10**5, b"\xff\xfe\xfd"]
)
def test_what_is_no_record(text):
    with pytest.raises(Refused):
        verify(text)


def test_a_record_may_be_saved_any_way_but_say_nothing_twice(start):
    record = start().view().export()
    for encoding in ("utf-8-sig", "utf-16"):
        assert verify(json.dumps(record, indent=2, sort_keys=True).encode(encoding))
    with pytest.raises(Refused, match="given twice"):
        verify('{"champion": "Aldo", ' + json.dumps(record)[1:])


def test_a_die_follows_from_the_documented_formula(start):
    host = start(sheets(2, "pendragon"), seed=None)
    entry = play(host).turn_entry(1)
    seed, first = host.view().seed, rolls(entry)[0]
    assert hashlib.sha256(seed.encode()).hexdigest() == host.view().commitment
    salts = [entry.act.salts["Aldo"], entry.act.salts["Bram"]]
    label = ["die", 1, 0, ["Aldo", "Bram"], salts, first.roll.who, first.roll.what, 1, 0]
    digest = hmac.digest(seed.encode(), json.dumps(label, separators=(",", ":")).encode(), "sha256")
    assert first.faces == (int.from_bytes(digest, "big") % 20 + 1,)


def test_the_dice_are_even(start):
    dice = HostDice("a seed", start().log.state_after(1))
    throws = Counter(dice.source(Roll("Aldo", "test", Pool(2, 6))).faces for _ in range(3600))
    assert len(throws) == 36
    assert sum((count - 100) ** 2 / 100 for count in throws.values()) < 67  # chi-squared, p 0.001
