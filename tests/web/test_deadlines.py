from datetime import UTC, datetime, timedelta

import pytest
from web.hall import Hall, together
from web.test_faults import turns_of

from tiltyard import Refused
from tiltyard.host import AS_USUAL, open_save
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.render import render

LONDON = Timetable.read("Europe/London", "2027-03-26 20:00", 2, "days")
SECOND = timedelta(seconds=1)


def utc(*parts):
    return datetime(2027, *parts, tzinfo=UTC)


def due(host):
    return host.view().deadline


def keep(hall, now):
    hall.now = now
    return Deadlines(hall.save.tournament()).keep()


def timed(hall, early=False):
    host = hall.tournament(field=8)
    Deadlines(host).set(LONDON, early)
    return host


def test_extending_over_a_change_of_the_clocks(hall):
    hall.tournament()
    gm = hall.owner().get("/t/1/gm/settings")
    gm.send("/deadlines", due="2027-03-26T20:00", zone="Europe/London", every="2", unit="days")
    gm.get("/t/1/gm").send("/clock", do="extend")
    shown = hall.visitor().get("/").page.time
    assert datetime.fromisoformat(shown["datetime"]) == utc(3, 28, 19)
    assert shown.text == "Sun 28 Mar 2027, 20:00 BST"


def test_a_deadline_in_the_lost_hour_does_not_drift():
    nightly = Timetable.read("london", "2027-03-27 01:30", 1, "days")
    assert [nightly.extended(days).due for days in range(3)] == [
        utc(3, 27, 1, 30),
        utc(3, 28, 1, 30),
        utc(3, 29, 0, 30),
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (("Europe/Londn", "2027-03-26 20:00", 2, "days"), "did you mean Europe/London"),
        (("../etc", "2027-03-26 20:00", 2, "days"), "no time zone"),
        (("EST", "2027-03-26 20:00", 2, "days"), "name a city"),
        (("UTC", "2027-03-26", 2, "days"), "not a date and time"),
        (("UTC", "26/03/2027", 2, "days"), "not a date"),
        (("UTC", "2027-03-26 20:00", 0, "days"), "from 1 minute"),
    ],
)
def test_bad_timetables(given, cause):
    with pytest.raises(Refused, match=cause):
        Timetable.read(*given)


def test_a_deadline_fires_once_among_several_workers(two_halls):
    host = timed(two_halls[0])
    halls = [*two_halls] * 3
    assert not any(keep(hall, LONDON.due - SECOND) for hall in halls)
    assert sum(together(*(lambda hall=hall: keep(hall, LONDON.due) for hall in halls))) == 1
    assert turns_of(host) == [1]
    assert due(host) == utc(3, 28, 19)


def test_after_a_long_outage_only_one_turn_resolves(save_file):
    with open_save(save_file) as save:
        timed(Hall(save))
    late = utc(4, 9, 18)
    for fires in (True, False):
        with open_save(save_file) as save:
            assert keep(Hall(save), late) == fires
            assert turns_of(save.tournament()) == [1]
            assert due(save.tournament()) == utc(4, 11, 19)  # not the one an hour away


def test_a_turn_that_the_gm_resolved_is_not_followed_by_its_old_deadline(hall):
    host = timed(hall)
    hall.now = LONDON.due - 3600 * SECOND
    host.advance(force=True)
    assert not keep(hall, LONDON.due + SECOND)
    assert turns_of(host) == [1]


def test_pausing_holds_everything_and_resuming_leaves_time(hall):
    host = timed(hall, early=True)
    gm = hall.owner().get("/t/1/gm").send("/clock", do="pause")
    hall.now = LONDON.due + SECOND
    assert not Deadlines(host).keep()
    assert "paused" in hall.visitor().get("/").text
    gm.send("/clock", do="resume")
    assert not Deadlines(host).keep()
    assert due(host) == utc(3, 28, 19)


def test_all_orders_in_resolves_early_but_not_again_after_an_undo(hall):
    host = timed(hall, early=True)
    clock = Deadlines(host)
    for name in host.view().called:
        assert not clock.keep()
        host.order(name, AS_USUAL)
    assert clock.keep()
    host.undo()
    assert not host.view().waiting_on
    assert not clock.keep() and not clock.keep()
    assert keep(hall, LONDON.due)


def test_a_deadline_in_the_past_is_refused(hall):
    hall.tournament()
    gm = hall.owner().get("/t/1/gm/settings")
    assert (
        "has passed" in gm.send("/deadlines", due="2027-01-01T20:00", zone="UTC", status=422).text
    )


def test_only_a_played_turn_moves_a_deadline_and_posts_give_it(hall):
    host = hall.tournament(field=8, draw=False)
    Deadlines(host).set(LONDON, True)
    hall.now = LONDON.due - 3600 * SECOND
    host.draw()
    assert due(host) == LONDON.due
    host.advance(force=True)
    host.advance(force=True)
    hall.now = utc(3, 28, 18)
    for act in (lambda: host.correct_roll(1, "3", "cocked", 1), host.undo_last, host.undo):
        entry = act()
        assert due(host) == utc(3, 28, 19)
        for post in (host.view().news(entry), host.view().reminder()):
            assert "on Sun 28 Mar 2027 at 20:00 BST" in render(post, "text")
        assert host.view().resolves_early == (act != host.undo)
