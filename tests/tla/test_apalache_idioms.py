"""Types written with `\\E` over a large `SUBSET`, and variants that are read without a look at their tag."""

from random import Random

import pytest

from tests.tla.test_compiler import assignments
from verifier import api
from verifier.core.model import Purpose
from verifier.core.system import Run
from verifier.core.walk import Evaluation
from verifier.tla import greatest_witness

GROWING = ["A", "B", "{1}", "{n \\in @ : n # 1}", "{(n + 1) % 3 : n \\in @}", "{n \\div 2 : n \\in @}", "(@ \\cup @)"]
GROWING += ["(@ \\ {0})", "(@ \\cap {0, 2})"]
OTHERS = ["({0, 1, 2} \\ @)", "(@ \\cap @)", "{Cardinality(@)}", "{n \\in @ : n + 1 \\in @}"]


def random_set(random, depth=3):
    first, *rest = random.choice(GROWING * 2 + OTHERS if depth else GROWING[:3]).split("@")
    return first + "".join(random_set(random, depth - 1) + each for each in rest)


def random_type(seed):
    random = Random(seed)
    one, other = random_set(random), random_set(random)
    body = random.choice(
        [
            f"f[1] = {one}",
            f"{one} = f[1] /\\ f[2] = {other}",
            f"f = [k \\in 1..2 |-> {{n \\in {one} : n # k}} \\cup {other}]",
        ]
    )
    return f"\\E A \\in SUBSET (0..2), B \\in SUBSET {{1, 2}} : {body}"


def truths(write_tla, formula):
    """In each state, by the interpreter and by the compiler."""
    text = "EXTENDS Integers, FiniteSets\nVARIABLE f\nInit == f \\in [1..2 -> SUBSET (0..2)]\nNext == f' = f\n"
    model = api.load(write_tla(f"{text}P == {formula}"))
    compiled = model.compile(Purpose(["P"]))
    [goal] = compiled.claim("P").goals
    [interpreted] = model.machine().claim("P").goals
    states = [each for each in assignments(compiled.system.variables) if Evaluation(each)(compiled.system.initial)]
    return [
        (bool(interpreted.test(compiled.follow(Run([each], [])).states[0], None)), bool(Evaluation(each)(goal.test)))
        for each in states
    ]


def disagrees(write_tla, monkeypatch, seed):
    found = []
    for most in 0, 100:
        monkeypatch.setattr(greatest_witness, "MOST_LISTED", most)
        found.append(truths(write_tla, random_type(seed)))
    return found[0] != found[1]


@pytest.mark.parametrize("seed", range(40))
def test_the_greatest_witness_agrees_with_trying_every_subset(write_tla, monkeypatch, seed):
    assert not disagrees(write_tla, monkeypatch, seed)


def test_the_generator_catches_a_set_that_does_not_distribute(write_tla, monkeypatch):
    monkeypatch.setattr(greatest_witness._Restatement, "_distributes", lambda *_: True)
    assert any(disagrees(write_tla, monkeypatch, seed) for seed in range(40))


MAIL = r"""
    EXTENDS Integers
    VARIABLE box
    Init == box = [r \in 1..3 |-> {}]
    Send(r, slot) == box' = [box EXCEPT ![r] = @ \cup {[from |-> 20, round |-> slot]}]
    Next == \E r \in 1..3 : Send(r, SLOT)
    Typed == \E A \in SUBSET [from : 1..20, round : 1..3] : box = [r \in 1..3 |-> {m \in A : m.round = r}]
"""


@pytest.mark.parametrize(("slot", "verdict"), [("r", "holds"), ("1", "violated")])
@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "induction"])
def test_a_type_with_more_subsets_than_can_be_tried(write_tla, engine, slot, verdict):
    model = api.load(write_tla(MAIL.replace("SLOT", slot)))
    assert api.check(model, ["Typed"], engine=engine).results[0].verdict.value == verdict


@pytest.mark.parametrize("closed", ["None", "[box EXCEPT ![2] = None]", "CHOOSE v : v \\notin {1}"])
@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "induction"])
def test_a_model_value_is_not_of_such_a_type_and_is_no_error(write_tla, engine, closed):
    text = rf"""{MAIL.replace("SLOT", "r")}
    CONSTANT None
    VARIABLE open
    Start == Init /\ open = TRUE
    Close == open /\ open' = FALSE /\ box' = {closed}
    P == open <=> Typed
    """
    model = api.load(write_tla(text, "CONSTANT None = None INIT Start NEXT Close"))
    assert api.check(model, ["P"], engine=engine).results[0].verdict.value == "holds"


@pytest.mark.parametrize(("asked", "verdict"), [(1, "holds"), (2, "holds"), (3, "error")])
@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd"])
def test_a_variant_of_another_tag_matters_only_if_nothing_else_decides(write_tla, engine, asked, verdict):
    write_tla("VariantGetUnsafe(tag, variant) == variant[tag]", name="Variants")
    text = rf"""
        EXTENDS Variants
        VARIABLE sent
        Init == sent \in {{{{[ask |-> 1], [tell |-> 2]}}, {{[ask |-> 2], [tell |-> 1]}}}}
        Next == sent' = sent
        Heard == \E m \in sent : VariantGetUnsafe("ask", m) = {asked} \/ VariantGetUnsafe("tell", m) = {asked}
    """
    assert api.check(api.load(write_tla(text)), ["Heard"], engine=engine).results[0].verdict.value == verdict
