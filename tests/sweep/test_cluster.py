"""Against a real scheduler and two workers, on loopback."""

import json
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from verifier import api
from verifier.core.errors import InputError

pytest.importorskip("distributed")

# Even without a dashboard each serves HTTP, by default on every interface.
SCHEDULER = 'Scheduler(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0")'
WORKER = 'Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False, dashboard_address="127.0.0.1:0")'
PROGRAM = """
import asyncio, sys
from distributed import Scheduler, Worker
async def main():
    async with {} as node:
        print(node.address, flush=True)
        await node.finished()
asyncio.run(main())
"""


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    """The scheduler's address, and the processes of the scheduler and the workers."""
    nodes = []

    def start(node, *arguments):
        folder = tmp_path_factory.mktemp("node")
        monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(folder))
        command = [sys.executable, "-c", PROGRAM.format(node), *arguments]
        nodes.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))
        return nodes[-1]

    try:
        address = start(SCHEDULER).stdout.readline().strip()
        workers = [start(WORKER, address) for _ in range(2)]
        assert all(worker.stdout.readline().startswith("tcp://127.0.0.1:") for worker in workers)
        yield address, nodes
    finally:
        for node in nodes:
            node.kill()
            node.communicate()


def test_a_killed_worker_then_ctrl_c_then_a_killed_scheduler(cluster, check, rising, watch):
    address, (scheduler, doomed, survivor) = cluster
    run = check("Model.tla", "--n", "1..4", "--cluster", address, "--json")
    family = watch.family(doomed, 1)
    doomed.kill()
    connections = psutil.Process(run.pid).net_connections()
    assert connections
    assert psutil.CONN_LISTEN not in {each.status for each in connections}
    watch.gone(family)
    assert run.finish().verdicts == [[], ["holds"] * 3, *[["violated", "holds", "holds"]] * 2]
    assert run.returncode == 1

    run = check("Model.tla", "--n", "100..101", "--cluster", address, "--json")
    assert "n = 100" in run.stderr.readline()
    family = watch.family(survivor, 3)
    run.send_signal(signal.SIGINT)
    assert run.finish().returncode == 130
    assert json.loads(run.out)["smallest_failures"][0]["size"] == 100
    watch.gone(family)

    run = check("Model.tla", "--n", "101..101", "--cluster", address, "--json")
    family = watch.family(survivor, 3)
    scheduler.kill()
    assert run.finish().returncode == 3
    assert "scheduler" in run.jobs[0]["stopped"]
    watch.gone(family)


def test_a_scheduler_that_cannot_be_reached(check, rising):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        # The timeout only shortens the wait: it tries to connect even if no time is left.
        run = check("Model.tla", "--cluster", address, "--timeout", 1).finish()
    assert (run.returncode, run.out) == (2, "")
    assert f"cannot reach a Dask scheduler at {address}" in run.err


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"smt-verifier\[cluster\]"):
        api.sweep("ewd840", cluster="unused")
