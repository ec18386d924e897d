"""Backups of a save that is in use, and putting one back."""

import itertools
import os
import sqlite3
import time
from contextlib import closing

import pytest
from helpers import cli, cli_json
from host.hosted import forked, play, sheets

from tiltyard.host import open_save, verify
from tiltyard.host.access.links import Links


def keep_busy(target):
    with open_save(target) as save:
        host, end = save.tournament(), time.monotonic() + 60
        for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
            host.order("Aldo", ("Lion", "Boar")[number % 2])
            host.note(f"Note {number}")


def test_each_backup_of_a_busy_save_is_whole_and_private(start, target, tmp_path):
    start(target=target).repository.database.close()
    writers, lengths = [forked(keep_busy, target) for _ in range(2)], []
    try:
        while len(set(lengths)) < 4:
            cli("backup", target, copy := tmp_path / f"copy{len(lengths)}")
            assert os.name == "nt" or copy.stat().st_mode & 0o777 == 0o600
            with open_save(copy) as save:
                lengths.append(verify(save.tournament().view().export()).entries)
            assert all(writer.is_alive() for writer in writers)
    finally:
        for writer in writers:
            writer.kill()
            writer.join()
    assert "exists already" in cli("backup", target, copy, code=1).stderr


def test_a_restore_reaches_a_running_host_and_keeps_what_it_replaced(start, target, tmp_path):
    host = start(sheets(8), target)
    links = Links(host.repository.database)
    token = links.for_players(host, ["Aldo"])["Aldo"]
    cli("backup", target, copy := tmp_path / "copy")
    play(host, 2)
    kept = cli("restore", target, copy).stderr.split()[-1]
    assert (host.view().turn, cli_json("status", kept)["turn"]) == (1, 3)
    assert links.find(token).player_in(host.view()) == "Aldo"
    links.for_players(host, ["Bram"])
    assert verify(play(host).export()).replayed


def die_while_writing(path):
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA cache_size = 1")
        file.execute("UPDATE tiltyard_entries SET state = zeroblob(99999)")
        os._exit(0)


@pytest.mark.parametrize("fate", ["left", "deleted", "overwritten"])
def test_a_restore_beside_a_leftover_journal(start, tmp_path, fate):
    host = start(sheets(8))
    cli("backup", host.path, copy := tmp_path / "copy")
    play(host, 3)
    host.repository.database.close()
    forked(die_while_writing, host.path).join()
    assert host.path.with_name(f"{host.path.name}-journal").exists()
    if fate != "left":
        host.path.unlink() if fate == "deleted" else host.path.write_text("rubbish")
    cli("restore", host.path, copy)
    assert cli("export", host.path).stdout == cli("export", copy).stdout


def test_a_damaged_backup_is_not_restored(start, tmp_path):
    host = start()
    cli("backup", host.path, copy := tmp_path / "copy")
    with closing(sqlite3.connect(copy)) as file, file:
        file.execute("UPDATE tiltyard_entries SET public = '' WHERE number = 2")
    before = host.path.read_bytes()
    assert "entry 2 of" in cli("restore", host.path, copy, code=1).stderr
    assert host.path.read_bytes() == before
