"""The interpreter catches an encoding that covers too little, and a proof of what an instance refutes."""

from dataclasses import replace

import pytest

from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import Budget
from verifier.core.results import Result, Verdict
from verifier.parametric.agreement import Agreement
from verifier.parametric.confrontation import confront_instances
from verifier.proof.agreement import CONFRONTED

BODY = r"""
    CONSTANTS Node, Chief
    VARIABLE awake
    TypeOK == awake \subseteq Node
    Init == awake = {}
    Wake == \E n \in Node \ awake : awake' = awake \cup {n}
    Sleep == awake = Node /\ awake' = {}
    Next == Wake \/ Sleep
"""


@pytest.fixture
def model(write_tla):
    return api.load(write_tla(BODY, "CONSTANTS Node = {a, b} Chief = a"), any=["Node"])


def agreement(model, encoding):
    return Agreement(model, encoding, model.own_instance(), Budget())


def test_a_right_encoding_has_every_step(model):
    right = agreement(model, model.encoding())
    assert right.is_covered()
    assert list(right.run()) == [True] * 9


def test_an_assumption_that_the_configuration_breaks_is_a_fault(model):
    with pytest.raises(InternalFault, match=r"assumes more than the ASSUMEs, with Node = \{a, b\}"):
        agreement(model, model.assuming([r"Chief \notin Node"]).encoding()).is_covered()


def test_a_lost_action_is_a_fault(model):
    encoding = model.encoding()
    encoding.actions = encoding.actions[:1]
    with pytest.raises(InternalFault, match=r"lacks a step.*awake = \{a, b\} to awake = \{\}"):
        list(agreement(model, encoding).run())


def test_a_lost_initial_state_is_a_fault(model):
    encoding = model.encoding()
    encoding.initial = encoding.initial._replace(expr=model.specification.expression("awake = Node"))
    with pytest.raises(InternalFault, match="lacks an initial state"):
        list(agreement(model, encoding).run())


@pytest.mark.parametrize(("name", "invariant"), [("awake # Node", "TypeOK"), ("TypeOK", r"Chief \notin awake")])
def test_a_property_or_an_invariant_that_an_instance_refutes_is_a_fault(model, name, invariant):
    claimed = replace(Result(name, Verdict.HOLDS, "quantified induction"), invariant=invariant)
    with pytest.raises(InternalFault, match=r"the interpreter disagrees.*with Node = "):
        list(confront_instances(model, [claimed], [invariant], 60, Budget()))


def test_a_proof_says_what_it_was_confronted_with(model):
    [result] = api.check(model, ["TypeOK"]).results
    assert CONFRONTED in result.checked_by
    assert "the configuration's own instance is covered" in result.checked_by
