"""Roll lines pasted from a MUSH."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tiltyard.api.sheets import validate_text
from tiltyard.dice import Rolled
from tiltyard.errors import Refused
from tiltyard.render import render
from tiltyard.rulesets.pendragon.roll_lines import read_roll_line
from tiltyard.table import Choice, LiveMatch, LiveTournament, Setup
from tiltyard.table.console import Console
from tiltyard.table.interpreter import Interpreter
from tiltyard.table.prompts import question

BODY = "SIZ: 14\nCON: 14\nDEX: 11\nDR: 5\nSword: 15\nHorsemanship: 15\nFalconry: 12\nHunting: 12\n"
LANCES = {"Sir Aldo of Sarum": 14, "Bram": 15, "Cai": 15}
READ = validate_text("\n".join(f"Name: {who}\nLance: {at}\n{BODY}" for who, at in LANCES.items()))
ALDO, BRAM, CAI = READ.sheets()
(NOTABLE,) = READ.only(["Notable Knight"]).sheets()

FIRST = "Sir Aldo of Sarum checked his Lance of 14, he rolled 7."
SECOND = "Bram checked her Lance of 15, she rolled 6."
DAMAGE = "Aldo rolls 6d6 and gets (1 4 2 6 3 1) for a total of: (17)"
SEAT = "You check your Horsemanship at 15, you rolled 19."
FALL = "You roll 1d6 and get (6) for a total of: (6)"


def desk_for(a=ALDO, b=BRAM, **terms):
    live = LiveMatch(a, b, Setup(by_hand=(a.name, b.name), seed=1), **terms)
    return Interpreter(live, Console((a, b), 1))


def hear(desk, *texts):
    return render([one for text in texts for told in desk.hear(text) for one in told], "text")


def dice(desk):
    return [event.die for event in desk.live.events if isinstance(event, Rolled)]


@pytest.mark.parametrize(
    "dress",
    [
        "{}",
        "[20:15] {}",
        "2027-01-02 20:15:03 {}\r",
        "(8:15 PM) {}",
        "8:15pm | {}",
        "\x1b[1;33m{}\x1b[0m",
        "%ch%cr{}%cn",
        '  {}  \n\nBram says, "Well ridden!"\n7\nundo\n*** Critical Success! ***',
    ],
)
@pytest.mark.parametrize("order", [(FIRST, SECOND), (SECOND, FIRST)])
def test_a_played_joust_as_it_is_pasted(dress, order):
    desk = desk_for()
    hear(desk, "\n".join(map(dress.format, (*order, DAMAGE, SEAT, FALL))))
    assert dice(desk) == [7, 6, 17, 19, 6]
    assert desk.live.result().winner == ALDO.name


def test_a_critical_with_its_banner_line_by_line():
    desk = desk_for(CAI, BRAM)
    hear(
        desk,
        "Critical Success!",
        "Cai checked his Lance of 15, he rolled 15.",
        "Bram checked her Lance of 15, she rolled 3.",
        "Cai rolls 12d6 and gets (4 4 4 4 3 3 3 3 3 3 3 3) for a total",
        "Bram rolls 1d6 and gets (2) for a total of: (2)",
    )
    assert dice(desk) == [15, 3, 40, 2]
    assert desk.live.result().winner == "Cai"


@pytest.mark.parametrize("gm", ["Gwen makes", "You make", "Bram makes"])
def test_whoever_checks_for_a_stock_opponent_rolls_their_damage_too(gm):
    desk = desk_for(BRAM, NOTABLE)
    hear(desk, "r")  # the stock opponent's Tourney
    damage = DAMAGE.replace("Aldo", gm.split()[0])
    hear(desk, f"{gm} a check for Notable Knight Lance at 16, she rolled 9.", SECOND, damage)
    assert dice(desk)[-3:] == [6, 9, 17]


@pytest.mark.parametrize(
    ("fix", "first_roll"),
    [
        (["7"], "d20 7 (by hand) against 14"),
        (["+5 inspired"], "d20 7 (by hand) against 19 (Lance 14 + inspired 5)"),
        ([FIRST.replace("7", "8"), "drop"], "d20 8 (by hand) against 14"),
    ],
)
def test_another_skill_value_is_pointed_out_and_holds_up_the_lines_behind_it(fix, first_roll):
    desk = desk_for()
    told = hear(desk, "\n".join((FIRST.replace("14", "19"), SECOND)))
    assert "the match has Lance at 14" in told
    assert dice(desk) == []
    assert first_roll in hear(desk, *fix)
    assert dice(desk)[1:] == [6]


def test_other_dice_are_pointed_out():
    desk = desk_for()
    told = hear(desk, FIRST, SECOND, "Aldo rolls 2d6 and gets (6 6) for a total of: (12)")
    assert "the damage is 6d6" in told
    assert dice(desk) == [7, 6]


@pytest.mark.parametrize(
    "line",
    [f'Bram says, "{FIRST}"', "Gwen checked her Lance of 14, she rolled 7.", f"<OOC> Cai: {FIRST}"],
)
def test_a_roll_by_or_quoted_by_someone_else_is_not_used(line):
    desk = desk_for()
    assert "Not used" in hear(desk, line)
    assert dice(desk) == []


def test_you_is_not_guessed_while_it_could_be_either():
    desk = desk_for(BRAM, CAI)
    assert "as NAME" in hear(desk, "You check your Lance at 15, you rolled 9.")
    assert dice(desk) == []
    hear(desk, SECOND)
    assert dice(desk) == [6, 9]


def test_damage_rolled_out_of_turn_does_not_reach_a_later_pass():
    desk = desk_for()
    misses = FIRST.replace("7", "18"), SECOND.replace("6", "18")
    assert "not called for" in hear(desk, misses[0], DAMAGE, misses[1])
    hear(desk, FIRST, SECOND)
    assert desk.live.wanted.what == "damage"


def test_a_check_made_ahead_is_kept_for_the_next_pass_and_a_stray_one_is_not():
    desk = desk_for()
    stray = FIRST.replace("Lance of 14", "Sword of 15")
    told = hear(desk, FIRST.replace("7", "18"), FIRST, stray, SECOND.replace("6", "18"))
    assert "not called for: Sir Aldo of Sarum, Sword" in told
    assert dice(desk) == [18, 18, 7]


def test_lines_wait_behind_a_choice():
    desk = desk_for(event="duel")
    hear(desk, FIRST.replace("Lance of 14", "Sword of 15"))
    assert isinstance(desk.live.wanted, Choice)
    hear(desk, "1", "pu")
    assert dice(desk) == [7]


def test_the_gm_rolls_for_the_prey():
    desk = desk_for(event="falconry", long_falconry=True)
    hear(desk, "5", "5", "Aldo makes a check for Bird Hunting at 15, he rolled 9.")
    hear(desk, "Gwen makes a check for Avoidance at 10, she rolled 2.")
    assert dice(desk) == [5, 5, 9, 2]


def test_a_log_runs_on_into_the_next_match_of_a_tournament():
    sheets = [ALDO, BRAM, CAI, NOTABLE]
    names = tuple(sheet.name for sheet in sheets)
    desk = Interpreter(
        LiveTournament(sheets, Setup(by_hand=names[:3], seed=1), (), names), Console(sheets)
    )
    hear(desk, "\n".join((FIRST, SECOND, DAMAGE, SEAT, FALL, SECOND.replace("Bram", "Cai"))))
    assert desk.live.contest.names == names[2:]
    assert 6 in dice(desk)[5:]


def test_the_wanted_check_counts_and_names_a_modifier_only_once():
    desk = desk_for(event="duel")
    hear(desk, "", "", "9", "2", "30", "press")
    assert "free roll" in hear(desk, "+check Lance")
    assert "against 20 (Sword 15 + pressing 5)" in hear(desk, "+check sword +5")
    assert "against 12 (Sword 15 - down 5 + one-off 2)" in hear(desk, "+check Bram/Sword at 12")
    assert "22 of 28" in hear(desk, "+sheet Bram")


@pytest.mark.parametrize(
    "line",
    [
        FIRST.replace("7", "21"),
        FIRST[:-4],
        DAMAGE.replace("17", "18"),
        DAMAGE.replace("6d6", "5d6"),
        DAMAGE[:30],
    ],
)
def test_an_impossible_or_cut_line_is_refused(line):
    with pytest.raises(Refused):
        read_roll_line(line)


COMMANDS = "+check droll +sheet as undo drop +2 -999 0d0 makes a for [20:15] / : = \n"
WORDS = st.sampled_from(" ".join((FIRST, SECOND, DAMAGE, SEAT, FALL, COMMANDS)).split(" "))


@st.composite
def mangled(draw):
    line = draw(st.sampled_from((FIRST, SECOND, DAMAGE, SEAT, FALL)))
    start = draw(st.integers(0, len(line)))
    return (
        line[:start] + draw(st.text(max_size=4) | WORDS) + line[start + draw(st.integers(0, 6)) :]
    )


LINES = st.one_of(mangled(), st.lists(WORDS, max_size=12).map(" ".join), st.text())


@settings(max_examples=100)
@given(st.lists(LINES, max_size=8))
def test_any_text_gives_a_result_or_a_refusal(lines):
    desk = desk_for()
    for line in lines:
        with suppress(Refused):
            assert isinstance(hear(desk, line), str)
    assert LiveMatch(ALDO, BRAM, desk.live.setup, desk.live.entries).events == desk.live.events


@pytest.mark.parametrize("piece", ["a checked his ", " checks a of 1, ", "[1:1", "(1 ", "+1", "* "])
@pytest.mark.parametrize("times", [35, 2_000])
def test_repetitive_text_does_not_hang(piece, times):
    desk = desk_for()
    for opening in ("", "+check ", "A rolls 6d6 and gets "):
        with suppress(Refused):
            hear(desk, opening + piece * times + "x")
    assert dice(desk) == []


@pytest.mark.parametrize(
    ("bird", "prey"),
    [
        ("Aldo checked his Hunting of 15", "Gwen checked her Avoidance of 10"),
        (
            "Gwen makes a check for Hawk Hunting at 15",
            "Gwen makes a check for Rabbit Avoidance at 10",
        ),
        ("Gwen makes a check for Aldo's Falcon Hunting at 15", "You check your Avoidance at 10"),
    ],
)
def test_bird_and_prey_are_rolled_for_under_any_likely_name(bird, prey):
    desk = desk_for(event="falconry", long_falconry=True)
    stranger = "Gwen makes a check for Cai Hunting at 15, she rolled 1."
    hear(desk, "5", "5", f"{stranger}\n{bird}, he rolled 9.\n{prey}, she rolled 2.")
    assert dice(desk) == [5, 5, 9, 2]


def test_a_modifier_on_damage_counts_for_the_wound_the_knockdown_and_the_lance():
    desk = desk_for()
    hear(desk, "7", "16", "+3 downhill")
    assert question(desk.live.wanted) == ["Sir Aldo of Sarum, damage: 6d6, before the +3?"]
    assert "6d6 12 (by hand) + downhill 3 = 15" in hear(desk, "12")
    assert question(desk.live.wanted) == ["Bram, Horsemanship at 15: d20?"]
    hear(desk, "1")
    assert (desk.live.position.counts, desk.live.position.state.broken) == ((0, 3), (1, 0))
    assert not desk.live.modifiers
