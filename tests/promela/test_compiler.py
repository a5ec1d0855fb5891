"""The compiled system must have the interpreter's visible states, and its verdicts once reduced."""

from itertools import product

import pytest

from verifier import api
from verifier.core.errors import EvaluationError
from verifier.core.model import Purpose
from verifier.core.system import Run, Step
from verifier.core.walk import Evaluation
from verifier.promela.compiler.compiled import PromelaCompilerTuning


def initial_state(system):
    literals = system.initial.args if len(system.variables) > 1 else [system.initial]
    state = {}
    for literal in literals:
        if literal.is_bool and literal in system.primed:
            state[literal] = 1
        elif literal.args:
            state[literal.args[0]] = literal.args[1].value if len(literal.args) == 2 else 0
    return state


def by_compiler(compiled):
    """The visible states as the interpreter has them after replay, and what goes wrong anywhere."""
    system = compiled.system
    may_end = compiled.claim("deadlock").goals[0].test
    todo, seen, states, faults = [Run([initial_state(system)], [])], set(), set(), set()
    for run in todo:
        state, is_stuck = run.states[-1], True
        if frozenset(state.items()) in seen:
            continue
        seen.add(frozenset(state.items()))
        here = Evaluation(state)
        if here(system.visible):
            states.add(compiled.follow(run).states[-1])
        for command in (command for command in system.commands if here(command.guard) or here(command.error)):
            is_stuck = False
            for values in product((0, 1), repeat=len(command.inputs)):
                step = Step(command, dict(zip(command.inputs, values, strict=True)))
                value = Evaluation(state | step.inputs)
                if value(command.error):
                    faults.add("error")
                elif value(command.overflow):
                    return by_compiler(compiled.widened(run))
                else:
                    faults |= {"assert" for event in command.events.values() if value(event)}
                    todo.append(Run([*run.states, system.successor(state, step)], [*run.steps, step]))
        if is_stuck and not here(may_end):
            faults.add("deadlock")
    return states, faults


def by_interpreter(machine):
    todo, faults = list(machine.initial_states()), set()
    seen, asserts = set(todo), machine.claim("assertions").goals
    for state in todo:
        try:
            moves = list(machine.moves(state))
        except EvaluationError:
            faults.add("error")
            continue
        if not moves and not machine.claim("deadlock").goals[0].test(state, None):
            faults.add("deadlock")
        for move in moves:
            faults |= {"assert" for goal in asserts if not goal.test(state, move)}
            if move.state not in seen:
                seen.add(move.state)
                todo.append(move.state)
    return set(filter(machine.is_visible, seen)), faults


def compare(model):
    states, faults = by_interpreter(model.machine())
    names = ["assertions", "deadlock"]
    exact_states, exact_faults = by_compiler(model.compile(Purpose(names, exact=True)))
    some_states, reduced_faults = by_compiler(model.compile(Purpose(names)))
    if "error" in faults:  # what lies behind an undefined step is not compared
        assert "error" in exact_faults & reduced_faults
        return {"error"}
    assert exact_states == states
    assert some_states <= states
    assert exact_faults == reduced_faults == faults
    return faults


