"""Timing a whole command, start-up included."""

import subprocess
import sys
import time

import psutil


def run(*arguments, folder=None):
    """Its seconds, the most memory that it and its workers held together, and its output."""
    command = [sys.executable, "-m", "tiltyard", *map(str, arguments)]
    began, memory = time.perf_counter(), 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with psutil.Popen(command, cwd=folder, **pipes) as process:
        while True:
            try:
                output, errors = process.communicate(timeout=0.2)
                break
            except subprocess.TimeoutExpired:
                memory = max(memory, sum(map(_held, [process, *process.children()])))
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{errors}")
    return time.perf_counter() - began, memory, output


def _held(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
