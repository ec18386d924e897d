"""Saves on SQLite and on PostgreSQL, and what goes wrong around them."""

import multiprocessing
import os
import random
import shutil
import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from helpers import cli, cli_json
from host.hosted import field_text, forked, play, sheets, some_order
from postgres import PASSWORD

import tiltyard.store.web_tables  # noqa: F401
from tiltyard import Refused
from tiltyard.host import Stale, Viewer, new_save, open_save, verify
from tiltyard.store.database import StorageError
from tiltyard.store.schema import VERSION_TABLE
from tiltyard.store.tables import metadata

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def test_both_databases_tell_the_same_story(start, postgres_url):
    records = []
    for target in (None, postgres_url):
        host = start(sheets(["Aldo", "Éowyn", "O'Hara; --", "騎士"]), target)
        play(host, 2)
        host.undo()
        host.correct("騎士", ["ducats+=5"], "100% owed")
        records.append(play(host).export())
    assert records[0] == records[1]


def test_the_migrations_make_the_tables_that_the_code_expects(target):
    with open_save(target, create=True) as save, save.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


def test_new_never_overwrites_and_a_save_holds_several(target):
    with open_save(target, create=True) as save, pytest.raises(Refused, match="no tournament yet"):
        save.tournament()
    new_save(target, sheets(), name="Spring", add=True).close()
    with pytest.raises(Refused, match="already"):
        new_save(target, sheets(2), name="Summer")
    with pytest.raises(Refused, match="called spring already"):
        new_save(target, sheets(2), name="spring", add=True)
    with new_save(target, sheets(2, "pendragon"), name="Summer", add=True) as save:
        assert play(save.tournament("summer")).champion
    assert '"Spring" or "Summer"' in cli("status", target, code=1).stderr
    assert cli_json("status", target, "--tournament", "Spring")["turn"] == 1


def test_use_cases_join_a_transaction(start, target):
    host = start(target=target)
    with suppress(ZeroDivisionError), host.transaction():
        host.advance(force=True)
        assert host.view().turn == 2
        raise ZeroDivisionError
    with host.transaction():
        host.withdraw("Aldo")
        with pytest.raises(Refused):
            host.order("Aldo", "Lion")
    assert (host.view().turn, host.view().tournament.withdrawn) == (1, ["Aldo"])


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE tiltyard_schema SET version_num = '9999'",
        "UPDATE tiltyard_tournaments SET format = 9",
    ],
)
def test_a_save_from_a_newer_version_is_refused_untouched(start, change):
    path = start().path
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(change)
    before = path.read_bytes()
    assert "newer Tiltyard" in cli("advance", path, "--force", code=1).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", [["status"], ["advance"], ["order", "A", "B"], ["export"]])
def test_what_is_no_save_is_refused_untouched(tmp_path, command):
    for name, journal in (("theirs.db", "DELETE"), ("wal.db", "WAL")):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE notes (text)")
    (tmp_path / "sheets.txt").write_text(field_text())
    (tmp_path / "empty").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (*before, tmp_path):
        assert "not a Tiltyard save" in cli(command[0], path, *command[1:], code=1).stderr
        assert "exists already" in cli("new", path, tmp_path / "sheets.txt", code=1).stderr
    assert "can't open" in cli(command[0], tmp_path / "missing", *command[1:], code=1).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_cut_off_save_gets_a_message(start):
    path = start().path
    path.write_bytes(path.read_bytes()[:20_000])
    assert "can't use" in cli("status", path, code=1).stderr


def test_a_save_is_one_file_for_its_owner_alone(start, tmp_path):
    path = start(target=tmp_path / "my 100% #1 é.db").path
    assert list(tmp_path.iterdir()) == [path]
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_no_message_shows_a_password(postgres_url):
    host_part = postgres_url.partition("@")[2]
    for url in (
        postgres_url,
        postgres_url + "_missing",
        postgres_url.replace(PASSWORD, PASSWORD + "s"),
        postgres_url.replace(PASSWORD, f"a@{PASSWORD}"),
        postgres_url.replace("postgresql://", "postgresql:/"),
        postgres_url.replace("postgresql", "mysql"),
        f"postgresql://{host_part}?user=gm&password={PASSWORD}",
        f"user=gm password={PASSWORD}",
    ):
        assert PASSWORD not in cli("status", url, code=1).output


