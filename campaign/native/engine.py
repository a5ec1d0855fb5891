"""The models of the suites `tla` and `promela`, many times as fast without the symbolic engines."""

from __future__ import annotations

from random import Random

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison
from campaign.promela_programs import program
from campaign.tla import specification


def either_language(random: Random) -> Sample:
    return random.choice((specification, program))(random)


def examine(case: Case) -> list[str]:
    with engines.reusing():
        comparison = Comparison(case)
        if case.number % 2:
            comparison.search(comparison.model.property_names, shortest=True)
        else:
            comparison.count_states()
        return comparison.disagreements()


SUITE = Suite(either_language, examine, 10_000, FLOORS)
FAULTS = [
    Fault(
        "machine code compares values of different kinds",
        "tla/native/kernel/words.py",
        "if min(one, other) != OUTSIDER and not is_untyped(a if one < other else b):",
        "if False:",
    ),
    Fault(
        "machine code ignores an action constraint",
        "engines/enumeration/expansion.py",
        "Entry(at).is_allowed = all_pass(rules.action_constraints)",
        "all_pass(rules.action_constraints)",
    ),
    Fault(
        "a successor runs on past an accept label in an atomic",
        "promela/native/kernel/steps.py",
        "if point_of(frame).is_accepting:",
        "if False:",
    ),
]
