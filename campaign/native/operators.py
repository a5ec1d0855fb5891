"""Every operator of TLA+ and its library in machine code, which must give the interpreter's value or fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from campaign import engines
from campaign.language import Case, Fault, Suite
from campaign.tla.operator_calls import ROWS, calls
from campaign.tla.operators import UNDEFINED, call_names, has_value, interpreted, text_of
from verifier import api
from verifier.core.model import Model, State
from verifier.core.native import Twin
from verifier.engines.enumeration.program import Program, compiled
from verifier.engines.job import Job

_TRIES = 3  # machine code fails once at each place where the interpreter gives a warning


def _answer(program: Program, twin: Twin, row: bytes) -> bool | None:
    program.runtime.make_room()
    answers = (program.answer(twin, row, row) for _ in range(_TRIES))
    return next((each for each in answers if each is not None), None)


def truths(model: Model, predicates: Sequence[str], states: Sequence[State]) -> dict[tuple[str, State], bool | None]:
    """What machine code says of each predicate in each state. None if it fails."""
    found = {}
    with compiled(Job(model, predicates)) as program:
        for predicate in predicates:
            twins = [program.native.twins[goal.test] for goal in program.watch.open[predicate].goals]
            for state in states:
                answers = (_answer(program, twin, program.row_of(state)) for twin in twins)
                found[predicate, state] = next((each for each in answers if not each), True)
    return found


def examine(case: Case) -> Iterator[str]:
    with engines.reusing():
        model = api.load(case.path)
    wanted = {name: {row: interpreted(model, f"{name}_{row}", row) for row in ROWS} for name in call_names(model)}
    predicates = {name: has_value(name, values) for name, values in wanted.items()}
    found = truths(model, list(predicates.values()), [(row,) for row in ROWS])
    for name, values in wanted.items():
        for row, value in values.items():
            truth = found[predicates[name], (row,)]
            if value != UNDEFINED:
                case.count("native", truth is not None)
            if truth is not None and (value == UNDEFINED or not truth):
                yield f"{text_of(model, f'{name}_{row}')} is {value}, but has another value in machine code"


SUITE = Suite(calls, examine, 300, {"native": 0.95})
FAULTS = [
    Fault(
        "a set difference keeps what both have",
        "tla/native/kernel/sets.py",
        "how == CUP, how != CAP, how != MINUS))",
        "how == CUP, how != CAP, 1))",
    ),
]
