import json
from itertools import islice
from random import Random

from campaign.mutants import mutants_suite, mutated
from campaign.suites import suite_named
from campaign.trials import samples, trials

CLOCK = r"""
    EXTENDS Naturals
    CONSTANT N
    VARIABLE h
    Init == h = 0
    Next == h' = (h + 1) % N
    Small == h < N /\ h >= 0
"""


def test_one_token_changes_and_no_comment_or_string():
    text = 'x = 1; /* 2 + 3 */ printf("4 == 5"); // 6\n'
    assert {mutated(text, "promela", Random(seed)) for seed in range(20)} == {text.replace("1", n) for n in "02"}


def test_mutants_of_a_shrunk_model_go_through_the_engines(write_tla, tmp_path_factory):
    path = write_tla(CLOCK, "CONSTANT N = 5000 \\* hours\nINIT Init NEXT Next\nINVARIANT\n  Small")
    corpus = tmp_path_factory.mktemp("corpus")
    (corpus / "clocks").mkdir()
    case = {"model": str(path), "config": str(path.with_suffix(".cfg")), "states": 5000}
    (corpus / "clocks" / "cases.json").write_text(json.dumps([case]))
    suite = mutants_suite(suite_named("tla"), corpus, "tla")
    ended = list(trials(suite, islice(samples(suite.generate, 0), 12)))
    assert dict(ended[0].sample.files)["Model.cfg"] == "CONSTANT N = 2\nINIT Init\nNEXT Next\nINVARIANT Small\n"
    assert [each.problems for each in ended if each.problems] == []
    assert all(any(each.tally[f"reference {verdict}"] for each in ended) for verdict in ("holds", "violated"))
