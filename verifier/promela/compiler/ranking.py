"""Whether a process of a higher priority could move. Processes and statements are tried in order, as in `pan`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial

from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.expressions import At, Expressions
from verifier.promela.compiler.layout import Cell, Process, load
from verifier.promela.reads import subexpressions, system_values


def _sees_places(proctype: p.Proctype) -> bool:
    """Whether it may read where another process is."""
    roots = [proctype.clause, *(each.statement for node in proctype.nodes for each in node.transitions)]
    asks = any(isinstance(part, p.RemoteLabel | p.ProcessQuery) for part in subexpressions(roots))
    return asks or "np_" in system_values(roots)


class Ranking:
    def __init__(self, expressions: Expressions, is_executable: Callable[[Process, p.Transition, At], Term]) -> None:
        self._expressions, self._is_executable = expressions, is_executable
        self._layout, self._terms = expressions.layout, expressions.terms
        self._sees_places = cache(_sees_places)
        self._known: dict[Hashable, tuple[Term, Term]] = {}  # where a process is ready, and where that is undefined

    def is_outranked(self, at: At, priority: Term) -> Term:
        assert at.process
        others = (each for each in self._layout.processes.values() if each.seat.pid != at.process.seat.pid)
        return self._any_in_turn(at, (partial(self._outranks, each, priority, at.process.pc) for each in others))

    def _any_in_turn(self, at: At, tests: Iterable[Callable[[At], Term]]) -> Term:
        """Each test is evaluated only where those before it are false."""
        found = self._terms.false
        for test in tests:
            found = self._terms.or_(found, test(self._expressions.where(at, self._terms.not_(found))))
        return found

    def _outranks(self, process: Process, priority: Term, askers_place: Cell, at: At) -> Term:
        terms, expressions = self._terms, self._expressions
        is_higher = terms.lt(priority, load(at.store, process.priority))
        if (is_higher := terms.and_(self._layout.exists(at.store, process), is_higher)) is terms.false:
            return is_higher
        # Tuning: most steps start with a store that holds only the asker's place, so they can share one answer.
        hidden = None if self._sees_places(process.seat.proctype) else askers_place
        store = {cell: value for cell, value in at.store.items() if cell is not hidden}
        if (key := (process, at.timeout, frozenset(store.items()))) not in self._known:
            noted, expressions.errors = expressions.errors, []
            self._known[key] = self._is_ready(At(store, process, terms.true, at.timeout)), terms.any(expressions.errors)
            expressions.errors = noted
        is_ready, is_undefined = self._known[key]
        expressions.require(expressions.where(at, is_higher), terms.not_(is_undefined))
        return terms.and_(is_higher, is_ready)

    def _is_ready(self, at: At) -> Term:
        assert at.process
        terms, layout, process, proctype = self._terms, self._layout, at.process, at.process.seat.proctype
        allowed, cases = self._expressions.truth(proctype.clause, at) if proctype.clause else terms.true, []
        for node in proctype.nodes:
            there = terms.and_(allowed, layout.is_at(at.store, process, node))
            if node is proctype.end:
                goes_on = layout.is_youngest(at.store, process)
            else:
                tests = (partial(self._is_executable, process, each) for each in node.transitions)
                goes_on = self._any_in_turn(self._expressions.where(at, there), tests)
            cases.append(terms.and_(there, goes_on))
        return terms.any(cases)
