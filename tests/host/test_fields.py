"""Seeding, latecomers, third place, dropouts and fair sides."""

from collections import Counter

import pytest
from helpers import cli, cli_json
from host.hosted import NAMES, field_text, play, sheet, sheets, words

import tiltyard
from tiltyard.errors import Refused
from tiltyard.host import open_save, verify


def first_round(host):
    return [one.sides for one in host.view().tournament.schedule.rounds[0]]


def played(host):
    return [one for one in host.view().tournament.fixtures() if one.played]


@pytest.mark.long
def test_seeding_by_a_list_and_by_odds(tmp_path):
    strong = (
        sheet("Edda")
        .replace("Eye: 2", "Eye: 3")
        .replace("Chainmail", "Lamellar")
        .replace("Build: 1", "Build: 0")
    )
    (file := tmp_path / "field.txt").write_text(field_text(4) + strong)
    cli("new", tmp_path / "list", file, "--seeded", "--as-listed")
    cli("new", tmp_path / "odds", file, "--seeded")
    cli("new", tmp_path / "named", file, "--open")
    cli("draw", tmp_path / "named", "--seeded", "Aldo", code=1)
    cli("draw", tmp_path / "named", "--seeded", *NAMES[:5])
    listed = [("Aldo", None), ("Dain", "Edda"), ("Bram", None), ("Cora", None)]
    for name, opening in (("list", listed), ("named", listed), ("odds", [("Edda", None)])):
        with open_save(tmp_path / name) as save:
            assert first_round(save.tournament())[: len(opening)] == opening


@pytest.mark.parametrize("rules", ["kingdom", "pendragon"])
def test_a_latecomer_takes_a_bye_and_no_other_pairing_changes(start, rules):
    host = start(sheets(5, rules))
    before = first_round(host)
    entry = host.enter(sheet("Finn", rules))
    ((old, new),) = [two for two in zip(before, first_round(host), strict=True) if two[0] != two[1]]
    assert (old[1], new) == (None, (old[0], "Finn"))
    assert f"{old[0]} v Finn" in words(host.view().news(entry))


def test_a_latecomer_gets_a_homeland_and_its_maiden(start):
    host = start(sheets(5, maidens=16))
    maiden = host.view().tournament.free_maidens()[0]
    entry = host.enter(sheet("Finn", more=f"Homeland: {maiden.homeland}") + sheet("Gwen"))
    knights = host.view().tournament.sheets
    assert knights["Finn"].maiden == maiden.name
    assert len({one.homeland for one in knights.values()} - {None}) == 7
    assert [one.shows_sheet_of for one in entry.events if one.shows_sheet_of] == ["Finn", "Gwen"]


def test_a_latecomer_may_come_while_one_holder_of_a_bye_has_not_ridden(start):
    host = start(tiltyard.validate_text(field_text(5)))
    while len(played(host)) < 2:
        host.advance(force=True)
    earlier, replays = played(host), host.view().replays
    (holder,) = {*NAMES[:5]} - {x for one in earlier for x in one.sides} & {
        first for first, second in first_round(host) if not second
    }
    host.enter(sheet("Finn"))
    assert (holder, "Finn") in first_round(host)
    assert (played(host), host.view().replays) == (earlier, replays)
    assert len(host.view().tournament.remaining()) == 4
    with pytest.raises(Refused, match="as a substitute"):
        host.enter(sheet("Gwen"))
    view = play(host)
    assert len(view.tournament.schedule.results()) == 5
    assert all(one in played(host) for one in earlier)
    verify(view.export())


@pytest.mark.long
def test_a_final_that_is_put_off_brings_no_second_gift(start):
    host = start(sheets(3, events=False))
    play(host, 2)
    host.enter(sheet("Finn"))
    while not host.view().stage.endswith(": Final"):
        host.advance(force=True)
    final = host.view().tournament
    assert [len(final.sheets[name].artifacts) for name in final.pairs[0]] == [1, 1]


@pytest.mark.parametrize(("size", "matches"), [(4, 4), (3, 2)])
def test_third_place(start, size, matches):
    host = start(sheets(size, "spearfall", third_place=True))
    view = play(host)
    *_, third, final = view.tournament.fixtures()
    assert len(played(host)) == matches
    assert {*third.sides} - {None} == {*NAMES[:size]} - {*final.sides}
    assert (third.round, view.champion) == ("Third place", final.winner)
    verify(view.export())


def test_third_place_is_still_played_when_a_finalist_withdraws(start):
    host = start(sheets(4, "spearfall", third_place=True))
    third, final = play(host, 1).tournament.pairs
    host.withdraw(final[0])
    assert (host.view().champion, host.view().tournament.pairs) == (None, [third])
    with pytest.raises(Refused, match="last one left"):
        host.withdraw(final[1])
    host.withdraw(third[0])
    assert host.view().champion == final[1]
    verify(host.view().export())


def test_an_early_dropout_is_struck_and_sides_are_fair(start):
    host = start(sheets(6, "spearfall", field="round robin"))
    play(host, 1)
    host.withdraw(gone := played(host)[0].winner)
    fixtures = play(host).tournament.fixtures()
    standings = cli_json("status", host.path)["standings"]
    assert {row["name"] for row in standings} == {*NAMES[:6]} - {gone}
    assert sum(row["wins"] for row in standings) == 10
    assert sorted(Counter(one.sides[0] for one in fixtures).values()) == [2, 2, 2, 3, 3, 3]
    verify(host.view().export())
