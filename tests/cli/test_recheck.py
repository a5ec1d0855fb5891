"""`verify recheck`, on what `--out` saved."""

import json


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
    assert [verify("recheck", *words).code for words in (["nowhere"], [".", "--timeout", 0])] == [2, 2]


def test_certificates_have_the_same_bytes_on_every_run(verify, tmp_path):
    for seed in "12":
        verify("refine", "ewd840", "--using", "TypeOK /\\ Inv", "--out", seed, env={"PYTHONHASHSEED": seed})
    one, other = ({path.name: path.read_bytes() for path in tmp_path.glob(f"{s}/certificates/*")} for s in "12")
    assert one == other != {}
