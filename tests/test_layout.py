"""What docs/internals/architecture.md claims of the code's shape. `lint-imports` checks the order of the packages."""

import json
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
NEW_ENGINE = """
from verifier.core.results import Result, Verdict

def run(job):
    job.budget.statistics.count("shrugs")
    job.report_count(7)
    for name in job.names:
        job.report(Result(name, Verdict.UNKNOWN, "novice", reason="it has only just begun"))
"""


def test_no_import_closes_a_cycle_even_inside_a_function():
    graph = grimp.build_graph("verifier", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "verifier.parametric.strategy" in imports["verifier.api.dispatch"]  # which a function imports
    TopologicalSorter(imports).prepare()


def test_an_engine_takes_one_folder_and_one_entry(tmp_path, write_pml):
    package = shutil.copytree(ROOT / "verifier", tmp_path / "verifier")
    (package / "engines" / "novice").mkdir()
    (package / "engines" / "novice" / "engine.py").write_text(NEW_ENGINE)
    lineup = package / "portfolio" / "lineup.py"
    lineup.write_text(lineup.read_text().replace("ENTRIES = (", 'ENTRIES = (\n    Entry("novice", counts=True),'))

    def verify(*words):
        command = [sys.executable, "-m", "verifier", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    model = write_pml("init { assert(true) }")
    report = json.loads(verify("check", model, "--engine", "novice", "--json", "--stats"))
    assert {(each["engine"], each["reason"]) for each in report["results"]} == {("novice", "it has only just begun")}
    assert report["statistics"]["engines"]["novice"]["counts"] == {"shrugs": 1}
    assert json.loads(verify("states", model, "--engine", "novice", "--json"))["states"] == 7
    assert all("novice" in verify(command, "--help") for command in ("check", "refine", "states"))
