"""Imports are most of a small check's time, so it imports nothing slow that it can do without."""

import json
import subprocess
import sys
from importlib import import_module

import pytest

from verifier.core import records

SLOW = {"oxidd", "importlib.metadata", "hashlib", "z3", "rich", "llvmlite", "numpy", "pysmt", "multiprocessing"}
UNUSED = {"api.rechecking", "api.sweeps", "api.replaying", "export", "proof.argument", "parametric.model", "logic"}


@pytest.mark.parametrize(("model", "size"), [("ewd840", "3"), ("carousel", "1")])
def test_a_proof_by_bdds_imports_only_what_it_needs(model, size):
    words = ["check", model, "--n", size, "--engine", "bdd", "--json"]
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "verifier", *words], capture_output=True, text=True)
    assert "holds" in {each["verdict"] for each in json.loads(run.stdout)["results"]}
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}  # by the workers too
    assert "verifier.solvers.bdd" in imported
    assert not imported & {*SLOW, *(f"verifier.{name}" for name in UNUSED)}
    ours = [import_module(name) for name in imported if name.startswith("verifier.")]
    eager = {each.__name__ for each in ours if vars(each).get("dataclass", records.dataclass) is not records.dataclass}
    assert eager == {"verifier.cli.options"}  # typer reads the annotations of its signature


def test_oxidd_can_still_be_imported_as_a_package():
    program = "from verifier.solvers.bdd import Bdd; import oxidd; assert oxidd.bcdd.BCDDFunction is Bdd"
    subprocess.run([sys.executable, "-c", program], check=True)
