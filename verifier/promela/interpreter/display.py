"""States in the model's own words."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from verifier.core.results import Actor, Change, Shape, Shown
from verifier.promela import program as p
from verifier.promela.interpreter.layout import (
    PROCESSES,
    ChannelView,
    Layout,
    ProcessView,
    Snapshot,
    State,
    Values,
    new_channels,
)

_MOST_REMEMBERED = 20_000


@lru_cache(1 << 12)
def _number(value: int) -> Shown:
    return Shown(str(value), value)


def _listed(items: Sequence[Shown], shape: Shape = Shape.ARRAY) -> Shown:
    return Shown(f"[{', '.join(item.text for item in items)}]", [item.json for item in items], shape, tuple(items))


def _nested(elements: Sequence[Shown], dimensions: Sequence[int]) -> Shown:
    if not dimensions:
        return elements[0]
    stride = len(elements) // dimensions[0]
    return _listed([_nested(elements[i : i + stride], dimensions[1:]) for i in range(0, len(elements), stride)])


class _Held(NamedTuple):
    prefix: str  # the process, for a local
    variable: p.Variable
    values: Values

    @property
    def name(self) -> str:
        return self.prefix + self.variable.name.removesuffix("[]")


class Views:
    """The views of a program's states. A step changes little, so what a long trace shows is mostly remembered."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.of = layout, lru_cache(4)(partial(View, self))
        self.actor, self.channels_of = cache(Actor), cache(_channels_of)
        self.shown: dict[Hashable, dict[str, Shown]] = {}
        self.queues: dict[Hashable, Shown] = {}


class View:
    """One state, with names for its processes and channels."""

    def __init__(self, views: Views, state: State) -> None:
        program = views.layout.program
        self._mtypes, self._remembered, self._frames = program.mtypes, views.shown, state[PROCESSES]
        self._queues = views.queues
        self._snapshot: Snapshot = views.layout.snapshot(state)
        self.processes = self._snapshot.processes
        self.channels = self._snapshot.channels
        self.actors = [views.actor(process.proctype.name, pid) for pid, process in enumerate(self.processes)]
        self.channel_names = list(views.channels_of(program.setup, None))
        for pid, process in enumerate(self.processes):
            self.channel_names += views.channels_of(process.proctype.setup, pid, process.proctype.name)

    def value(self, value: int, type_: p.Type) -> Shown:
        if type_.name == "bool" and value in (0, 1):
            return Shown("true" if value else "false", bool(value))
        if type_.name == "mtype" and (name := self._mtypes.get(type_.family, {}).get(value)):
            return Shown(name, name)
        if type_.name == "chan" and 0 < value <= len(self.channel_names):
            return Shown(self.channel_names[value - 1], self.channel_names[value - 1])
        return _number(value)

    def fields(self, message: Values, kind: p.ChannelType) -> list[Shown]:
        return [self.value(value, type_) for value, type_ in zip(message, kind.fields, strict=True)]

    def shown(self) -> dict[str, Shown]:
        shown, names = dict[str, Shown](), tuple(self.channel_names)
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        for variable, values in self._snapshot.globals.items():
            key = variable, values, names if variable.type.name == "chan" else ()
            if key not in self._remembered:
                self._remembered[key] = dict(self._variables("", {variable: values}))
            shown |= self._remembered[key]
        for name, channel in zip(self.channel_names, self.channels, strict=True):
            if channel.type.capacity:
                shown[name] = self._contents(channel)
        for actor, process, frame in zip(self.actors, self.processes, self._frames, strict=True):
            named = [
                names[x - 1 : x] for each, held in process.locals.items() if each.type.name == "chan" for x in held
            ]
            if (place := (actor.pid, frame, *named)) not in self._remembered:
                own = self._variables(f"{actor}:", process.locals)
                self._remembered[place] = {str(actor): _whereabouts(process), **dict(own)}
            shown |= self._remembered[place]
        if self._snapshot.has_claim:
            shown["(claim)"] = Shown("running", "running")
        return shown

    def changes_to(self, later: View) -> Iterator[Change]:
        """Of the variables and channels that both states have."""
        for old, new in zip(self._held(later), later._held(self), strict=False):
            if old.values != new.values and old.variable is new.variable:
                type_ = old.variable.type
                for name, before, after in zip(old.variable.element_names(), old.values, new.values, strict=True):
                    if before != after:
                        texts = self.value(before, type_).text, later.value(after, type_).text
                        yield Change(later._key(new), old.prefix + name, *texts)
        for name, was, now in zip(self.channel_names, self.channels, later.channels, strict=False):
            if was.messages != now.messages:
                yield Change(name, name, self._contents(was).text, later._contents(now).text)

    def _held(self, other: View) -> Iterator[_Held]:
        """The variables, without the globals and the processes that are the same in the other state."""
        theirs = other._snapshot.globals
        yield from (_Held("", each, own) for each, own in self._snapshot.globals.items() if own != theirs[each])
        for actor, process, own, others in zip(self.actors, self.processes, self._frames, other._frames, strict=False):
            if own != others:
                yield from (_Held(f"{actor}:", *item) for item in process.locals.items())

    def _key(self, held: _Held) -> str:
        """A channel's contents go under the name that it was declared with, so its variable needs another."""
        return f"{held.name} (variable)" if held.name in self.channel_names else held.name

    def _variables(self, prefix: str, variables: Mapping[p.Variable, Values]) -> Iterator[tuple[str, Shown]]:
        for variable, values in variables.items():
            elements = [self.value(value, variable.type) for value in values]
            is_channel = variable.type.name == "chan"
            if is_channel and [each.text for each in elements] == [prefix + name for name in variable.element_names()]:
                continue  # it still holds the channels that it declared
            yield self._key(_Held(prefix, variable, values)), _nested(elements, variable.dimensions)

    def _contents(self, channel: ChannelView) -> Shown:
        if (key := (id(channel.type), channel.messages, *self.channel_names)) not in self._queues:
            if len(self._queues) > _MOST_REMEMBERED:
                self._queues.clear()
            self._queues[key] = self._queue(channel)
        return self._queues[key]

    def _queue(self, channel: ChannelView) -> Shown:
        messages = []
        for message in channel.messages:
            fields = self.fields(message, channel.type)
            whole = Shown(f"({', '.join(field.text for field in fields)})", {"#tup": [field.json for field in fields]})
            messages.append(fields[0] if len(fields) == 1 else whole)
        return _listed(messages, Shape.CHANNEL)


def _channels_of(setup: Sequence[p.SetupStep], pid: int | None, proctype: str = "") -> list[str]:
    prefix = "" if pid is None else f"{Actor(proctype, pid)}:"
    return [prefix + new.name for new in new_channels(setup)]


def _whereabouts(process: ProcessView) -> Shown:
    text = "finished" if process.node is process.proctype.end else f"at {process.node.location}"
    return Shown(text, text, Shape.PROCESS)
