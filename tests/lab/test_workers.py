import operator
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from helpers import DATA, cli, cli_json
from knights import random_field

import tiltyard
from tiltyard import best_build
from tiltyard.lab.forecast import forecast
from tiltyard.lab.workers import Workers

POST = DATA / "kingdom_post.txt"


def eager(count, **options):
    workers = Workers(count, **options)
    workers.patience = 0
    return workers


def answers(workers):
    field = random_field(2, 1)
    return forecast(
        tiltyard.example_sheets("pendragon")[:5], 140, seed=3, workers=workers
    ), best_build(field, 1, goal="joust", workers=workers)


def test_any_number_of_workers_gives_the_same_answer():
    with eager(2) as workers:
        shared = answers(workers)
        assert any(pid != os.getpid() for pid in workers.map("", operator.call, [os.getpid] * 9))
    assert shared == answers(Workers(1))


def test_the_work_of_a_killed_process_is_done_again():
    def kill_once(stage, done, tasks):
        if done == 3:
            for process in workers._pool._processes.values():
                process.kill()

    with eager(2, progress=kill_once) as workers:
        assert workers.map("", operator.neg, range(50)) == [-n for n in range(50)]


def test_progress_counts_every_task():
    seen = []
    Workers(1, progress=lambda *now: seen.append(now)).map("Stage", abs, [1, 2])
    assert seen == [("Stage", 0, 2), ("Stage", 1, 2), ("Stage", 2, 2)]


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster


@pytest.mark.long
def test_a_cluster_gives_the_same_answers(cluster):
    for command in (
        ["forecast", POST, "--lenient", "--times", 100, "--seed", 1],
        ["best-build", POST, "--lenient", "--for", "joust"],
        ["best-build", POST, "--lenient", "--times", 200],
        ["study", "--rules", "spearfall", "--set", "points_to_win=1"],
    ):
        shared = cli_json(*command, "--scheduler", cluster.scheduler_address)
        assert shared == cli_json(*command, "--workers", 1)
    assert cluster.scheduler.n_tasks > 50


@pytest.mark.long
def test_a_cluster_survives_a_worker_killed_midway(cluster):
    field, killed = random_field(8, 1), []

    def kill_once(stage, done, tasks):
        if done == 3:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)

    with Workers(scheduler=cluster.scheduler_address, progress=kill_once) as workers:
        shared = forecast(field, 300, seed=1, workers=workers)
    assert killed and cluster.workers[0].pid != killed[0]
    assert shared == forecast(field, 300, seed=1)


@pytest.mark.long
def test_a_cluster_with_no_workers_is_refused(cluster):
    cluster.scale(0)
    while cluster.scheduler.workers:
        time.sleep(0.05)
    refused = pytest.raises(tiltyard.Refused, match="no workers")
    with Workers(scheduler=cluster.scheduler_address) as workers, refused:
        workers.map("", abs, [1])


@pytest.mark.long
def test_a_scheduler_that_is_not_there():
    with socket.socket() as held:  # bound and not listening, so nothing else can answer
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        result = cli("best-build", POST, "Knight 1", "--scheduler", address, code=1)
    assert "found no Dask scheduler" in result.stderr


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent to a POSIX process group")
@pytest.mark.parametrize("wait", [0, 3])
def test_ctrl_c_stops_every_process_without_a_traceback(wait):
    import psutil

    options = ["forecast", POST, "--lenient", "--times", "1000000", "--workers", "2"]
    command = [sys.executable, "-m", "tiltyard", *options]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        try:
            while len(children := psutil.Process(run.pid).children()) < 2:  # one tracks semaphores
                time.sleep(0.05)
            time.sleep(wait + 0.1)
            os.killpg(run.pid, signal.SIGINT)
            said = run.communicate(timeout=30)[1]
        finally:
            run.kill()
    assert (run.returncode, "Traceback" in said, said.split()[-1]) == (1, False, "Aborted!")
    assert all(one.status() == "zombie" for one in psutil.wait_procs(children, timeout=2)[1])
