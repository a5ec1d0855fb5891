"""Comparing and ordering values, in both evaluators. But for unbounded CHOOSEs, the expected values are TLC's."""

from itertools import combinations, product
from random import Random

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Purpose
from verifier.core.results import Verdict
from verifier.core.system import Run
from verifier.core.walk import Evaluation
from verifier.tla.display import format_value
from verifier.tla.kinds import Kinds
from verifier.tla.values import PLAIN, TRUE, ModelValue, function

# `Maybe(v)` is `v` where the flag is set, and is symbolic for the compiler.
MODULE = r"""
EXTENDS Integers, Sequences, FiniteSets, TLC, SequencesExt
CONSTANT nil
VARIABLE flag
Init == flag \in BOOLEAN
Next == UNCHANGED flag
Maybe(v) == IF flag THEN v ELSE nil
One == IF flag THEN 1 ELSE 2
Small == {1, 2}
Same(S) == S
Nobody == CHOOSE v : v \notin Small
Renamed == CHOOSE w : ~(w \in Same(1..2))
Beside == CHOOSE v : v \notin Small \cup {Nobody}
Unrelated == CHOOSE v : v \notin {3}
NoList == CHOOSE v : v \notin Seq({k \in Nat : k > 1})
Above(n) == {j \in Nat : j > n}
NoListAgain == CHOOSE v : v \notin Seq(Above(1))
NoOtherList == CHOOSE v : v \notin Seq(Above(2))
Outside(S) == CHOOSE v : v \notin S
"""
CONFIG = "CONSTANT nil = nil INIT Init NEXT Next"


def interpreted(model, formula):
    machine = model.machine()
    _, state = machine.initial_states()
    try:
        return format_value(machine.evaluate(model.specification.expression(formula), state))
    except EvaluationError:
        return "error"


def compiled(model, formula):
    system = (encoded := model.compile(Purpose())).system
    state = dict.fromkeys(system.variables, 1)
    assert format_value(encoded.follow(Run([state], [])).states[0]) == "<<TRUE>>"
    broken = [goal for goal in encoded.claim(formula).goals if not Evaluation(state)(goal.test)]
    return "error" if any(goal.is_definedness for goal in broken) else "FALSE" if broken else "TRUE"


both = pytest.mark.parametrize("evaluate", [interpreted, compiled])


def random_value(random, depth):
    if not depth or random.random() < 0.3:
        return random.choice([0, 1, "a", "b", TRUE, ModelValue("nil", 0), ModelValue("A_1", 1), ModelValue("B_1", 2)])
    items = [random_value(random, depth - 1) for _ in range(random.randint(0, 2))]
    keys = random.choice([(1, 2), ("a", "b"), (0, 9)])
    return frozenset(items) if random.random() < 0.3 else function(dict(zip(keys, items, strict=False)))


def test_outlines_and_groups_miss_no_clash():
    random, kinds = Random(0), Kinds(PLAIN)
    values = PLAIN.ordered({random_value(random, 3) for _ in range(300)})
    clashing = {frozenset(pair) for pair in combinations(values, 2) if kinds.clash(*pair)}
    assert 0 < len(clashing) < len(values) * (len(values) - 1) / 2
    assert all(kinds.is_mixed(kinds.outline_of_members(pair)) for pair in clashing)
    assert {frozenset(pair) for groups in kinds.rivals(values) for pair in product(*groups)} == clashing


@both
@pytest.mark.parametrize(
    "formula",
    [
        "Maybe(Nobody) = Renamed",
        "Maybe(Nobody) = Outside({2, 1})",
        "Maybe(NoList) = NoListAgain",
        "Maybe(Nobody) # Beside",
        r"Maybe(NoList) \notin Seq(Nat) /\ Nobody # One /\ Nobody # nil",
    ],
)
def test_what_is_known_of_unbounded_chooses(write_tla, evaluate, formula):
    assert evaluate(api.load(write_tla(MODULE, CONFIG)), formula) == "TRUE"


@both
@pytest.mark.parametrize(
    "formula",
    [
        "Maybe(Nobody) # Unrelated",
        "Maybe(NoList) # NoOtherList",
        "Outside({1}) # Outside({2})",
        "Cardinality({<<Maybe(Nobody)>>, <<Unrelated>>}) = 2",
        r"Nobody \notin {Maybe(Unrelated)}",
        "ToString(Nobody) # ToString(Renamed)",
    ],
)
def test_what_is_not_known_of_unbounded_chooses_is_refused(write_tla, evaluate, formula):
    with pytest.raises(Unsupported, match="CHOOSE"):
        evaluate(api.load(write_tla(MODULE, CONFIG)), formula)


