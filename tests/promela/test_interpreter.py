"""The Promela interpreter's semantics, on models small enough to search in full."""

import re

import pytest

from benchmarks.peers.spin import UNOPTIMISED, Pan
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.properties import GoalKind
from verifier.promela.frontend import load_program
from verifier.promela.interpreter import PromelaMachine


@pytest.fixture
def machine_of(write_pml):
    return lambda text: PromelaMachine(load_program(write_pml(text), defines={}))


def graph(machine):
    moves, pending = {}, list(machine.initial_states())
    while pending:
        if (state := pending.pop()) not in moves:
            moves[state] = list(machine.moves(state))
            pending += [move.state for move in moves[state]]
    return moves


def broken(machine, *formulas):
    moves = graph(machine)
    places = {
        GoalKind.STEP: [(state, move) for state in moves for move in moves[state]],
        GoalKind.DEADLOCK: [(state, None) for state in moves if not moves[state]],
        GoalKind.INVARIANT: [(state, None) for state in moves],
    }
    return {
        name
        for name in ("assertions", "deadlock", *formulas)
        for goal in machine.claim(name).goals
        if not all(goal.test(*place) for place in places[goal.kind])
    }


# Each model, with the properties that it breaks.
MODELS = {
    "stores wrap": (
        """byte b = 255; short s = 32767; int i = 2147483647; unsigned u : 3 = 7; bit t;
        init { b++; s++; i++; u++; t = 3; assert(b == 0 && s == -32768 && i < 0 && u == 0 && t == 1) }""",
        "",
    ),
    "arithmetic is C's": (
        """int n = -7; byte k = 33;
        init { assert(n / 2 == -3 && n % 2 == -1 && 7 % n == 0 && n >> 1 == -4 && ~n == 6 && (1 << k) == 2) }""",
        "",
    ),
    "a failed assert goes on": ("init { assert(false); false }", "assertions deadlock"),
    "else beside a rendezvous send waits for no partner": (
        """chan c = [0] of { bit }; chan d = [0] of { bit };
        active proctype S() { if :: c!1 :: else -> assert(false) fi; if :: d!1 -> assert(false) :: else fi }
        active proctype R() { c?1 }""",
        "",
    ),
    "else beside a rendezvous receive is executable": (
        """chan c = [0] of { bit };
        active proctype S() { end: c!1 }
        active proctype R() { if :: c?1 :: else -> assert(false) fi }""",
        "assertions",
    ),
    "an escape does not stop a receiver's handshake": (
        """chan c = [0] of { bit }; bit on = 1;
        active proctype S() { end: c!1; assert(false) }
        active proctype R() { { c?1 } unless { on } }""",
        "assertions",
    ),
    "an escape that takes the offer has priority": (
        """chan c = [0] of { bit };
        active proctype S() { c!1 }
        active proctype R() { { c?1; assert(false) } unless { c?1 } }""",
        "",
    ),
    "a handshake hands the atomic sequence over": (
        """chan c = [0] of { byte }; byte x, y;
        active proctype S() { atomic { x = 1; c!257; x = 2 } }
        active proctype R() { atomic { c?y; assert(x == 1 && y == 1); y++ } }
        active proctype O() { assert(y != 1) }""",
        "",
    ),
    "a receiver in an atomic sequence lets go": (
        """chan c = [0] of { bit }; byte x;
        active proctype R() { atomic { x = 1; c?1; x = 0 } }
        active proctype S() { c!1 }
        active proctype O() { assert(x == 0) }""",
        "assertions",
    ),
    "timeout waits for everyone, even in an atomic sequence": (
        """byte x;
        active proctype W() { atomic { x++; timeout; assert(x == 3 && _nr_pr == 1) } }
        active proctype C() { x++; x++ }""",
        "",
    ),
    "provided is not tested inside a d_step": (
        "byte x; active proctype P() provided (x != 1) { d_step { x = 1; x = 2 }; x = 3 }",
        "",
    ),
    "provided keeps a process from exiting": (
        "byte x; active proctype W() { _nr_pr == 1 }\nactive proctype P() provided (x == 0) { x = 1 }",
        "deadlock",
    ),
    "a receive stores from left to right": (
        """chan c = [2] of { byte, byte }; byte i, a[3];
        init { c!1,5; c!2,6; c??2,a[0]; c?<i,a[i]>; assert(a[0] == 6 && a[1] == 5 && len(c) == 1); c?eval(i),_ }""",
        "",
    ),
    "a sorted send compares before it cuts": (
        "chan c = [3] of { byte }; int n = 257; init { c!!5; c!!3; c!!n; c?3; c?5; c?1 }",
        "",
    ),
    "pids and channel numbers are used again": (
        """chan back = [1] of { chan }; chan first, second;
        proctype P(byte k) { chan own = [1] of { byte }; byte n = k + _nr_pr; assert(n == 3); back!own }
        init { byte p; p = run P(257); back?first; _nr_pr == 1; p = run P(1); back?second;
               assert(p == 1 && first == second) }""",
        "",
    ),
    "_last is the receiver": (
        """chan c = [0] of { bit };
        active proctype S() { c!1; assert(_last == 1) }
        active proctype R() { c?1; end: false }""",
        "",
    ),
    "an inline's call needs no separator": (
        "byte x; inline bump() { x++ } init { bump() bump() assert(x == 2) }",
        "",
    ),
    "remote references": (
        """active proctype P() { byte k; k = 4; end: false }
        active proctype Q() { P@end; assert(P[0]:k == 4) }""",
        "",
    ),
}


