"""A file's language by its name, its content or `--language`, and a macro with no value."""

import shutil

import pytest

from tests.sweep.test_shipping import packed, results
from verifier import api
from verifier.core.errors import InputError

PROMELA = "#ifdef FAULTY\n#define TOP FAULTY\n#else\n#define TOP 2\n#endif\ninit { assert(TOP != 1) }"
TLA = "---- MODULE model ----\nVARIABLE x\nInit == x = 0\nNext == x' = x\n====\n"
BOTH = f"/* {TLA} */\n{PROMELA}"


@pytest.mark.parametrize("name", ["model.promela", "model.p", "model.pm", "model", "model.txt"])
def test_promela_under_any_name(write_pml, name):
    assert api.load(write_pml(PROMELA, name)).property_names == ["assertions", "deadlock"]


def test_content_that_tells_nothing_or_both_needs_the_option(verify, write_pml):
    with pytest.raises(InputError, match=r"is not a model.*--language"):
        api.load(write_pml("byte x", "model.p"))
    run = verify("bmc", write_pml(BOTH, "both"))
    assert (run.code, "could be TLA+ or Promela" in run.err) == (2, True)
    assert verify("bmc", "both", "--language", "promela", "--depth", 3).code == 0


def test_a_known_suffix_wins_over_the_content_and_the_option_over_both(write_pml):
    assert "assertions" in api.load(write_pml(BOTH, "both.pml")).property_names
    assert "assertions" in api.load(write_pml(PROMELA, "model.tla"), language="Promela").property_names
    with pytest.raises(InputError, match="did you mean `promela`"):
        api.load(write_pml(PROMELA), language="promella")


@pytest.mark.parametrize("words", [("-D", "FAULTY"), ("-DFAULTY",), ("-DFAULTY", "-DFAULTY=1")])
def test_a_macro_without_a_value_is_one(verify, write_pml, words):
    run = verify("bmc", write_pml(PROMELA), *words, "--depth", 3, "--json")
    assert run.verdicts["assertions"] == "violated"


def test_a_constant_of_tla_needs_its_value(write_pml):
    with pytest.raises(InputError, match="-D takes NAME=VALUE"):
        api.load(write_pml(TLA, "model.tla"), defines={"N": None})


def test_a_sweep_keeps_the_language_and_the_macro(verify, write_pml):
    write_pml(BOTH.replace("TOP != 1", "TOP != N"), "both")
    words = ["check", "both", "--language", "promela", "--engine", "explicit", "--range", "N=1..2", "--json"]
    [failure] = verify(*words, "-DFAULTY").json["smallest_failures"]
    assert failure["size"] == 1
    [failure] = verify(*words).json["smallest_failures"]
    assert failure["size"] == 2


def test_a_shipped_job_keeps_them_too(write_pml):
    model = write_pml(BOTH, "gone/both")
    job = packed(model, language="promela", defines={"FAULTY": None})
    shutil.rmtree(model.parent)
    assert results(job)["assertions"].verdict == "violated"
