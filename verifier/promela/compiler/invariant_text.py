"""An engine's invariant in the words that `frontend/invariants.py` reads.

The text is an inductive invariant of the model itself, if the system merges no private statements and resets no locals.
It states the guessed ranges too, since the engine's lemmas rest on them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.core.regions import Region, Values
from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.encoding import Encoding
from verifier.promela.compiler.guess import full_span, new_channels, type_of
from verifier.promela.compiler.layout import Cell, Channel, Process
from verifier.promela.holding import resting_places
from verifier.promela.properties import transitions_of
from verifier.promela.reads import written

_RELATIONS = {"=": ("==", "!="), "#": ("!=", "=="), "<=": ("<=", ">"), ">=": (">=", "<")}

Fact = tuple[str, str]  # a condition and its opposite


class _Reading(NamedTuple):
    """How a formula reads a cell. A cell that is not in use holds its least value, which a formula cannot read."""

    text: str
    unused: tuple[Fact, ...] = ()  # it is not in use where any of these is true
    is_zero_if_unused: bool = True


def can_be_stated(encoding: Encoding) -> bool:
    """Whether each state of the system is one at which a formula is judged, and each process has a name of its own."""
    names = [process.name for process in encoding.layout.processes.values()]
    detail = encoding.detail
    return (
        detail.states_invariant
        and (detail.is_stepwise or not encoding.interrupted_at)
        and len(set(names)) == len(names)
    )


class InvariantText:
    def __init__(self, encoding: Encoding) -> None:
        self._program, self._layout, self._is_stepwise = encoding.program, encoding.layout, encoding.detail.is_stepwise
        self._processes = {each.pc.variable: each for each in self._layout.processes.values()}
        self._readings = {cell: reading for cell, reading in self._all_readings() if cell.is_stored}
        self._cells = {cell.variable: cell for cell in self._readings}

    def lemmas(self, regions: Sequence[Region]) -> list[str]:
        lemmas = list(self._ranges())
        for region in regions:
            facts = [fact for variable, values in region.items() for fact in self._facts(variable, values)]
            conclusion = facts.pop()[1] if facts else "false"
            lemmas.append(f"{' && '.join(text for text, _ in facts)} -> {conclusion}" if facts else conclusion)
        return lemmas

    def _ranges(self) -> Iterator[str]:
        if self._is_stepwise:  # to mention it is to speak of the states inside atomic sequences too
            yield f"{p.Internal.ATOMIC.value} <= {self._layout.holder.value.hi}"
        for process in self._processes.values():
            possible = process.seat.proctype.nodes if self._is_stepwise else resting_places(process.seat.proctype)
            if never := [
                node for node in process.seat.proctype.nodes if node in possible and node not in process.codes
            ]:
                yield self._among(process, [None, *process.codes], never)[0]
        for cell, reading in self._readings.items():
            if cell.place is None:
                continue
            type_, lo, hi = type_of(cell.place.family), int(cell.value.lo), int(cell.value.hi)
            if type_ and type_.name == "chan" and lo == hi:  # an induction infers this
                continue
            least, most = full_span(type_) if type_ else (0, self._most(cell))
            bounds = [("=", lo)] if lo == hi else [(">=", lo)] * (lo > least) + [("<=", hi)] * (hi < most)
            if bounds and least < most:
                yield from (text for text, _ in _guarded(reading, bounds, if_unused=True, if_zero=lo <= 0 <= hi))

    def _most(self, cell: Cell) -> int:
        lengths = {channel.length: channel.type.capacity for channel in self._layout.channels}
        return lengths.get(cell, p.MAX_PROCESSES)

    def _facts(self, variable: Term, values: Values) -> list[Fact]:
        if process := self._processes.get(variable):
            places = dict[p.Node | None, int]([(None, 0), *process.codes.items()])
            allowed = [node for node, code in places.items() if values.has(code)]
            return [self._among(process, allowed, [node for node, code in places.items() if not values.has(code)])]
        cell = self._cells[variable]
        return _guarded(self._readings[cell], values.comparisons(variable), values.has(cell.rest.value), values.has(0))

    # Places

    def _among(self, process: Process, allowed: Sequence[p.Node | None], others: Sequence[p.Node | None]) -> Fact:
        """None stands for a process that does not exist."""
        named = min(allowed, others, key=len)
        text = " || ".join(self._at(process, node) for node in named) or "false"
        text = f"({text})" if len(named) > 1 else text
        return (text, f"!{text}") if named is allowed else (f"!{text}", text)

    def _at(self, process: Process, node: p.Node | None) -> str:
        name, nodes = _name_of(process), process.seat.proctype.nodes
        if node is None:
            has_label = any("none" in each.labels for each in nodes)
            return f"!({' || '.join(self._at(process, each) for each in nodes)})" if has_label else f"{name}@none"
        for place in (*sorted(node.labels), str(node.location.line)):
            if sum(each.is_at(place) for each in nodes) == 1:
                with suppress(InputError):  # a formula cannot name every label
                    self._program.formula(f"{name}@{place}")
                    return f"{name}@{place}"
        return f"{name}@{node.place}"

    # Data

    def _all_readings(self) -> Iterator[tuple[Cell, _Reading]]:
        layout, part = self._layout, p.Internal
        internals = {layout.holder: part.ATOMIC, layout.timed_out: part.TIMED_OUT, layout.claim: part.CLAIM}
        yield from ((cell, _Reading(each.value)) for cell, each in (internals | {layout.refused: part.REFUSED}).items())
        yield layout.last, _Reading("_last")
        for variable, cells in layout.globals.items():
            names = (re.sub(r"^\((no)?trace\)", "_trace", name) for name in variable.element_names())
            yield from zip(cells, map(_Reading, names), strict=True)
        for process in self._processes.values():
            absent = ((self._at(process, None), f"!{self._at(process, None)}"),)
            for variable, cells in process.locals.items():
                readings = (_Reading(f"{_name_of(process)}:{name}", absent) for name in variable.element_names())
                yield from zip(cells, readings, strict=True)
            for channel in process.channels:
                yield from _channel_readings(channel, str(channel.number), absent)
        changed = {place.variable for each in transitions_of(self._program) for place in written(each.statement)}
        for channel, new in zip(layout.channels, new_channels(self._program.setup), strict=False):
            yield from _channel_readings(
                channel, str(channel.number) if new.place.variable in changed else new.name, ()
            )


def _name_of(process: Process) -> str:
    return f"{process.seat.proctype.name}[{process.seat.pid}]"


def _channel_readings(channel: Channel, name: str, absent: tuple[Fact, ...]) -> Iterator[tuple[Cell, _Reading]]:
    """While its process is absent, another's channel may have its number."""
    length = f"{p.Internal.LENGTH.value}({name})" if name.isdigit() else f"len({name})"
    yield channel.length, _Reading(length, absent, not absent)
    for end, cell in enumerate(channel.owners):
        yield cell, _Reading(f"{p.Internal.OWNER.value}({name}, {end})", absent, not absent)
    for position, message in enumerate(channel.messages):
        unused = (*absent, (f"{length} <= {position}", f"{length} > {position}"))
        for field, cell in enumerate(message):
            if position < channel.length.value.hi:
                yield cell, _Reading(f"{p.Internal.FIELD.value}({name}, {position}, {field})", unused, not absent)


def _guarded(reading: _Reading, bounds: Sequence[tuple[str, int]], if_unused: bool, if_zero: bool) -> list[Fact]:
    """Facts that together say that a cell is within bounds, given whether it counts as so when unused, and when 0."""
    name = reading.text
    facts = [(f"{name} {_RELATIONS[op][0]} {number}", f"{name} {_RELATIONS[op][1]} {number}") for op, number in bounds]
    if not reading.unused or (reading.is_zero_if_unused and if_unused == if_zero):
        return facts
    if not if_unused:
        return [*((used, unused) for unused, used in reading.unused), *facts]
    either = f"({' || '.join(text for text, _ in reading.unused)} || {' && '.join(text for text, _ in facts)})"
    return [(either, f"!{either}")] if facts else []
