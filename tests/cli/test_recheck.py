"""`verify recheck`, on what `--out` saved."""

import json

from tests.logic_helpers import is_satisfiable
from verifier.solvers.scripts import Checker


def test_a_saved_proof_is_confirmed_until_it_is_touched(verify, tmp_path):
    assert verify("induct", "ewd840", "--n", 6, "--out", "d").code == 0
    run = verify("recheck", "d", "--json")
    report = json.loads(run.out)
    assert (run.code, report["solver"]) == (0, "cvc5")
    assert {each["status"] for each in report["obligations"]} == {"proved"}
    assert all(each["confirmed"] for each in report["verdicts"])
    (tmp_path / "d" / report["obligations"][3]["file"]).unlink()
    run = verify("recheck", "d", "--solver", "z3")
    assert run.code == 1
    assert "NOT CONFIRMED" in run.out and "the file is missing" in run.out


def test_bad_input(verify):
    for words in (["nowhere"], [".", "--timeout", 0], [".", "--jobs", 0], [".", "--model", "absent.tla"]):
        assert verify("recheck", *words).code == 2


def test_certificates_have_the_same_bytes_on_every_run(verify, tmp_path):
    for seed in "12":
        verify("refine", "ewd840", "--using", "TypeOK /\\ Inv", "--out", seed, env={"PYTHONHASHSEED": seed})
    one, other = ({path.name: path.read_bytes() for path in tmp_path.glob(f"{s}/certificates/*")} for s in "12")
    assert one == other != {}


def test_a_proof_is_tied_to_its_model_under_another_hash_seed(verify):
    verify(
        "check", "carousel", "--n", 1, "-p", "assertions", "--engine", "bdd", "--out", "d", env={"PYTHONHASHSEED": "1"}
    )
    run = verify("recheck", "d", "--model", "carousel", "--jobs", 2, env={"PYTHONHASHSEED": "2"})
    assert (run.code, "  tied to the model" in run.out) == (0, True)
    assert verify("recheck", "d", "--model", "ewd840").code == 1


def test_each_obligation_can_be_had_alone(verify, tmp_path):
    verify("induct", "ewd840", "--n", 3, "--out", "d")
    obligations = json.loads(verify("recheck", "d", "--split", "each", "--json").out)["obligations"]
    [whole], alone = tmp_path.glob("d/certificates/*.smt2"), list(tmp_path.glob("each/*"))
    assert len(alone) == len(obligations) > 1
    assert not any(is_satisfiable(path.read_text(), Checker.Z3) for path in [whole, *alone])
    assert verify("recheck", "d", "--split", "d").code == 2
