"""A throwaway PostgreSQL server on loopback.

Import `postgres_server` and `postgres_url` into a test module or a conftest.py. Outside pytest,
use `with server() as url:` and `new_database(url)`.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from helpers import need

PASSWORD = "hunter-of-wyverns"


def programs():
    """The folder that holds initdb and pg_ctl, or None."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debians[-1] if debians else shutil.which("initdb")
    return found and Path(found).resolve().parent


@contextmanager
def server():
    """Starts a server, gives its URL, and stops it."""
    with tempfile.TemporaryDirectory(prefix="tiltyard-pg-") as folder:
        # PostgreSQL refuses to run as root.
        user = "nobody" if getattr(os, "geteuid", lambda: None)() == 0 else None
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program, *arguments):
            command = [programs() / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        login = ("-U", "gm", "-A", "scram-sha-256", "--pwfile", "password")
        run("initdb", *login, "-E", "UTF8", "--no-locale", "--no-sync")
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {port}\n")
            settings.write("unix_socket_directories = ''\n")
        run("pg_ctl", "-w", "-l", "log", "start")
        try:
            yield f"postgresql://gm:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


def new_database(url):
    """The URL of a new, empty database on that server."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url.rpartition('/')[0]}/{name}"


@pytest.fixture(scope="session")
def postgres_server():
    need(programs(), "PostgreSQL")
    with server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    return new_database(postgres_server)