def test_a_whole_field_orders_at_once(start, target):
    host = start(sheets(32, "spearfall"), target)
    view = host.view()
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda name: host.order(name, "Stance: Wild", view.stamp), view.called))
    assert len(host.view().ready) == 32


def order_and_advance(target, name, stamp, gate):
    with open_save(target) as save:
        host = save.tournament()
        gate.wait()
        host.order(name, "Lion", stamp)
        gate.wait()
        with suppress(Stale):
            host.advance(stamp=stamp)


def test_two_processes_at_once_keep_both_orders_and_resolve_once(start, target):
    host = start(sheets(2, unseating_die=1), target, pace="choice")
    stamp, gate = host.view().stamp, multiprocessing.Barrier(2, timeout=60)
    both = [forked(order_and_advance, target, name, stamp, gate) for name in ("Aldo", "Bram")]
    for process in both:
        process.join()
    assert [process.exitcode for process in both] == [0, 0]
    assert host.view().turn == 2
    assert host.view().turn_entry(1).facts["matches"][0]["steps"][1]["choices"] == ["Lion", "Lion"]
    with pytest.raises(Stale):
        host.order("Aldo", "Lion", stamp)


def host_until_killed(target, pipe):
    with open_save(target) as save:
        host = save.tournament()
        while not (view := host.view()).champion:
            pipe.send((view.turn, None))
            for name in view.waiting_on:
                host.order(name, some_order(view, name))
                pipe.send((view.turn, name))
            host.advance()


@pytest.mark.parametrize("kills", [6, pytest.param(200, marks=pytest.mark.long)])
def test_a_kill_loses_no_order_and_leaves_no_half_turn(start, target, kills):
    """Killed again and again, a tournament must come out as one that was left in peace."""
    field = sheets(32 if kills < 200 else 64)
    start(field, target)
    luck, caught_writing = random.Random(1), 0
    for _ in range(kills):
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = forked(host_until_killed, target, theirs)
        theirs.close()
        accepted = [ours.recv()]
        time.sleep(luck.uniform(0, 0.04))
        process.kill()
        process.join()
        assert process.exitcode == -9
        caught_writing += os.path.exists(f"{target}-journal")  # noqa: PTH110
        with suppress(EOFError, OSError):
            while True:
                accepted.append(ours.recv())
        with open_save(target) as save:
            view = save.tournament().view()
            assert view.turn >= accepted[-1][0]
            assert {name for turn, name in accepted if name and turn == view.turn} <= {*view.ready}
    assert view.export() == play(start(field), view.turn - 1).export()
    assert caught_writing or kills < 200 or isinstance(target, str)


def advance_with_little_room(path, room):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    with open_save(path) as save:
        try:
            save.tournament().advance(force=True)
        except StorageError:
            os._exit(3)


def test_a_full_disk_loses_nothing(start, tmp_path):
    host = start(sheets(8))
    host.order("Aldo", "Lion")
    size, ends = host.path.stat().st_size, set()
    for room in (0, 5000, size // 2, size, size + 5000, size + 10**6):
        copy = shutil.copy(host.path, tmp_path / f"{room}.db")
        process = forked(advance_with_little_room, copy, room)
        process.join()
        with open_save(copy) as save:
            view = save.tournament().view(Viewer("Aldo"))
            ends.add((process.exitcode, view.turn, "Aldo" in view.orders))
            assert verify(view.export())
    assert ends == {(3, 1, True), (0, 2, False)}


def test_a_full_database_says_so_and_goes_on_once_there_is_room(start):
    host = start(sheets(8))
    with host.repository.database.reading() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        host.advance(force=True)
    host.repository.database.close()
    assert host.advance(force=True).turn == 1
