"""A tournament that `table` began is mended like any other, though its dice come in one run."""

import re

import pytest
from host.hosted import RULES, sheets, standing, words
from host.test_night import told

import tiltyard
from tiltyard import Refused
from tiltyard.cli.commands.console import _save
from tiltyard.cli.table_loop import sit
from tiltyard.host import Stale, open_save, verify
from tiltyard.table import FINISH, LiveTournament, Modifier, Setup
from tiltyard.table.console import Console


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.save"


def played(path, rules, entries, bots=True):
    field = sheets(4, rules).sheets()
    names = tuple(one.name for one in field)
    live = LiveTournament(field, Setup(names * bots, seed=5, pauses=False), entries, names)
    tiltyard.save_table(live, path)
    return live


def news(host, entry):
    return words(host.view().news(entry))


def by_name(host):
    thrown = {}
    for one in told(host):
        thrown.setdefault((one.roll.who, one.roll.what, one.roll.pool), []).append(one.faces)
    return thrown


@pytest.mark.parametrize("rules", RULES)
def test_a_mended_roll_moves_no_other_and_can_be_put_back(path, rules):
    played(path, rules, ["", ""])
    with open_save(path) as save:
        host = save.tournament()
        before, thrown = standing(host), by_name(host)
        first = next(one for one in host.view().rolls(1).rows if re.match("Aldo.*: d[12]0", one[1]))
        other_match = {key: faces for key, faces in thrown.items() if key[0] in ("Cora", "Dain")}
        post = news(host, host.correct_roll(int(first[0]), "1", "cocked", turn=1))
        assert f"changed roll {first[0]} (Aldo" in post
        now = by_name(host)
        assert now != thrown and other_match.items() <= now.items()
        for key in (key for key in now.keys() & thrown.keys() if key[0] == "Bram"):
            assert all(a == b for a, b in zip(now[key], thrown[key], strict=False))
        host.correct_roll(int(first[0]), "-", "not cocked", turn=1)
        assert (standing(host), by_name(host)) == (before, thrown)


def test_a_result_is_overruled_and_the_table_plays_on(path):
    played(path, "pendragon", ["", "", ""])
    with open_save(path) as save:
        host = save.tournament()
        match = host.view().tournament.fixtures()[0]
        post = news(host, host.correct_result(match.loser, match.winner, "a foul"))
        assert f"{match.loser} now beats {match.winner}" in post
    live = tiltyard.load_table(path)
    assert live.tournament.fixtures()[0].winner == match.loser
    with pytest.raises(Refused, match="nothing to undo"):
        live.undo()
    while live.wanted:
        live.enter(FINISH)
    tiltyard.save_table(live, path)
    with open_save(path) as save:
        assert verify(save.tournament().view().export()).champion == live.result().champion


def test_a_modifier_goes_with_the_match_that_it_was_typed_in(path):
    live = played(path, "kingdom", [FINISH, FINISH], bots=False)
    match = live.tournament.fixtures()[0]
    while not live.in_match:
        live.enter("")
    live.enter(Modifier(match.winner, 3, "mud"))
    tiltyard.save_table(live, path)
    with open_save(path) as save:
        host = save.tournament()
        post = news(host, host.correct_result(match.loser, match.winner, "a foul"))
        assert "This can't stand" in post and not host.view().tournament.modifiers


@pytest.mark.parametrize("answer", ["", "finish", "undo", "nonsense"])
def test_a_correction_from_a_second_terminal_is_not_overwritten(path, capsys, answer):
    live, answers, saves = played(path, "pendragon", []), [answer, "quit"], []

    class Keys:
        is_person = True

        def ask(self, prompt):
            if len(answers) == 2:
                with open_save(path) as save:
                    save.tournament().correct("Aldo", ["Lance=19"], "misread")
                capsys.readouterr()
            return answers.pop(0)

    sit(live, Console(live.sheets), Keys(), lambda: saves.append(1) or _save(live, path))
    (said,) = capsys.readouterr().err.splitlines()
    assert "changed from elsewhere" in said and len(saves) == 1
    assert not any(one.winner for one in live.tournament.fixtures())
    assert live.sheet("Aldo") == tiltyard.load_table(path).sheet("Aldo") != live.sheet("Bram")
    live.enter("")
    with open_save(path) as save:
        save.tournament().withdraw("Dain")
    with pytest.raises(Stale):
        tiltyard.save_table(live, path)
    assert live.tournament.withdrawn == ["Dain"]


def test_an_undo_of_a_turn_at_the_table_promises_no_dice_by_post(path):
    played(path, "spearfall", ["", ""])
    with open_save(path) as save:
        host = save.tournament()
        assert "The same answers there give the same dice" in news(host, host.undo())


def test_an_order_for_a_rest_day_is_mended(path, tmp_path):
    def ordered(path, order):
        live = played(path, "kingdom", [FINISH, FINISH], bots=False)
        name = live.wanted.who
        for entry in (order, "", FINISH):
            live.enter(entry)
        tiltyard.save_table(live, path)
        return name

    name, _ = ordered(path, "train Eye"), ordered(tmp_path / "right", "train Build")
    with open_save(path) as save, open_save(tmp_path / "right") as right:
        save.tournament().correct_order(name, "train Build", "a slip", turn=2)
        mended, meant = (one.tournament().view().turn_entries(2) for one in (save, right))
        assert [one.events for one in mended] == [one.events for one in meant]
