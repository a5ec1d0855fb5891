"""The interpreter of a prepared model: its postconditions, and its traces as the model wants them shown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import cast

from verifier.core.errors import LocatedError
from verifier.core.model import State, Test
from verifier.core.properties import Census, Final, Property
from verifier.core.results import Change, Name, Shown, StepDescription, Trace, TraceState
from verifier.tla.display import differences, is_field, shown
from verifier.tla.hosting import counter
from verifier.tla.hosting.preparation import Prepared
from verifier.tla.hosting.printing import Printer, printing
from verifier.tla.interpreter import TlaMachine, runtime
from verifier.tla.rewriting import Builder
from verifier.tla.syntax import Expr, Op
from verifier.tla.traversal import defined_at
from verifier.tla.values import TRUE, Function, Value

_MOST_PRINTED = 20  # by a postcondition


class HostedMachine(TlaMachine):
    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared
        super().__init__(prepared.specification, prepared.host)

    def claim(self, name: Name) -> Property[Test]:
        if name in self.prepared.postconditions:
            return Property(name, (), at_end=partial(self._at_end, self.prepared.postconditions[str(name)]))
        return super().claim(name)

    def _at_end(self, postcondition: Expr, census: Census, states: Iterable[State]) -> Final:
        with self.host.lent() as host:
            if mark := self.prepared.mark:
                heights = (cast(int, self.evaluate(mark.height, state)) for state in states)
                host.registers[mark.register] = max(chain([mark.start], heights))
            host.census, host.printed = host.census or (lambda: census), []
            truth = Builder(postcondition.location).op(Op.AND, printing(self.specification)(postcondition))
            is_true = self.evaluate(truth) is TRUE
            printed = tuple(f"The POSTCONDITION prints {text}" for text in host.printed[:_MOST_PRINTED])
        return Final(is_true, defined_at(postcondition), printed)

    def show(self, state: State) -> dict[str, Shown]:
        return {name: value for name, value in super().show(state).items() if name != counter.NAME}

    def changes(self, state: State, successor: State) -> list[Change]:
        return [change for change in super().changes(state, successor) if change.variable != counter.NAME]

    def shaped(self, trace: Trace, states: Sequence[State]) -> Trace:
        if not trace.states:
            return trace
        with self.host.lent():
            if self._printer.has_output:
                trace = self._with_output(trace, states)
            if self.prepared.alias:
                trace = self._with_alias(trace, states, self.prepared.alias)
            if self.prepared.inputs and self.host.inputs.files:
                from verifier.tla.hosting.mismatch import mismatches

                run = [state for state, before in zip(states, [None, *states], strict=False) if state != before]
                trace = replace(trace, remarks=(*trace.remarks, *mismatches(self.prepared, run)))
        return trace

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self.specification, self.host)

    def _with_output(self, trace: Trace, states: Sequence[State]) -> Trace:
        first, *later = trace.states
        printer = self._printer
        output = "" if trace.skipped else printer.at_start(states[0])
        self._enter(trace, states, 0)
        output += printer.in_state(states[0])
        for number, each in enumerate(later):
            printed = printer.in_step(states[number], states[number + 1], each.step) if each.step else ""
            self._enter(trace, states, number + 1)
            if each.step and each.step.location:  # a stuttering step evaluates nothing
                printed += printer.in_state(states[number + 1])
                later[number] = replace(each, step=replace(each.step, output=printed))
        return replace(trace, states=(first, *later), output=output)

    def _enter(self, trace: Trace, states: Sequence[State], index: int) -> None:
        so_far = partial(states.__getitem__, slice(index + 1))
        self.host.enter(trace.skipped + index + 1, so_far, _action(trace.states[index].step))

    def _with_alias(self, trace: Trace, states: Sequence[State], alias: Expr) -> Trace:
        """As in TLC, the alias may read the next state, and the last state is followed by itself."""
        records: list[dict[Value, Value]] = []
        try:
            for index in range(len(trace.states)):
                self._enter(trace, states, index)
                record = self.evaluate(alias, states[index], states[min(index + 1, len(states) - 1)])
                is_record = isinstance(record, Function) and all(map(is_field, record.pairs))
                records.append(
                    record.pairs if isinstance(record, Function) and is_record else runtime.mismatch(record, "a record")
                )
        except LocatedError as problem:
            remark = f"The variables are shown, since the ALIAS fails in state {len(records)}: {problem}"
            return replace(trace, remarks=(*trace.remarks, remark))
        aliases = map(_alias_state, [records[0], *records], records)
        return replace(trace, states=tuple(replace(x, alias=y) for x, y in zip(trace.states, aliases, strict=True)))


def _alias_state(before: dict[Value, Value], now: dict[Value, Value]) -> TraceState:
    changes: list[Change] = []
    for name, value in now.items():
        is_new = name not in before
        changes += (
            [Change(str(name), str(name), "", shown(value).text)]
            if is_new
            else differences(str(name), before[name], value)
        )
    return TraceState(None, {str(name): shown(value) for name, value in now.items()}, tuple(changes))


def _action(step: StepDescription | None) -> Value:
    """`TLCGet("action")`."""
    at = step and step.location
    place = (at.line, at.column, at.end_line, at.end_column - 1, at.source.path.stem) if at else (0, 0, 0, 0, "")
    location = Function(dict(zip(("beginLine", "beginColumn", "endLine", "endColumn", "module"), place, strict=True)))
    return Function({"name": step.action.partition("(")[0] if step else "Init", "location": location})