def test_an_unbounded_choose_is_named_in_a_warning(write_tla):
    model = api.load(write_tla(MODULE, CONFIG))
    assert interpreted(model, "Nobody = 3") == "FALSE"
    assert model.machine().warnings() == [
        "Model.tla:11: a CHOOSE without a set is taken to be a model value of its own"
    ]


ORDERED = r"""
EXTENDS Integers, Sequences, TLC, Helper
CONSTANT Given
VARIABLES flag
Inner == INSTANCE Instanced
Words == {"zebra", "mule", "flag", "b", "a", "helped", "placed", "given", "TRUE"}
Mapped == {<<"body", word>> : word \in {"domain"}}
Made == {"n" \o ToString(12 - k) : k \in 1..3}
Pair == [second |-> 1, first |-> 2]
Init == flag \in BOOLEAN
Next == UNCHANGED flag
Late == flag => {"z" \o "z", "y" \o "y"} # {}
"""
SPELLINGS = [
    ("Words", '{"given", "TRUE", "flag", "a", "b", "helped", "placed", "zebra", "mule"}'),
    ('{"body", "domain"}', '{"domain", "body"}'),
    (r'{"n" \o ToString(k) : k \in 9..11} \cup {"mule"}', '{"mule", "n11", "n10", "n9"}'),
    (r'{"y" \o "y", "z" \o "z"}', '{"zz", "yy"}'),
    ("Pair", "[second |-> 1, first |-> 2]"),
    ("[first |-> 1..2, second |-> 2..1]", "[first |-> 1..2, second |-> {}]"),
    (r"CHOOSE r \in [first : 1..2, second : 1..2] : r.first # r.second", "[second |-> 1, first |-> 2]"),
    ('{{"mule"}, {"zebra", "a"}, {"zebra"}, {}}', '{{}, {"zebra"}, {"mule"}, {"a", "zebra"}}'),
    (r'[word \in {"mule", "zebra", "WF_x"} |-> 0]', '("zebra" :> 0 @@ "mule" :> 0 @@ "WF_x" :> 0)'),
]


@both
@pytest.mark.parametrize(("text", "spelling"), SPELLINGS)
def test_order_and_spelling(write_tla, evaluate, text, spelling):
    write_tla('Help == "helped"', name="Helper")
    write_tla('Place == "placed"', name="Instanced")
    model = api.load(write_tla(ORDERED, 'CONSTANT Given = "given" INIT Init NEXT Next INVARIANT Late'))
    assert evaluate(model, f"ToString({text}) = {format_value(spelling)}") == "TRUE"


@both
@pytest.mark.parametrize(
    "text", ["LET span == 0..One IN span", "IF flag THEN 0..1 ELSE {}", "CASE One = 2 -> 2 [] OTHER -> 0..One"]
)
def test_a_range_is_spelt_as_one_behind_a_let_or_a_condition(write_tla, evaluate, text):
    formula = f'ToString({text}) = "0..1"'
    assert evaluate(api.load(write_tla(MODULE, CONFIG)), formula) == "TRUE"


def test_each_model_has_its_own_order(write_tla):
    models = [
        api.load(write_tla(f"First == CHOOSE word \\in {{{words}}} : TRUE", name=name))
        for name, words in (("One", '"up", "down"'), ("Other", '"down", "up"'))
    ]
    assert [model.machine().evaluate(model.specification.expression("First")) for model in models] == ["up", "down"]


def test_a_printed_invariant_of_mixed_kinds_can_be_given_back(write_tla):
    text = r"""EXTENDS Naturals
        VARIABLES phase, held, seen
        Init == phase = 0 /\ held = "none" /\ seen = {"start"}
        Next == \/ phase = 0 /\ phase' = 1 /\ held' \in 1..3 /\ seen' = {held'}
                \/ phase = 1 /\ phase' = 2 /\ held' = held + 1 /\ UNCHANGED seen
                \/ phase = 2 /\ phase' = 0 /\ held' = "none" /\ seen' = {}
        Above == phase = 2 => held > 1"""
    model = api.load(write_tla(text, "INIT Init NEXT Next INVARIANT Above"))
    (proved,) = api.check(model, ["Above"], engine="ic3", limits=api.Limits(timeout=AMPLE)).results
    assert "Loosely(" in proved.invariant
    assert [result.verdict for result in api.induct(model, proved.invariant, ["Above"]).results] == [Verdict.HOLDS] * 2
