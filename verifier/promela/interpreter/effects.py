"""What statements do, as generated functions from a state to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from verifier.promela import program as p
from verifier.promela.holding import may_let_go
from verifier.promela.interpreter.expressions import UNPACK, Code, Expressions, stored, unknown
from verifier.promela.interpreter.layout import PRIORITY, TIMED_OUT, Layout, State, new_channels, size
from verifier.promela.interpreter.runtime import Function, Namespace
from verifier.promela.reads import written

ENTER = (UNPACK, "l = ps[pid]")


class Effects:
    def __init__(self, layout: Layout, names: Namespace, expressions: Expressions, keeps_last: bool) -> None:
        self._layout = layout
        self._names = names
        self._expressions = expressions
        self._keeps_last = keeps_last
        self._packers = names.name([self._packer(kind) for kind in layout.channel_types])
        self._creator = cache(self._make_creator)

    def initial_state(self, has_claim: bool) -> State:
        program = self._layout.program
        start = [UNPACK, "g = list(g)", "pid = l = None", "t = 0", *self._setup(program.setup)]
        setup = self._names.define("s", [*start, "return tuple(g), ps, qs, ks, 0, 0"])
        state: State = setup(
            ((0,) * self._layout.global_size + self._layout.after_globals(has_claim), (), (), b"", 0, 0)
        )
        for proctype in program.initial_processes:
            zeros = (0,) * sum(map(size, proctype.parameters))
            values, frames, queues, kinds = self._creator(proctype)(state, zeros, proctype.location)
            state = (values, frames, queues, kinds, 0, 0)
        return state

    def step(self, proctype: p.Proctype, transition: p.Transition) -> Function:
        """`(s, pid, t)` to the next state, given that the transition is executable and no rendezvous."""
        return self._function("s, pid, t", proctype, transition, self._statement(transition))

    def delivery(self, proctype: p.Proctype, transition: p.Transition) -> Function:
        """The receiver's half of a handshake: `(s, pid, t, message)` to the next state."""
        assert isinstance(transition.statement, p.Receive)
        return self._function("s, pid, t, m", proctype, transition, self._stores(transition.statement))

    def announcement(self, send: p.Send) -> Function:
        """`(s, pid, t, message)` to the globals, once the trace assertion has seen the sender's half of a handshake."""
        return self._names.define("s, pid, t, m", [*ENTER, "g = list(g)", *self._traced(send), "return tuple(g)"])

    def removal(self, proctype: p.Proctype) -> Function:
        owned = len(new_channels(proctype.setup))
        channels = f"qs[:-{owned}], ks[:-{owned}]" if owned else "qs, ks"
        values = f"g[:-{owned * len(p.End)}]" if owned and self._layout.reservations else "g"
        last = "pid" if self._keeps_last else "0"
        return self._names.define("s, pid, t", [UNPACK, f"return {values}, ps[:-1], {channels}, 0, {last}"])

    def message(self, send: p.Send, n: str) -> str:
        """Source for the message, as the channel of index `n` would store it."""
        return self._packed(send, n, self._values(send.values))

    def _function(
        self, parameters: str, proctype: p.Proctype, transition: p.Transition, body: Iterable[str]
    ) -> Function:
        writes_globals = any(place.variable.is_global for place in written(transition.statement))
        lines = [UNPACK, "l = list(ps[pid])", *["g = list(g)"] * writes_globals, *body]
        lines += [f"l[0] = {self._layout.point_of[transition.target]}", "ps = list(ps)", "ps[pid] = tuple(l)"]
        lasting = "" if self._layout.has_claim == "0" else f" + {TIMED_OUT} * t * {self._layout.has_claim}"
        holders = {p.Hold.ATOMIC: f"pid + 1{lasting}", p.Hold.D_STEP: f"-pid - 1 - {TIMED_OUT} * t"}
        holder = holders.get(transition.hold, "0")
        last = "pid" if self._keeps_last and transition.hold is not p.Hold.D_STEP else "last"
        state = f"({'tuple(g)' if writes_globals else 'g'}, tuple(ps), qs, ks, {holder}, {last})"
        if may_let_go(proctype, transition):
            state = f"settled({state}, pid)"
        return self._names.define(parameters, [*lines, f"return {state}"])

    def _statement(self, transition: p.Transition) -> Iterator[str]:
        expressions = self._expressions
        match statement := transition.statement:
            case p.Assign():
                yield from self._setup([statement])
            case p.Assert():
                yield expressions.test(statement.test)
            case p.Print():
                yield self._values(statement.arguments)
            case p.Send():
                channel, n = expressions.channel(statement.channel)
                yield from (channel, f"values = {self._values(statement.values)}")
                yield f"m = {self._packed(statement, n, 'values')}"
                yield from self._traced(statement)
                queue = f"inserted(qs[{n}], values, m)" if statement.is_sorted else f"qs[{n}] + (m,)"
                yield f"qs = qs[:{n}] + ({queue},) + qs[{n} + 1:]"
            case p.Receive():
                channel, n = expressions.channel(statement.channel)
                yield f"queue = qs[{channel}]"
                yield f"i = {expressions.position('queue', statement)} - 1" if statement.anywhere else "i = 0"
                yield "m = queue[i]"
                yield from self._stores(statement)
                if not statement.keeps:
                    yield f"qs = qs[:{n}] + (queue[:i] + queue[i + 1:],) + qs[{n} + 1:]"
            case p.Run():
                create, at = self._names.name(self._creator(statement.process)), self._names.name(transition.location)
                yield f"g, ps, qs, ks = {create}(s, {self._values(statement.arguments)}, {at})"
                if statement.result:
                    yield from ["g = list(g)"] * statement.result.variable.is_global
                    yield self._store(statement.result, Code("(len(ps) - 1)", 0, p.MAX_PROCESSES))
            case p.SetPriority():
                arguments, at = self._values([statement.pid, statement.priority]), self._names.name(transition.location)
                yield f"ps = reranked(ps, *{arguments}, {at})"
                yield f"l[{PRIORITY}] = ps[pid][{PRIORITY}]"

    def _traced(self, statement: p.Send | p.Receive) -> Iterator[str]:
        return self._setup([statement.traced] if statement.traced else [])

    def _stores(self, receive: p.Receive) -> Iterator[str]:
        given, at = len(receive.patterns), self._names.name(receive.channel.location)
        yield f"if len(m) {'<' if receive.keeps else '!='} {given}: bad_fields({given}, len(m), {at})"
        yield from self._traced(receive)
        for field, pattern in enumerate(receive.patterns):
            if isinstance(pattern, p.Ref):
                yield self._store(pattern, unknown(f"m[{field}]"))

    def _store(self, place: p.Ref, value: Code) -> str:
        return f"{self._expressions.place(place)} = {stored(value, place.variable.type).text}"

    def _values(self, values: Iterable[p.Expr]) -> str:
        return f"({''.join(f'{self._expressions.value(value).text}, ' for value in values)})"

    def _packed(self, send: p.Send, n: str, values: str) -> str:
        return f"{self._packers}[ks[{n}]]({values}, {self._names.name(send.channel.location)})"

    def _packer(self, kind: p.ChannelType) -> Function:
        fields = "".join(f"{stored(unknown(f'm[{i}]'), type_).text}, " for i, type_ in enumerate(kind.fields))
        check = f"if len(m) != {len(kind.fields)}: bad_fields(len(m), {len(kind.fields)}, at)"
        return self._names.define("m, at", [check, f"return ({fields})"])

    def _setup(self, setup: Iterable[p.SetupStep]) -> Iterator[str]:
        for part in setup:
            if isinstance(part, p.Assign):
                yield from (self._store(place, self._expressions.value(value)) for place, value in part.parts)
            elif isinstance(part, p.NewChannel):
                yield from self._new_channel(part)
            else:
                yield from self._reservation(part)

    def _new_channel(self, new: p.NewChannel) -> Iterator[str]:
        at = self._names.name(new.place.location)
        yield f"if len(ks) >= {p.MAX_CHANNELS}: fail('more than {p.MAX_CHANNELS} channels', {at})"
        yield f"qs += ((),); ks += {bytes([self._layout.channel_types.index(new.type)])!r}"
        if self._layout.reservations:
            yield f"g += {[0] * len(p.End)}"
        yield self._store(new.place, Code("len(ks)", 1, p.MAX_CHANNELS))

    def _reservation(self, reserve: p.Reserve) -> Iterator[str]:
        layout, owner = self._layout, self._expressions.owner("n", reserve.end)
        yield f"n = {self._expressions.place(reserve.channel)} - 1"
        yield f"if 0 <= n < len(ks) and capacities[ks[n]] and {owner} in (0, pid + 1): {owner} = pid + 1"
        yield f"else: g[{layout.refused_at}] = {layout.reservations.index(reserve) + 1}"

    def _make_creator(self, proctype: p.Proctype) -> Function:
        """`(s, arguments, location)` to the globals, processes, queues and kinds with one more process."""
        lines = [
            UNPACK,
            f"if len(ps) >= {p.MAX_PROCESSES}: fail('more than {p.MAX_PROCESSES} processes', at)",
            f"l = [{self._layout.point_of[proctype.nodes[0]]}] + [0] * {self._layout.frame_sizes[proctype] - 1}",
            "pid = len(ps); ps += (l,); t = 0",
        ]
        types = [parameter.type for parameter in proctype.parameters for _ in range(size(parameter))]
        lines += [f"l[{i + 1}] = {stored(unknown(f'arguments[{i}]'), type_).text}" for i, type_ in enumerate(types)]
        lines += ["g = list(g)"] * bool(self._layout.reservations)
        lines += [*self._setup(proctype.setup), "return tuple(g), ps[:-1] + (tuple(l),), qs, ks"]
        return self._names.define("s, arguments, at", lines)
