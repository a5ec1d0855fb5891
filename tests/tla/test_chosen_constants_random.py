"""Generated predicates for `--cinit`, against a search of each instance that is written out here."""

from itertools import product
from random import Random

import pytest

from tests.tla.phrases import phrase, plant, takes_just, wrong_verdicts
from verifier import api
from verifier.core.errors import InputError
from verifier.tla.frontend import chosen_constants
from verifier.tla.syntax import Op

WINDOW = range(-2, 6)
# A state is (N, M, x). P gives values to N, Q gives values to M, and R only tests them.
GRAMMAR = {
    "K": {"1": lambda s: 1, "2": lambda s: 2, "3": lambda s: 3},
    "P": {
        "N = $K": lambda s, a: s[0] == a,
        "N \\in 0..$K": lambda s, a: 0 <= s[0] <= a,
        "N = 0 \\/ N = $K": lambda s, a: s[0] in (0, a),
        "N <= $K /\\ N \\in Nat": lambda s, a: 0 <= s[0] <= a,
        "N \\in Int /\\ $K >= N /\\ N > -2": lambda s, a: -2 < s[0] <= a,
        "\\E i \\in 1..$K : N = i - 1": lambda s, a: 0 <= s[0] < a,
    },
    "Q": {
        "M = $K": lambda s, a: s[1] == a,
        "M = N + 1": lambda s: s[1] == s[0] + 1,
        "M \\in N..$K": lambda s, a: s[0] <= s[1] <= a,
        "N <= M /\\ M < 4 /\\ M \\in Nat": lambda s: max(s[0], 0) <= s[1] < 4,
        "M \\in {0, $K}": lambda s, a: s[1] in (0, a),
    },
    "R": {
        "N + M # $K": lambda s, a: s[0] + s[1] != a,
        "N < $K \\/ M > N": lambda s, a: s[0] < a or s[1] > s[0],
        "M >= $K - 2": lambda s, a: s[1] >= a - 2,
    },
    # An action means the set of the values that it may give to x'.
    "A": {
        "x' = (x + N) % 3": lambda s: {(s[2] + s[0]) % 3},
        "x < M /\\ x' = 2": lambda s: {2} if s[2] < s[1] else set(),
        "x' = (M - N)' % 3": lambda s: {(s[1] - s[0]) % 3},
        "$A \\/ $A": lambda s, a, b: a | b,
        "IF ENABLED <<$A>>_<<x, N>> THEN x' = 1 ELSE $A": lambda s, a, b: {1} if a - {s[2]} else b,
        "IF ENABLED (N' = $K /\\ x' = x) THEN x' = 1 ELSE $A": lambda s, a, b: {1} if s[0] == a else b,
        "$A \\cdot (x' = (x + M) % 3)": lambda s, a: {(x + s[1]) % 3 for x in a},
    },
}


def mistakes(write_tla, seed, engine="explicit"):
    random = Random(seed)
    *conditions, assumption, (action, successors) = (phrase(random, GRAMMAR, kind, 2) for kind in "PQRRA")
    random.shuffle(conditions)
    states = [s for s in product(WINDOW, WINDOW, [0]) if all(is_true(s) for _, is_true in [*conditions, assumption])]
    for state in states:
        states += {(*state[:2], x) for x in successors(state)}.difference(states)
    module = f"EXTENDS Integers\nCONSTANTS M, N\nASSUME {assumption[0]}\nVARIABLE x\nInit == x = 0\nNext == {action}"
    path = write_tla(module, "INIT Init NEXT Next" + random.choice(["", " CONSTANT N = 5"]))
    try:
        model = api.load(path, cinit=" /\\ ".join(text for text, _ in conditions))
    except InputError as error:
        if states or not any(words in str(error) for words in ("allow no value", "is false")):
            raise
        return {}
    return wrong_verdicts(model, takes_just("<<N, M, x>>", set(states)), engine)


@pytest.mark.parametrize("seed", range(16))
def test_the_states_are_those_of_all_instances(write_tla, seed):
    assert not mistakes(write_tla, seed, ["explicit", "bdd"][seed % 2])


def test_a_range_that_loses_an_instance_is_caught(write_tla, monkeypatch):
    def shorter(build, least, greatest):
        return build.op(Op.MINUS, build.op(Op.RANGE, least, greatest), build.op(Op.SET, least))

    plant(monkeypatch, chosen_constants, Op.RANGE, shorter)
    assert any("holds" in mistakes(write_tla, seed).values() for seed in range(40))


def test_an_enabled_that_may_change_a_constant_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(chosen_constants.ChosenConstants, "held", lambda self, formula: formula)
    assert any("holds" in mistakes(write_tla, seed).values() for seed in range(40))


def test_a_constant_keeps_its_value_in_the_middle_of_a_composition(write_tla):
    body = "EXTENDS Integers\nCONSTANT N\nVARIABLE x\nInit == x = 0\nNext == (x' = 1) \\cdot (x' = x + N)"
    model = api.load(write_tla(body), cinit="N \\in 1..2")
    assert not wrong_verdicts(model, takes_just("<<N, x>>", {(1, 0), (1, 2), (2, 0), (2, 3)}), "explicit")
