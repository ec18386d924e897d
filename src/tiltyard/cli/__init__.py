"""The command line. Each module in `commands` adds its own, and loads heavy things only in them."""

import atexit
import gc
import importlib
import pkgutil

from tiltyard.cli import commands
from tiltyard.cli.group import main

for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")

__all__ = ["main", "run"]


def run() -> None:
    """Imports make many objects and no garbage, so collecting less starts the program sooner."""
    gc.set_threshold(100_000, 50, 50)
    atexit.register(gc.freeze)
    main()
