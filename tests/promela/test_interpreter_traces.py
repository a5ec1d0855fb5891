"""What a Promela counterexample says, from the interpreter through replay to the reports."""

import io
from collections import deque

import pytest

from verifier.core.errors import InternalFault
from verifier.core.model import Path
from verifier.core.properties import GoalKind
from verifier.core.results import Report, Result
from verifier.promela.frontend import load_program
from verifier.promela.interpreter import PromelaMachine
from verifier.proof.replay import Replay
from verifier.report.json_form import report_json
from verifier.report.terminal import write_report

EXCHANGE = """
mtype = { ping, pong };
chan link[2] = [2] of { mtype, bool }; chan wake = [0] of { chan };
byte seen[2];
proctype Server() { chan from; mtype kind; wake?from; from?kind,_; seen[1]++
    assert(kind == pong)
    from?pong,_ }
init { run Server(); link[1]!ping,true; link[1]!ping,false; wake!link[1] }
ltl twice { <> (seen[1] == 2) }
"""


@pytest.fixture
def machine_of(write_pml):
    return lambda text: PromelaMachine(load_program(write_pml(text), defines={}))


def run_until_stuck(machine):
    paths = deque([(list(machine.initial_states()), [])])
    while moves := list(machine.moves(paths[0][0][-1])):
        states, keys = paths.popleft()
        paths += [([*states, move.state], [*keys, move.key]) for move in moves]
    return paths[0]


def report(machine, path, name, kind):
    verdict, trace = Replay(machine, path).breaks(name, kind)
    return Report("model.pml", {}, [Result(name, verdict, "test", trace=trace)])


def lines(report):
    write_report(report, out := io.StringIO())
    return [" ".join(line.split()) for line in out.getvalue().splitlines()]


def test_a_deadlock_on_a_terminal(machine_of):
    machine = machine_of(EXCHANGE)
    shown = lines(report(machine, Path(*run_until_stuck(machine)), "deadlock", GoalKind.DEADLOCK))
    assert {
        "1 init(0) line 7 run Server() starts Server(1)",
        "2 init(0) line 7 link[1]!ping,true sends ping,true on link[1]",
        "4 init(0) line 7 wake!link[1] sends link[1] on wake to Server(1) at model.pml:4; Server(1):from = link[1]",
        "5 Server(1) line 4 from?kind,_ receives ping,true from link[1]; kind = ping",
        "6 Server(1) line 4 seen[1]++ seen[1] = 1",
        "seen = [0, 1], link[0] = [], link[1] = [(ping, false)]",
        "Server(1) at model.pml:6, from = link[1], kind = ping",
        "Server(1) is stuck at model.pml:6: from?pong,_ (first in link[1] is ping,false)",
        "init(0) has finished",
    } <= set(shown)


def test_the_failing_assert_and_the_messages_in_json(machine_of):
    machine = machine_of(EXCHANGE)
    (result,) = report_json(report(machine, Path(*run_until_stuck(machine)), "assertions", GoalKind.STEP))["results"]
    init, server = {"name": "init", "pid": 0}, {"name": "Server", "pid": 1}
    steps = result["trace"]
    assert (result["broken"], result["broken_at"]) == ("assert(kind == pong)", "model.pml:5")
    assert (steps[1]["process"], steps[1]["started"]) == (init, server)
    assert steps[4]["message"] == {"channel": "wake", "fields": ["link[1]"], "sender": init, "receiver": server}
    assert steps[5]["message"] == {"channel": "link[1]", "fields": ["ping", "true"], "receiver": server}
    assert steps[5]["state"]["link[1]"] == [{"#tup": ["ping", False]}]


def test_a_lasso_that_repeats_a_stuck_state(machine_of):
    machine = machine_of(EXCHANGE)
    states, keys = run_until_stuck(machine)
    shown = lines(report(machine, Path(states, [*keys, None], len(keys)), "twice", GoalKind.TEMPORAL))
    assert "From step 8 no process can move, so the last state repeats for ever" in shown


def test_a_lasso_shows_every_step_of_its_loop(machine_of):
    machine = machine_of("byte x = 2; init { do :: x = (x + 1) % 2 od }\nltl big { <> (x == 3) }")
    states, keys = list(machine.initial_states()), []
    for _ in range(3):
        (move,) = machine.moves(states[-1])
        states.append(move.state)
        keys.append(move.key)
    shown = lines(report(machine, Path(states[:-1], keys, 1), "big", GoalKind.TEMPORAL))
    start = shown.index("The loop starts here")
    assert [line.split()[0] for line in shown[start - 1 : start + 3]] == ["1", "The", "2", "3"]
    assert shown[start + 3] == "Back to step 2, for ever"


def test_a_corrupted_trace_is_caught(machine_of):
    machine = machine_of(EXCHANGE)
    states, keys = run_until_stuck(machine)
    with pytest.raises(InternalFault):
        Replay(machine, Path(states[:2] + states[3:], keys[:2] + keys[3:]))


def test_a_channel_variable_is_shown_once_it_holds_another_channel(machine_of):
    machine = machine_of("chan a = [1] of { bit }; chan b = [1] of { bit }; init { a = b; a!1; false }")
    states, _ = run_until_stuck(machine)
    shown = {name: value.text for name, value in machine.show(states[-1]).items()}
    assert shown == {"a (variable)": "b", "a": "[]", "b": "[1]", "init(0)": "at model.pml:1"}
    assert "a (variable)" not in machine.show(states[0])


def test_a_long_run_leaves_out_steps_with_no_effect(machine_of):
    machine = machine_of("byte x; init { do :: x < 20 -> x++ :: else -> break od; skip; false }")
    shown = lines(report(machine, Path(*run_until_stuck(machine)), "deadlock", GoalKind.DEADLOCK))
    assert "Steps in model.pml (without 21 that change no variable; --full-trace has all)" in shown
    assert [line.split()[0] for line in shown if line[:1].isdigit()] == [str(n) for n in range(2, 43, 2)]
