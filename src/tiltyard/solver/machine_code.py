"""Compiling with Numba: where the results are kept, and a notice, as a wait looks like a hang."""

import getpass
import logging
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_CONFIG: Any = numba.config


def jit(function: Callable[..., Any], digest: str, options: dict[str, Any]) -> Any:
    """`numba.njit`, cached under that digest if anywhere can be written. One thread at a time."""
    usual, folder = _CONFIG.CACHE_DIR, _cache_for(digest)
    _CONFIG.CACHE_DIR = folder  # Numba reads it as a function is decorated
    try:
        return numba.njit(cache=bool(folder), **options)(function)
    finally:
        _CONFIG.CACHE_DIR = usual


@cache
def _cache_for(digest: str) -> str:
    for base in _cache_places():
        with suppress(OSError):
            (folder := base / f"compiled-{digest}").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return str(folder)
    return ""


def _cache_places() -> Iterator[Path]:
    if _CONFIG.CACHE_DIR:
        yield Path(_CONFIG.CACHE_DIR)
    yield Path(__file__).parent / "__pycache__"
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
