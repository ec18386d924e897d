"""Says so when Numba has to compile, since a silent wait looks like a hang."""

import logging
from typing import Any

from numba.core import event


class _Notice(event.Listener):
    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].__module__.startswith("tiltyard."):
            self.told = True
            logging.getLogger(__name__).info("Compiling the solver; only a first run does this.")

    def on_end(self, compiled: Any) -> None:
        pass


def announce_compiling() -> None:
    event.register("numba:compile", _Notice())
