"""Benchmarks: `python -m bench` runs them all, and `python -m bench.peers` one part."""
