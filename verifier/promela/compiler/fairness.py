"""Weak fairness for each pid, read off the moves that commands are made of. The interpreter states its rules."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from verifier.core.properties import Fairness
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.promela.compiler.encoding import trail_of


def with_fairness(system: System) -> tuple[System, list[Fairness[Term]]]:
    """The system with an event for each pid that moves."""
    terms = system.terms
    events: dict[int, Term] = {}
    guards: dict[int, list[Term]] = {}
    commands = []
    for command in system.commands:
        trail: tuple[tuple[Term, Any], ...] = trail_of(command)
        moved: dict[int, list[Term]] = {}
        for held, key in trail:
            for pid in key[::2]:
                moved.setdefault(pid, []).append(held)
        for _, key in trail[:1]:
            guards.setdefault(key[0], []).append(command.guard)
        events |= {pid: terms.bool_var(f"(process {pid} moves)") for pid in moved if pid not in events}
        raised = {events[pid]: terms.any(cases) for pid, cases in moved.items()}
        commands.append(replace(command, events={**command.events, **raised}))
    fairness = [Fairness(f"process {pid}", False, terms.any(cases), events[pid]) for pid, cases in guards.items()]
    return replace(system, commands=tuple(commands), events=(*system.events, *events.values())), fairness
