import compileall
import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tiltyard.host import open_save

gc.set_threshold(100_000, 50, 50)  # as the command does; by default a sixth of a run is collecting

settings.register_profile(
    "steady", deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")


def pytest_configure(config):
    """Many tests start a process, and each would compile the source if Python keeps no bytecode."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=2)


def pytest_collection_finish():
    gc.freeze()  # what is imported stays to the end, so no collection need look at it


@pytest.fixture(scope="session")
def blank_save(tmp_path_factory):
    """To copy, which is quicker than running the migrations again."""
    path = tmp_path_factory.mktemp("blank") / "save"
    open_save(path, create=True).close()
    return path
