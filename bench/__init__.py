"""Benchmarks: `python -m bench` runs them all, and `python -m bench.peers` one part."""

import compileall
from pathlib import Path

# Installing does this for a peer. Where Python is told to keep no bytecode, a checkout has none.
compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=2)
