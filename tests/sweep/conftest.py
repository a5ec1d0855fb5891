import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.clock import AMPLE

RISING = """
EXTENDS Naturals
CONSTANT N
ASSUME N # 1
VARIABLE x
Init == x = 0
Next == x' = IF x < N \\/ N > 100 THEN x + 1 ELSE x
Below == x < 3
Natural == x >= 0
"""


@pytest.fixture
def rising(write_tla):
    """At N = 1 it is bad input, from 3 on `Below` fails, and past 100 explicit search never decides `Natural`."""
    return write_tla(RISING, "INIT Init NEXT Next INVARIANT Below Natural CONSTANT N = 2")


class Check(subprocess.Popen):
    def finish(self):
        self.out, self.err = self.communicate(timeout=AMPLE)
        assert "Traceback" not in self.err
        return self

    @property
    def jobs(self):
        return json.loads(self.out)["jobs"]

    @property
    def verdicts(self):
        return [[result["verdict"] for result in job.get("report", {}).get("results", [])] for job in self.jobs]


@pytest.fixture
def check(tmp_path):
    """Starts `verify check` with explicit search, which is the quickest to start."""
    started = []

    def start(*words, stdout=subprocess.PIPE):
        command = [sys.executable, "-m", "verifier", "check", "--engine", "explicit", *map(str, words)]
        started.append(Check(command, cwd=tmp_path, stdout=stdout, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


class Watch:
    @staticmethod
    def until(condition):
        deadline = time.monotonic() + AMPLE
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return found

    def family(self, process, size):
        """Its descendants, once there are that many."""
        return self.until(lambda: len(all_ := psutil.Process(process.pid).children(recursive=True)) >= size and all_)

    def gone(self, processes):
        def is_alive(process):
            with suppress(psutil.NoSuchProcess):
                return process.status() != psutil.STATUS_ZOMBIE

        self.until(lambda: not any(map(is_alive, processes)))


@pytest.fixture
def watch():
    return Watch()
