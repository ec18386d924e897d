import shutil
from pathlib import Path

import pytest
from host.hosted import sheets
from postgres import postgres_server, postgres_url  # noqa: F401

from tiltyard.host import new_save


@pytest.fixture(params=["sqlite", "postgres"])
def target(request, tmp_path):
    """Where a save could go, on each kind of database."""
    if request.param == "sqlite":
        return tmp_path / "save.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def start(tmp_path, blank_save):
    """Starts tournaments in which neighbours meet. Each knows its save as `path`."""
    saves = []

    def start(field=None, target=None, **options):
        if not target:
            target = Path(shutil.copy(blank_save, tmp_path / f"save{len(saves)}.db"))
            options["add"] = True
        options = {"seed": 987654321, "as_listed": True} | options
        saves.append(new_save(target, field or sheets(), **options))
        host = saves[-1].tournament()
        host.path = target
        return host

    yield start
    for save in saves:
        save.close()