@pytest.mark.parametrize(("text", "expected"), MODELS.values(), ids=MODELS)
def test_semantics(machine_of, text, expected):
    assert broken(machine_of(text)) == set(expected.split())


@pytest.mark.parametrize("text", [text for text, _ in MODELS.values()], ids=MODELS)
def test_every_way_to_a_move_agrees(machine_of, text):
    machine = machine_of(text)
    moves = graph(machine)
    keys = {move.key for options in moves.values() for move in options}
    for state, options in moves.items():
        assert {machine.take(state, key) for key in keys} - {None} == set(options)
        assert all(move in machine.moves_between(state, move.state) for move in options)


MIXED = """
chan c = [0] of { byte }; chan q = [2] of { byte, bit }; byte x;
proctype W(byte k) { do :: atomic { c?k; q!!k,k; x = (x + k) % 3 } :: timeout -> break od }
init {
    byte i;
    atomic { run W(0); run W(1) }
    do
    :: atomic { i < 3 -> c!i; i++ }
    :: { q??_,1; x = 2; x = 0 } unless { x == 1 }
    :: d_step { q?[0,0] -> q?_,_; x = 1 }
    :: i == 3 -> break
    od
}
"""


@pytest.mark.usefixtures("spin")
def test_the_visible_states_are_those_that_spin_stores(machine_of, tmp_path):
    machine = machine_of(MIXED)
    output = Pan(tmp_path, tmp_path / "model.pml", UNOPTIMISED).run(["-DNOREDUCE", "-DSAFETY"], "-E", "-w16")
    assert sum(map(machine.is_visible, graph(machine))) == int(re.search(r"(\d+) states, stored", output)[1])


@pytest.mark.parametrize(
    ("declarations", "statement", "message"),
    [
        ("byte a[2]; short i = -1", "a[i] = 1", "index -1 is outside a"),
        ("byte a[2]; byte i = 2", 'printf("%d", a[i])', "index 2"),
        ("byte z", "z = 1 % z", "division by zero"),
        ("chan c", "c!1", "not initialised"),
        ("chan c = [1] of { bit, bit }; chan d", "d = c; d!1", "2 fields, not 1"),
        ("chan c = [1] of { bit, bit }; chan d", "d = c; c!1,1; d?1", "2 fields, not 1"),
        ("chan c = [0] of { bit }", "c?[1]", "cannot be polled"),
        ("chan c = [0] of { bit }", "d_step { skip; c!1 }", "rendezvous"),
        ("byte x", "d_step { x = 1; x == 2 }", "d_step blocks"),
        ("chan c; proctype P() { chan d = [1] of { bit }; c = d }", "run P(); _nr_pr == 1; c!1", "has ended"),
        ("proctype P() { false }", "do :: run P() od", "255 processes"),
        ("proctype P() { chan c[100] = [1] of { bit }; false }", "do :: run P() od", "255 channels"),
    ],
)
def test_undefined_steps(machine_of, declarations, statement, message):
    with pytest.raises(EvaluationError, match=message) as raised:
        graph(machine_of(f"{declarations}\ninit {{ {statement} }}"))
    assert raised.value.location.line == (1 if "channels" in message else 2)


def test_an_undefined_step_names_its_process(machine_of):
    with pytest.raises(EvaluationError, match=r"index 2 .* in a step of P\(2\)"):
        graph(machine_of("byte a[2]; active [3] proctype P() { a[_pid] = 1 }"))


def test_an_undefined_move_does_not_hide_the_others(machine_of):
    machine = machine_of("byte x; active proctype P() { 1 / x }\nactive proctype Q() { x = 1 }")
    (start,) = machine.initial_states()
    key = (1, machine.snapshot(start).processes[1].node.transitions[0])
    move = machine.take(start, key)
    assert list(machine.moves_between(start, move.state)) == [move]
    assert list(machine.sample_states(100))[:2] == [start, move.state]


def test_a_long_expression(machine_of):
    assert not broken(machine_of(f"int x = 1; init {{ assert({' + '.join(['x'] * 900)} == 900) }}"))


def test_invariants_do_not_see_inside_atomic_sequences(machine_of):
    machine = machine_of("byte x; init { atomic { x = 1; x = 2; timeout; x = 3 } }")
    assert broken(machine, "x != 1", "x != 2", "[] (x != 3)") == {"x != 2", "[] (x != 3)"}


def test_kinds_of_goals(machine_of):
    machine = machine_of("byte x; init { x++ }\nltl first { x == 0 }\nltl both { [] (x < 2) && <> (x == 1) }")
    kinds = {name: [goal.kind.value for goal in machine.claim(name).goals] for name in ("first", "both", "x == 0")}
    assert kinds == {"first": ["initial"], "both": ["invariant", "temporal"], "x == 0": ["invariant"]}


def test_a_formula_cannot_read_a_last_mover_that_is_not_kept(machine_of):
    with pytest.raises(Unsupported):
        machine_of("init { skip }").claim("_last == 0")


def test_a_snapshot_gives_its_state_back(machine_of):
    machine = machine_of(MIXED)
    for state in graph(machine):
        assert machine.state_of(machine.snapshot(state)) == state


def test_samples_are_distinct_repeatable_and_reach_far(machine_of):
    machine = machine_of("active [6] proctype P() { byte i; do :: i < 20 -> i++ :: else -> break od }")
    sample = list(machine.sample_states(2000))
    assert len(set(sample)) == len(sample)
    assert sample == list(machine.sample_states(2000))
    assert any(not machine.snapshot(state).processes for state in sample)
