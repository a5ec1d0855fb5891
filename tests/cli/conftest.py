import json
import os
import subprocess
from dataclasses import dataclass

import pytest

from tests.clock import AMPLE, command


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def results(self):
        return self.json["results"]

    @property
    def verdicts(self):
        return {result["name"]: result["verdict"] for result in self.results}


@pytest.fixture
def verify(tmp_path):
    """Run the real command in an empty folder. No run may end in a traceback."""

    def run(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=(), setup=""):
        done = subprocess.run(
            command(*words, setup=setup),
            cwd=tmp_path,
            env=os.environ | {"VERIFY_DEBUG": ""} | dict(env),
            stdout=stdout,
            stderr=stderr,
            text=True,
            timeout=AMPLE,
        )
        assert "Traceback" not in (done.stderr or "")
        return Run(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def reference(corpus):
    return corpus / "reference" / "ewd840"


@pytest.fixture(params=["bundled", "original"])
def ring(request):
    return "ewd840" if request.param == "bundled" else request.getfixturevalue("reference") / "EWD840.tla"
