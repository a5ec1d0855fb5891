"""Which transitions of a process are executable, as generated functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from verifier.promela import program as p
from verifier.promela.interpreter.effects import ENTER, Effects
from verifier.promela.interpreter.expressions import Expressions
from verifier.promela.interpreter.layout import Layout
from verifier.promela.interpreter.runtime import Function, Namespace

# A step that can be taken: its effect, and its move's key without the leading pid.
Step = tuple[Function, tuple[object, ...]]


def _decided(
    wanted: Sequence[p.Transition], guard: Callable[[p.Transition], str], flags: dict[p.Transition, str]
) -> Iterator[str]:
    """Lines that set a flag for each transition, after those that it yields to. `flags` gets their names."""
    for transition in wanted:
        if transition not in flags:
            yield from _decided(transition.yields_to, guard, flags)
            flags[transition] = f"x{len(flags)}"
            tests = [*(f"not {flags[other]}" for other in transition.yields_to), guard(transition)]
            yield f"{flags[transition]} = {' and '.join(tests)}"


class Guards:
    def __init__(self, layout: Layout, names: Namespace, expressions: Expressions, effects: Effects) -> None:
        self._layout = layout
        self._names = names
        self._expressions = expressions
        self._effects = effects
        self._effect = cache(effects.step)

    def steps(self, point: int, only: p.Transition | None = None, obeys_provided: bool = True) -> Function:
        """`(s, pid, t)` to the Steps of a process at this point."""
        proctype, node = self._layout.points[point]
        wanted = [only] if only else node.transitions
        flags: dict[p.Transition, str] = {}
        lines = [*self._opening(proctype.provided if obeys_provided else None), *_decided(wanted, self._guard, flags)]
        for transition in wanted:
            flag = flags[transition]
            step = self._names.name((self._effect(proctype, transition), (transition,)))
            if self._layout.program.has_rendezvous and isinstance(transition.statement, p.Send):
                lines.append(f"if {flag}: steps += [{step}] if {flag} is True else {flag}")
            else:
                lines.append(f"if {flag}: steps.append({step})")
        if node is proctype.end:
            removal = self._names.name((self._effects.removal(proctype), (None,)))
            lines.append(f"if pid == len(ps) - 1: steps.append({removal})")
        return self._names.define("s, pid, t", [*lines, "return steps"])

    def receipts(self, point: int) -> Function | None:
        """`(s, pid, t, channel index, message)` to the deliveries and receives that accept a rendezvous offer."""
        proctype, node = self._layout.points[point]
        wanted = [transition for transition in node.transitions if isinstance(transition.statement, p.Receive)]
        if not wanted:
            return None
        flags: dict[p.Transition, str] = {}
        lines = [*self._opening(proctype.provided), *_decided(wanted, self._accepts, flags)]
        for transition in wanted:
            receipt = self._names.name((self._effects.delivery(proctype, transition), transition))
            lines.append(f"if {flags[transition]}: steps.append({receipt})")
        return self._names.define("s, pid, t, n, m", [*lines, "return steps"])

    def is_ready(self, point: int) -> Function:
        """`(s, pid, t)` to whether a process at this point keeps those of a lower priority from moving."""
        proctype, node = self._layout.points[point]
        lines = list(ENTER)
        if proctype.clause:
            lines.append(f"if not {self._expressions.test(proctype.clause)}: return False")
        lines += [f"if {self._guard(transition)}: return True" for transition in node.transitions]
        return self._names.define("s, pid, t", [*lines, f"return {node is proctype.end} and pid == len(ps) - 1"])

    def _opening(self, provided: p.Expr | None) -> Iterator[str]:
        yield from (*ENTER, "steps = []")
        if provided:  # a d_step is one step, so the clause is not tested inside it
            yield f"if holder >= 0 and not {self._expressions.test(provided)}: return steps"

    def _guard(self, transition: p.Transition) -> str:
        """For a rendezvous send, the value is the list of its handshakes."""
        match statement := transition.statement:
            case p.Condition():
                return self._expressions.test(statement.test)
            case p.Receive():
                return self._expressions.has_message(statement)
            case p.Send():
                channel, n = self._expressions.channel(statement.channel)
                if not self._layout.program.has_rendezvous:
                    return f"len(qs[{channel}]) < capacities[ks[{n}]]"
                offer = (
                    f"handshakes(s, pid, t, {self._names.name(transition)}, {n}, {self._effects.message(statement, n)})"
                )
                return f"(len(qs[{n}]) < capacities[ks[{n}]] if capacities[ks[{channel}]] else {offer})"
        return "True"

    def _accepts(self, transition: p.Transition) -> str:
        """While an offer stands, nothing is executable but a receive of it."""
        receive = transition.statement
        if not isinstance(receive, p.Receive) or receive.keeps:
            return "False"
        channel, _ = self._expressions.channel(receive.channel)
        return f"{channel} == n and {self._expressions.matches('m', receive.patterns, receive.channel.location)}"
