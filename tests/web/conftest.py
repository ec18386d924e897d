import shutil

import pytest
from postgres import postgres_server, postgres_url  # noqa: F401
from web.browsing import Stage
from web.hall import Hall

from tiltyard.host import open_save


@pytest.fixture
def save_file(blank_save, tmp_path):
    return shutil.copy(blank_save, tmp_path / "save")


@pytest.fixture
def hall(save_file):
    with open_save(save_file) as save:
        yield Hall(save)


@pytest.fixture
def stage(server, phone):
    """For a module that has the fixtures of test_browser."""
    with open_save(server[0]) as save:
        yield Stage(save, server, phone)


@pytest.fixture(params=["sqlite", "postgres"])
def two_halls(request):
    """Two servers that share one database and nothing else."""
    target = request.getfixturevalue("save_file" if request.param == "sqlite" else "postgres_url")
    with open_save(target, create=True) as first, open_save(target) as second:
        yield Hall(first), Hall(second)
