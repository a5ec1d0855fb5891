import json
import subprocess
import sys

from tests.clock import AMPLE


def test_an_export_goes_to_standard_output_and_its_caveats_do_not(verify):
    run = verify("export", "ewd840", "--n", 2, "--format", "vmt")
    assert run.code == 0
    assert run.out.startswith("; EWD840") and ":trans true" in run.out
    assert "note: left out: Liveness" in run.err


def test_a_file_is_never_overwritten(verify, tmp_path):
    words = ["export", "ewd840", "--n", 2, "--format", "aiger", "--output"]
    assert verify(*words, "ring.aig").code == 0
    written = (tmp_path / "ring.aig").read_bytes()
    assert written.startswith(b"aig ")
    again = verify(*words, "ring.aig", "-p", "Inv")
    assert again.code == 2 and "exists already" in again.err
    assert (tmp_path / "ring.aig").read_bytes() == written
    assert verify(*words, "no/such.aig").code == 2


def test_a_timeout_exports_nothing(verify, tmp_path):
    words = ["export", "ewd840", "--format", "smt2", "--timeout", AMPLE, "--output", "ring.smt2"]
    run = verify(*words, setup="hang_in('verifier.tla.model.TlaModel.compile')")
    assert run.code == 3 and "nothing was exported" in run.err
    assert not (tmp_path / "ring.smt2").exists()


def test_the_report_names_the_solver(verify):
    run = verify("induct", "ewd840", "--n", 2, "--solver", "cvc5", "--json")
    assert run.code == 0 and "the solver is cvc5, through pySMT" in json.loads(run.out)["notes"]


def test_other_commands_import_none_of_this():
    code = "import sys, verifier.cli.commands; verifier.cli.commands.application(); "
    code += "print(sorted({'pysmt', 'verifier.export.encoding'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
