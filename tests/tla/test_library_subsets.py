"""The subsets of one size are listed directly, with the value and the failures of the filter that defines them."""

from math import comb
from random import Random

import pytest

from campaign.native.operators import truths
from verifier import api
from verifier.core.errors import EvaluationError
from verifier.tla.display import format_value
from verifier.tla.interpreter import sized_subsets


@pytest.fixture
def value(write_tla):
    def of(text):
        model = api.load(write_tla("EXTENDS Integers, FiniteSetsExt"))
        try:
            return format_value(model.machine().evaluate(model.specification.expression(text)))
        except EvaluationError:
            return "undefined"

    return of


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Cardinality(kSubset(2, 1..300))", "44850"),
        ("Cardinality(kSubset(99, 1..100))", "100"),
        (r"<<1..50 \in kSubset(50, 1..100), {1} \in kSubset(50, 1..100)>>", "<<TRUE, FALSE>>"),
        (r"CHOOSE s \in kSubset(3, 1..100) : 1 \notin s", "{2, 3, 4}"),
        (r"{s \in SUBSET (1..100) : Cardinality(s) = 2 /\ SumSet(s) = 5}", "{{1, 4}, {2, 3}}"),
        ("<<kSubset(-1, 1..100), kSubset(101, 1..100), kSubset(0, 1..100)>>", "<<{}, {}, {{}}>>"),
    ],
)
def test_subsets_of_a_large_set(value, text, wanted):
    assert value(text) == wanted


def filters(count):
    random = Random(0)
    sizes = ("-1", "0", "1", "2", "4", '"a"', "(1 \\div 0)", "Cardinality(s)", "Cardinality(s \\ {1})")
    tests = ("%s", r"%s /\ 1 \in s", r"%s /\ Max(s) = 2", r"Max(s) = 2 /\ %s", r"%s \/ s = {}")
    for _ in range(count):
        test = random.choice(tests) % f"Cardinality(s) = {random.choice(sizes)}"
        yield random.choice(("%s", r"{1, 2} \in %s", r"{9} \in %s")) % rf"{{s \in SUBSET (1..3) : {test}}}"


def test_narrowing_changes_no_value_and_no_failure(value, monkeypatch):
    narrowed = list(map(value, filters(80)))
    with monkeypatch.context() as planted:
        planted.setattr(sized_subsets.OfSize, "generate", lambda *_: iter(()))
        assert list(map(value, filters(80))) != narrowed
    monkeypatch.setattr(sized_subsets, "size_asked", lambda *_: None)
    assert list(map(value, filters(80))) == narrowed
    assert {"undefined", "TRUE", "FALSE", "{}"} < set(narrowed)


def test_machine_code_lists_them_too(write_tla):
    model = api.load(write_tla("EXTENDS Integers, FiniteSetsExt\nVARIABLE k\nInit == k = 0\nNext == UNCHANGED k"))
    sizes = (-1, 0, 1, 2, 38, 40, 41)
    arms = " [] ".join(f"k = {k} -> {comb(40, k) if k >= 0 else 0}" for k in sizes)
    predicates = [
        f"Cardinality(kSubset(k, 1..40)) = CASE {arms}",
        r"k \in 1..39 => (CHOOSE s \in kSubset(k, 1..40) : 1 \notin s) = 2..k + 1",
        r"(1..k + 20 \in kSubset(k + 20, 1..99)) /\ 1..k + 21 \notin kSubset(k + 20, 1..99)",
        r"kSubset(k, 1..4) = {s \in SUBSET (1..4) : k = Cardinality(s)}",
    ]
    assert [case for case, truth in truths(model, predicates, [(k,) for k in sizes]).items() if not truth] == []
