"""The command line. Each module in `commands` adds its own, and loads heavy things only in them."""

import atexit
import gc
import os

from tiltyard.cli.group import main

__all__ = ["main", "run"]


def run() -> None:
    """For a quick start: no unused threads or plug-ins, and fewer garbage collections."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(100_000, 50, 50)
    atexit.register(gc.freeze)
    main()
