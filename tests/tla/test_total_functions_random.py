"""Generated steps of a variable that is a function on all integers, against the same steps of a dictionary."""

from random import Random

import pytest

from tests.tla.phrases import phrase, plant, takes_just, wrong_verdicts
from verifier import api
from verifier.tla import total_functions
from verifier.tla.syntax import Op
from verifier.tla.values import FALSE

INT, NAT = range(-1, 5), range(5)  # no step changes the keys 3 and 4, which stand for all the others
BASES = {
    "[k \\in Int |-> 0]": dict.fromkeys(INT, 0),
    "[k \\in Nat |-> 1]": dict.fromkeys(NAT, 1),
    "[k \\in Int |-> k % 2]": {k: k % 2 for k in INT},
}
MODULE = r"""EXTENDS Integers
VARIABLES x, f, seen
Base == %s
Init == x = 0 /\ f = %s /\ seen = FALSE
Next == x < 3 /\ x' = x + 1 /\ seen' = %s /\ %s"""


def updated(function, key, change):
    return {k: change(old) if k == key else old for k, old in function.items()}


def grammar(base):
    """A state is (x, f)."""
    domain, is_flat = "Int" if -1 in base else "Nat", len({*base.values()}) == 1
    return {
        "K": {"0": lambda s: 0, "1": lambda s: 1, "x": lambda s: s[0], "f[1]": lambda s: s[1][1]},
        "I": {"Base": lambda s: base, "[Base EXCEPT ![1] = 2, ![0] = @]": lambda s: base | {1: 2}},
        "F": {
            "f": lambda s: s[1],
            "[f EXCEPT ![$K] = (@ + 1) % 3]": lambda s, a: updated(s[1], a, lambda old: (old + 1) % 3),
            "[$I EXCEPT ![$K] = $K]": lambda s, f, a, b: f | {a: b},
            "[$F EXCEPT ![$K - 1] = $K]": lambda s, f, a, b: updated(f, a - 1, lambda old: b),
            "[$F EXCEPT ![$K] = 2, ![$K] = 2 - @]": lambda s, f, a, b: updated(f | {a: 2}, b, lambda old: 2 - old),
            "IF $B THEN $F ELSE $F": lambda s, p, f, g: f if p else g,
        },
        "B": {
            "f = $I": lambda s, f: s[1] == f,
            "f # $F": lambda s, f: s[1] != f,
            "f[$K] < f[$K + 2]": lambda s, a, b: s[1][a] < s[1][b + 2],
            **{f"f \\in [{domain} -> 0..$K]": lambda s, a: max(s[1].values()) <= a for _ in range(is_flat)},
        },
        # An action means the list of the values that it may give to f'.
        "A": {
            "f' = $F": lambda s, f: [f],
            "f' = $F /\\ ~UNCHANGED f": lambda s, f: [f] * (f != s[1]),
            "$A \\/ (f' = $F /\\ f'[1] >= f[1])": lambda s, a, f: a + [f] * (f[1] >= s[1][1]),
            "[$A]_<<f>>": lambda s, a: [*a, s[1]],
            "\\E i \\in 0..1 : f' = [$F EXCEPT ![i] = $K]": lambda s, f, a: [f | {0: a}, f | {1: a}],
        },
    }


def mistakes(write_tla, seed, engine="explicit"):
    random = Random(seed)
    base = random.choice(list(BASES))
    texts, (first, test, successors) = zip(*(phrase(random, grammar(BASES[base]), x, 3) for x in "IBA"), strict=True)
    states = [(0, first(None), False)]
    for x, f, _ in states:
        for new in successors((x, f)) if x < 3 else ():
            if (state := (x + 1, new, test((x, f)))) not in states:
                states.append(state)
    values = {(x, f[0], f[1], f[2], seen) for x, f, seen in states}
    model = api.load(write_tla(MODULE % (base, *texts)))
    return wrong_verdicts(model, takes_just("<<x, f[0], f[1], f[2], seen>>", values), engine)


@pytest.mark.parametrize("seed", [*range(8), 20])
def test_the_differences_take_the_steps_of_the_whole_function(write_tla, seed):
    assert not mistakes(write_tla, seed, "bmc" if seed in (2, 5) else "explicit")


@pytest.mark.parametrize(
    ("op", "wrong", "seed"),
    [
        pytest.param(Op.LOOSELY, lambda build, same: build.literal(FALSE), 20, id="the base's own value is stored"),
        pytest.param(Op.MERGE, lambda build, new, old: build.op(Op.MERGE, old, new), 0, id="the older difference wins"),
    ],
)
def test_a_planted_fault_shows(write_tla, monkeypatch, op, wrong, seed):
    plant(monkeypatch, total_functions, op, wrong)
    assert "holds" in mistakes(write_tla, seed).values()
