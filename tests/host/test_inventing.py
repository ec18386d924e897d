"""What a GM makes up in a hosted Kingdom tournament."""

import pytest
from host.hosted import play, rolls, sheet, sheets, standing, words

from tiltyard.errors import Refused
from tiltyard.host import GM, verify
from tiltyard.render import render

MUD = {"day_events": {"Mud": {"balance": -1, "days": 2, "gm_only": True, "words": "Rain!"}}}
INVENTIONS = [
    lambda host: host.amend({"bouts": 7, **MUD}, "why"),
    lambda host: host.event("mud", "why"),
    lambda host: host.give("Aldo", "Lucky Spur: +1 Eye", "why"),
    lambda host: host.modify("everyone", "to hit", -1, "why", rounds=2),
    lambda host: host.note("The king arrives."),
    lambda host: host.enter(sheet("Finn")),
]


def knight(host, name):
    return host.view().tournament.sheets[name]


def sources(entry):
    return {name for one in rolls(entry) for name, _ in (*one.roll.modifiers, *one.roll.against)}


@pytest.mark.long
def test_each_invention_can_be_undone_and_outlasts_a_mend_and_verifies(start):
    host = start(sheets(5, events=False))
    host.advance(force=True)
    for invent in INVENTIONS:
        before = standing(host)
        invent(host)
        after = standing(host)
        host.undo_last()
        assert standing(host) == before
        invent(host)
        assert standing(host) == after
    played = next(one for one in host.view().tournament.fixtures() if one.played)
    host.correct_result(played.loser, played.winner, "why")
    now = host.view().tournament
    assert (now.house.bouts, now.event, "Finn" in now.remaining()) == (7, "Mud", True)
    assert now.sheets["Aldo"].artifacts == ("Lucky Spur",)
    verify(play(host).export())


def test_the_post_says_what_changed_and_the_past_keeps_its_rules(start):
    lines = {"TournamentOpened": "Oyez!", "Crowned": "All hail {champion}"}
    host = start(sheets(crowd=4, lines=lines, **MUD))
    opening = words(host.view().post(0)).partition("Next: turn")[0].strip()
    assert "Oyez!" in opening
    assert "All hail" not in opening
    assert "Rain!" not in opening
    homelands = [*host.view().house.homelands, "Lyonesse"]
    woods = {"Teak": {"price": 120}, "Spruce": False, "Ash": {"price": 9, "eye": 1}}
    entry = host.amend({"crowd": 6, "woods": woods, "lines": False, "homelands": homelands}, "why")
    said = " ".join(words(host.view().news(entry)).split())
    assert (
        "crowd from 4 to 6; homelands: Lyonesse is added; woods: Teak, price from 100 to 120; "
        "woods: Spruce is removed; woods: Ash is added (eye 1, price 9); "
        "new wording for the herald's lines."
    ) in said
    host.advance(force=True)
    assert words(host.view().post(0)).startswith(opening)


@pytest.mark.parametrize(
    ("order", "invent"),
    [
        ("share time", lambda host: host.event("Murder Most Foul", "why")),
        ("buy Spruce", lambda host: host.amend({"woods": {"Spruce": {"price": 9999}}}, "why")),
        ("buy Spruce", lambda host: host.amend({"woods": {"Spruce": False}}, "why")),
        ("buy Teak with iron tip", lambda host: host.amend({"tips": False}, "why")),
    ],
)
def test_a_filed_order_that_no_longer_fits_is_void(start, order, invent):
    host = start(sheets(events=False))
    host.advance(force=True)
    name = host.view().waiting_on[0]
    host.order(name, order)
    invent(host)
    assert list(host.view(GM).problems) == [name]
    assert name in host.view().waiting_on
    assert host.advance(force=True).act.void == [name]


@pytest.mark.parametrize("standing_order", [False, True])
def test_a_plan_with_a_removed_stance_is_void(start, standing_order):
    host = start()
    if standing_order:
        host.set_standing_orders("Aldo", "Stances: Lion")
    else:
        host.order("Aldo", "Lion")
    host.amend({"stances": {"Lion": False}}, "why")
    assert list(host.view(GM).problems) == ["Aldo"]
    host.advance(force=True)


@pytest.mark.long
def test_fewer_bouts_leave_longer_plans_standing(start):
    host = start(sheets(standing={"Aldo": "Stances: Lion, Eagle, Boar, Lion, Eagle"}))
    host.order("Bram", "Lion, Eagle, Boar, Lion, Eagle")
    host.amend({"bouts": 3}, "why")
    assert (host.view().house.bouts, host.view().ready) == (3, ["Bram"])
    verify(play(host).export())


def test_an_event_reaches_a_joust_under_way(start):
    host = start(sheets(2, events=False, unseating_die=1, **MUD), pace="choice")
    while not host.view().under_way:
        host.advance(force=True)
    host.event("Mud", "why")
    assert any("Mud" in name for name in sources(host.advance(force=True)))
    verify(play(host).export())


@pytest.mark.parametrize("draw", [False, True])
def test_prizes_add_up_and_cost_nothing(start, draw):
    host = start(draw=draw)
    before = knight(host, "Aldo")
    for prize in ("Spruce lance", "Platemail", "Spur: +1 Eye", "Sash: +1 Balance", "200 ducats"):
        host.give("Aldo", prize, "why")
    after = knight(host, "Aldo")
    assert [lance.wood for lance in after.lances] == ["Teak", "Teak", "Spruce"]
    assert (after.armour, after.artifacts) == ("Platemail", ("Spur", "Sash"))
    assert after.ducats == before.ducats + 200
    with pytest.raises(Refused, match="Spur can't be removed while Aldo owns it"):
        host.amend({"artifacts": {"Spur": False}}, "why")


def test_a_modifier_for_everyone_lasts_its_days(start):
    host = start()
    entry = host.modify("everyone", "to hit", -1, "why", rounds=2)
    assert "for 2 days" in " ".join(words(host.view().news(entry)).split())
    aims = [one.roll for one in rolls(host.advance(force=True)) if one.roll.what == "to hit"]
    assert len({aim.who for aim in aims}) == 4
    assert all(("GM", -1) in aim.modifiers for aim in aims)
    host.advance(force=True)
    assert "GM" not in sources(host.advance(force=True))


def test_a_note_is_prose_in_the_next_post_and_stays_text(start):
    host = start()
    host.note("The *king* is [b]late[/b], @everyone\n\n# He sulks.")
    host.advance(force=True)
    post = host.view().post()
    assert [(one.style, one.text) for one in post[:2]] == [
        ("story", "The *king* is [b]late[/b], @everyone"),
        ("story", "# He sulks."),
    ]
    for markup in ("*king*", "@everyone", "\n# He"):
        assert markup not in render(post, "discord")
    assert "[b]late" not in render(post, "bbcode")
    host.advance(force=True)
    assert "sulks" not in words(host.view().post())


def test_what_does_not_fit_is_refused_and_changes_nothing(start):
    host = start()
    head = host.version().number
    for cause, invent in {
        "changes no house rule": lambda: host.amend({"bouts": 5}, "why"),
        "while Aldo owns it": lambda: host.amend({"woods": {"Teak": False}}, "why"),
        "no joust for third place": lambda: host.amend({"third_place": True}, "why"),
        "no event": lambda: host.event("Snow", "why"),
        "give ducats": lambda: host.give("Aldo", "a kiss", "why"),
        "no bye is left": lambda: host.enter(sheet("Finn")),
    }.items():
        with pytest.raises(Refused, match=cause):
            invent()
    assert host.version().number == head