MODELS = {
    "operators on signed values": (
        """short a = -3; byte b; int c;
        active proctype P() {
          do
          :: a < 3 -> a++
          :: b < 3 -> b++
          :: d_step { c = (a / (b + 1)) * 7 + a % (b + 2) + (a & b) - (a | 5) + (a ^ -b) + (a << b) + (a >> b) + ~a };
             assert(c < 20); c = 0
          od
        }""",
        {"assert"},
    ),
    "a counter that wraps far from the sample": (
        "byte n; bit once; active proctype P() { do :: n++ :: n == 255 && !once -> once = 1; break od }",
        set(),
    ),
    "an atomic loop of varying length, which can block": (
        """chan c = [2] of { byte }; byte total; bit go;
        active proctype Fill() { c!1; c!2; go = 1 }
        active proctype Drain() {
          byte v;
          atomic { do :: nempty(c) -> c?v; total = total + v :: empty(c) -> break od; go; assert(total == 3) }
        }""",
        {"assert"},
    ),
    "processes started in a loop, with their own channels": (
        """chan home = [1] of { chan };
        proctype Child(byte n) { chan own = [1] of { byte }; home!own; own?eval(n) }
        init { byte i; chan c; do :: i < 2 -> run Child(i); i++ :: else -> break od; home?c; c!0; home?c; c!1 }""",
        {"deadlock"},
    ),
    "sorted send and random receive": (
        """chan c = [3] of { byte, bit }; byte v;
        active proctype P() { end: do :: c!!2,0 :: c!!1,1 :: c!3,1 :: c??v,1 :: c?[2,_] -> c?<v,_>; c?_,_ od }""",
        set(),
    ),
    "handshakes inside atomic sequences": (
        """chan c = [0] of { byte }; byte x;
        active proctype S() { atomic { x = 1; c!4; x = 2 }; if :: c!5 :: timeout -> x = 9 fi }
        active [2] proctype R() { byte v; end: atomic { c?v; x = v; x = 0 } }""",
        set(),
    ),
    "an index out of range in an array that nothing reads": (
        "byte a[2]; active proctype P() { byte i; atomic { skip; do :: a[i] = 1; i++ od } }",
        {"error"},
    ),
    "private choices before a shared step": (
        """byte g;
        active [2] proctype P() { byte t; g++; if :: t = 1 :: t = 2 fi; t++; t == 2; g = t }""",
        {"deadlock"},
    ),
    "a d_step keeps its timeout through a loop of varying length": (
        """byte n;
        active proctype P() { d_step { timeout; do :: n > 0 -> n-- :: else -> break od; assert(timeout) } }
        active proctype Q() { if :: n = 2 :: n = 3 fi }""",
        set(),
    ),
    "a local is kept until its last reading, and a parameter until the setup has read it": (
        """proctype P(byte k) { byte twice = 2 * k, a[2]; a[0] = 1; skip; a[1] = twice; assert(a[0] + a[1] == 7) }
        init { run P(3) }""",
        set(),
    ),
    "a field that nothing reads is left out, but not one that sorts": (
        """chan c = [2] of { byte, byte }; byte v;
        active proctype P() { c!!5,1; c!!4,2; c?_,v; assert(v == 2) }""",
        set(),
    ),
    "a d_step keeps the timeout that it began with": (
        """byte x;
        active proctype P() {
          atomic { d_step { timeout; x = timeout; timeout; x++ }; d_step { skip; assert(!timeout && x == 2) } }
        }""",
        set(),
    ),
    "enabled ignores provided": (
        """bit go;
        active proctype P() provided (go) { skip }
        active proctype Q() { enabled(0); go = 1 }""",
        set(),
    ),
    "the youngest process is enabled to exit": (
        """active proctype W() { end: pc_value(1) == 2 && enabled(1); assert(false) }
        active proctype P() { skip }""",
        {"assert"},
    ),
    "enabled sees timeout": (
        """active proctype P() { timeout && enabled(1); assert(false) }
        active proctype Q() { timeout; end: false }""",
        {"assert", "deadlock"},
    ),
    "processes that ask whether each other is enabled": (
        "active [2] proctype P() { enabled(1 - _pid) }",
        {"error"},
    ),
    "a match stops at the first field that differs": (
        """chan c = [1] of { byte, byte }; chan r = [0] of { byte, byte }; byte a[2], i = 2;
        active proctype P() { c!1,0; assert(!c?[2,eval(a[i])]); end: if :: c?2,eval(a[i]) :: r?2,eval(a[i]) fi }
        active proctype S() { end: r!1,0 }""",
        set(),
    ),
    "provided polls a channel under another name": (
        """chan c = [1] of { byte }; chan other;
        proctype P() provided (other?[7]) { assert(false) }
        init { other = c; c!7; run P() }""",
        {"assert"},
    ),
    "pc_value of twins, of itself and of nobody": (
        """active [2] proctype P() { atomic { skip; assert(pc_value(_pid) == 2) }; end: false }
        active proctype W() { pc_value(0) == 4 && pc_value(0) == pc_value(1); assert(pc_value(7) == 0) }""",
        set(),
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_agrees_with_the_interpreter(write_pml, name):
    text, faults = MODELS[name]
    assert compare(api.load(write_pml(text))) == faults


def test_data_that_nothing_reads_is_left_out(write_pml):
    model = api.load(write_pml("byte log, x; active proctype P() { do :: x = 1 - x; log++ od }"))
    names = {variable.name for variable in model.compile(Purpose(["[] (x < 9)"])).system.variables}
    assert "x" in names and "log" not in names


def test_scattered_values_are_listed_unless_the_variables_are_read(write_pml):
    model = api.load(
        write_pml("""chan c = [2] of { byte }; byte x;
        active proctype P() { do :: c!9 :: c!200 :: c?x :: assert(x != 3) od }""")
    )

    def ranges(**purpose):
        return {each.name: each.hi for each in model.compile(Purpose(["assertions"], **purpose)).system.variables}

    assert ranges().items() >= {"x among 0 9 200": 2, "channel 1[1].0 among 9 200": 1}.items()
    assert ranges(exact=True)["x"] == ranges(states_invariant=True)["x"] == 255


def test_a_guessed_range_is_checked_even_where_it_makes_a_property_plainly_true(write_pml):
    model = api.load(write_pml("short x; active proctype P() { do :: x++ od }"))
    system = model.compile(Purpose(["[] (x < 30000)"])).system
    assert any(command.overflow is not system.terms.false for command in system.commands)


def test_a_wider_guess_contains_the_one_before(write_pml):
    """Rounding alone would turn 0..3 into -1..2."""
    model = api.load(write_pml(f"short x; active proctype P() {{ x = x + 2; x = 0; {'!x; ' * 30} x = x - 1 }}"))
    narrow = model.compile(Purpose(["x < 9"], exact=True, tunings=[PromelaCompilerTuning(sample_work=4)]))
    states, steps = [initial_state(narrow.system)], []
    while True:
        here = Evaluation(states[-1])
        (command,) = (each for each in narrow.system.commands if here(each.guard))
        if here(command.overflow):
            break
        steps.append(Step(command))
        states.append(narrow.system.successor(states[-1], steps[-1]))
    spans = [
        (variable.lo, variable.hi)
        for compiled in (narrow, narrow.widened(Run(states, steps)))
        for variable in compiled.system.variables
        if variable.name == "x"
    ]
    assert spans == [(0, 3), (-1, 3)]


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
def test_the_shortest_run_counts_the_statements_of_an_atomic_sequence(write_pml, engine):
    path = write_pml("byte x; init { if :: atomic { x++; x++; x++; x++ } :: x = 2; x = 4 fi }")
    (result,) = api.check(api.load(path), properties=["x != 4"], engine=engine, shortest=True).results
    assert len(result.trace.states) == 3


def test_a_paused_d_step_goes_on_without_its_provided_clause(write_pml):
    model = write_pml("""
        bit closed;
        byte laps;
        active proctype Worker() provided (!closed) {
            if :: laps = 1 :: laps = 2 fi;
            d_step { closed = 1; do :: laps > 0 -> laps-- :: else -> break od; closed = 0 };
            assert(laps > 0)
        }
    """)
    report = api.check(api.load(model), engine="bdd")
    assert {each.name: each.verdict for each in report.results} == {"assertions": "violated", "deadlock": "holds"}
