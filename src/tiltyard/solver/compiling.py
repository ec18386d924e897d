"""Compiling with Numba: where the results are kept, and a notice, as a wait looks like a hang."""

import getpass
import hashlib
import inspect
import logging
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

SOLVER = Path(__file__).parent
_CONFIG: Any = numba.config


def compiled(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached if anywhere can be written. It may call its own folder or this one."""

    def compile(function: F) -> F:
        usual, folder = _CONFIG.CACHE_DIR, _cache_for(Path(inspect.getfile(function)).parent)
        _CONFIG.CACHE_DIR = folder  # Numba reads it as a function is decorated
        try:
            return numba.njit(cache=bool(folder), **options)(function)  # type: ignore[no-any-return]
        finally:
            _CONFIG.CACHE_DIR = usual

    return compile


@cache
def _cache_for(package: Path) -> str:
    """Numba notices changes only in a function's own file, so the folder is named for them all."""
    sources = sorted({*SOLVER.glob("*.py"), *package.glob("*.py")})
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    for base in _cache_places():
        with suppress(OSError):
            (folder := base / f"compiled-{digest}").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return str(folder)
    return ""


def _cache_places() -> Iterator[Path]:
    if _CONFIG.CACHE_DIR:
        yield Path(_CONFIG.CACHE_DIR)
    yield SOLVER / "__pycache__"
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tiltyard")
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
        (own := Path(tempfile.gettempdir(), f"tiltyard-{user}")).mkdir(0o700, exist_ok=True)
        # A cache is code, so one that another user could have written is not used.
        if own.lstat().st_uid == user and not own.lstat().st_mode & 0o077:
            yield own


class _Notice(event.Listener):
    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].__module__.startswith("tiltyard."):
            self.told = True
            logging.getLogger(__name__).info("Compiling the solver; only a first run does this.")

    def on_end(self, compiled: Any) -> None:
        pass


event.register("numba:compile", _Notice())
