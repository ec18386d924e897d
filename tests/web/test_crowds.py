"""Orders and polls that come together share their work, and each is still answered rightly."""

import re
from contextlib import contextmanager

import pytest
from sqlalchemy import event
from web.hall import together

from tiltyard.errors import Refused
from tiltyard.host import Stale, Viewer

A, B = "Aveline the Bold", "Bertran Oakenshaw"
DATABASES = pytest.mark.parametrize(
    "two_halls", ["sqlite", pytest.param("postgres", marks=pytest.mark.long)], indirect=True
)


@contextmanager
def statements(hall):
    said = []

    def note(connection, cursor, statement, *more):
        said.append(statement)

    event.listen(hall.save.database.engine, "before_cursor_execute", note)
    yield said
    event.remove(hall.save.database.engine, "before_cursor_execute", note)


def order_of(host, name):
    return host.view(Viewer(name)).orders[name].text


def test_many_orders_take_no_more_statements_than_one_and_a_bad_one_is_refused_alone(hall):
    host, counts = hall.tournament(), []

    def many(host):
        with pytest.raises(Refused):
            host.order(A, "Egal")
        return [host.order(*x).replaced for x in ((B, "Boar"), (A, "Eagle"), (B, "Lion"))]

    for work in (lambda host: host.order(A, "Lion"), many):
        with statements(hall) as said:
            replaced = host.order_together(work, lambda done: None)
        counts.append(sum(".seed" not in one for one in said))  # only a test's salts need it
    assert counts[0] == counts[1] and replaced == [False, True, True]
    assert (order_of(host, A), order_of(host, B)) == ("Stances: Eagle", "Stances: Lion")


@DATABASES
def test_orders_are_checked_again_only_if_what_came_meanwhile_bears_on_them(two_halls):
    host = two_halls[0].tournament(field=4)
    other, stamp = two_halls[1].save.tournament(), host.view().stamp

    def order_despite(meanwhile, words):
        tries = []

        def work(together):
            tries.append(together.order(A, words, stamp))
            if len(tries) == 1:
                meanwhile()

        host.order_together(work, lambda done: None)
        return len(tries)

    assert order_despite(lambda: other.order(B, "Boar"), "Lion") == 1
    assert (order_of(other, A), order_of(other, B)) == ("Stances: Lion", "Stances: Boar")
    assert order_despite(lambda: other.order(A, "Boar"), "Eagle") == 2
    assert order_of(other, A) == "Stances: Eagle"
    with pytest.raises(Stale):
        order_despite(lambda: other.advance(force=True), "Lance")


@DATABASES
def test_a_batch_that_fails_keeps_nothing(two_halls):
    host = two_halls[0].tournament()
    with pytest.raises(ZeroDivisionError):
        host.order_together(lambda host: host.order(A, "Lion"), lambda done: 1 / 0)
    assert host.view().ready == []


@DATABASES
@pytest.mark.parametrize("ending", ["/order", "/standing"])
def test_a_form_that_reaches_two_servers_many_times_is_filed_once(two_halls, ending):
    host = two_halls[0].tournament()
    player = two_halls[0].player(host, A)
    (action, values), before = player.form(ending), host.version().version
    twins = [player.twin(hall.app).client for hall in two_halls * 3]
    answers = together(*(lambda twin=twin: twin.post(action, data=values) for twin in twins))
    assert {one.status_code for one in answers} == {303} and host.version().version == before + 1

    two_halls[0].site.links.for_players(host, [A])
    assert twins[0].post(action, data=values).status_code == 403


def test_pages_that_are_behind_share_one_look_at_the_save(hall):
    host, visitor = hall.tournament(field=4), hall.visitor()
    old = visitor.get("/t/1").page.select_one("#roll-call")["hx-get"]
    host.advance(force=True)
    visitor.get(old)
    with statements(hall) as said:
        assert visitor.get(old).response.headers["HX-Trigger"] == "news"
    assert not said and re.search(r"Turn 2\b", visitor.text)
