"""Sets and functions with unbounded integers inside. Generated steps are stored as the interpreter computes them."""

import re
from random import Random

import pytest

from verifier import api
from verifier.core.model import Purpose
from verifier.core.walk import Evaluation
from verifier.tla.compiler import inference
from verifier.tla.compiler.slots import Slots

NUMBERS = ["a", "b", "a + 1", "b - a", "3", "Cardinality(s)", "ApaFoldSet(LAMBDA t, x : 2 * t + x, 0, s)"]
FORMS = {
    "S": [
        *["s", "s", "DOMAIN f", "{N}", "{N, N}", "(S \\cup S)", "(S \\cup {N})", "(S \\ {N})", "(S \\cap S)"],
        *["{y \\in s : y > a}", "{y \\div 2 : y \\in s}", "{f[y] : y \\in DOMAIN f}", "(IF N < N THEN S ELSE S)"],
    ],
    "F": [
        *["f", "f", "((N :> N) @@ F)", "(F @@ (N :> N))", "[F EXCEPT ![N] = @ + N]", "[y \\in s |-> y - a]"],
        *["[y \\in DOMAIN f \\ {a} |-> f[y]]", "(IF F = F THEN F ELSE F)", "(IF F \\in [S -> Nat] THEN F ELSE F)"],
    ],
}
MODEL = r"""EXTENDS Integers, FiniteSets, TLC, Apalache
VARIABLES s, f, a, b
Init == a \in Int /\ b \in Int /\ s = {a, b, 3} /\ f = [y \in {a, b} |-> a]
NewSet == %s
NewMap == %s
Next == s' = NewSet /\ f' = NewMap /\ UNCHANGED <<a, b>>"""


def generated(random, kind, depth):
    if kind == "N":
        return f"({random.choice(NUMBERS)})"
    form = random.choice(FORMS[kind] if depth else FORMS[kind][:1])
    return re.sub(r"\b[SFN]\b", lambda hole: generated(random, hole.group(), depth - 1), form)


def disagreements(write_tla, seed):
    """Steps whose successor is not stored in the one way that its value has, or overflows although it fits."""
    random = Random(seed)
    model = api.load(write_tla(MODEL % (generated(random, "S", 2), generated(random, "F", 2))))
    machine, encoding = model.machine(), model.compile(Purpose())._encoding
    encoding = encoding.with_shapes(inference.with_slots(encoding))
    [command], expressions = encoding.system.commands, list(map(model.specification.expression, ["NewSet", "NewMap"]))
    stored = 0
    for _ in range(40):
        keys, members = (random.sample(range(-2, 6), random.randrange(3)) for _ in "fs")
        table = machine.evaluate(model.specification.expression(f"[y \\in {{{str(keys)[1:-1]}}} |-> 2 - y]"))
        state = (frozenset(members), table, random.randrange(-2, 6), random.randrange(-2, 6))
        before = encoding.encode(state)
        wanted, value = (
            encoding.encode((*(machine.evaluate(x, state) for x in expressions), *state[2:])),
            Evaluation(before),
        )
        after = None if value(command.overflow) else before | {x: value(new) for x, new in command.updates.items()}
        stored += after is not None
        if after != wanted or not value(encoding.system.wellformed) or encoding.decode(before) != state:
            yield state
    assert stored


@pytest.mark.parametrize("seed", range(25))
def test_a_generated_step_is_stored_as_the_interpreter_computes_it(write_tla, seed):
    assert not list(disagreements(write_tla, seed))


def test_slots_that_are_not_kept_in_order_are_noticed(write_tla, monkeypatch):
    monkeypatch.setattr(Slots, "wellformed", lambda self: self._terms.true)
    monkeypatch.setattr(Slots, "_less", lambda self, a, b: self._terms.true)
    assert any(list(disagreements(write_tla, seed)) for seed in range(10))
