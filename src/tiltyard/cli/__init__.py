"""The command line. Each module in `commands` adds its own, and loads heavy things only in them."""

import importlib
import pkgutil

from tiltyard.cli import commands
from tiltyard.cli.group import main

for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")

__all__ = ["main"]
