"""States in the model's own words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from verifier.core.results import Actor, Change, Shown
from verifier.promela import program as p
from verifier.promela.interpreter.layout import ChannelView, Layout, ProcessView, Snapshot, State, Values, new_channels


def _element_name(variable: p.Variable, indices: Sequence[int]) -> str:
    name = variable.name
    for index in indices:
        name = name.replace("[]", f"[{index}]", 1)
    return name


def _element_names(variable: p.Variable) -> list[str]:
    return [_element_name(variable, indices) for indices in product(*map(range, variable.dimensions))]


def _listed(items: Sequence[Shown]) -> Shown:
    return Shown(f"[{', '.join(item.text for item in items)}]", [item.json for item in items])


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


class View:
    """One state, with names for its processes and channels."""

    def __init__(self, layout: Layout, state: State) -> None:
        self._mtypes = layout.program.mtypes
        self._snapshot: Snapshot = layout.snapshot(state)
        self.processes = self._snapshot.processes
        self.channels = self._snapshot.channels
        self.actors = [Actor(process.proctype.name, pid) for pid, process in enumerate(self.processes)]
        self.channel_names = list(_declared(layout.program.setup, ""))
        for actor, process in zip(self.actors, self.processes, strict=True):
            self.channel_names += _declared(process.proctype.setup, f"{actor}:")

    def value(self, value: int, type_: p.Type) -> Shown:
        if type_.name == "bool" and value in (0, 1):
            return Shown("true" if value else "false", bool(value))
        if type_.name == "mtype" and (name := self._mtypes.get(type_.family, {}).get(value)):
            return Shown(name, name)
        if type_.name == "chan" and 0 < value <= len(self.channel_names):
            return Shown(self.channel_names[value - 1], self.channel_names[value - 1])
        return Shown(str(value), value)

    def fields(self, message: Values, kind: p.ChannelType) -> list[Shown]:
        return [self.value(value, type_) for value, type_ in zip(message, kind.fields, strict=True)]

    def shown(self) -> dict[str, Shown]:
        shown = dict(self._variables("", self._snapshot.globals))
        for name, channel in zip(self.channel_names, self.channels, strict=True):
            if channel.type.capacity:
                shown[name] = self._contents(channel)
        for actor, process in zip(self.actors, self.processes, strict=True):
            shown[str(actor)] = _whereabouts(process)
            shown.update(self._variables(f"{actor}:", process.locals))
        if self._snapshot.has_claim:
            shown["(claim)"] = Shown("running", "running")
        return shown

    def changes_to(self, later: View) -> Iterator[Change]:
        """Of the variables and channels that both states have."""
        for old, new in zip(self._held(), later._held(), strict=False):
            if old.values != new.values and old.variable is new.variable:
                type_ = old.variable.type
                for name, before, after in zip(_element_names(old.variable), old.values, new.values, strict=True):
                    if before != after:
                        texts = self.value(before, type_).text, later.value(after, type_).text
                        yield Change(later._key(new), old.prefix + name, *texts)
        for name, was, now in zip(self.channel_names, self.channels, later.channels, strict=False):
            if was.messages != now.messages:
                yield Change(name, name, self._contents(was).text, later._contents(now).text)

    def _held(self) -> Iterator[_Held]:
        yield from (_Held("", *item) for item in self._snapshot.globals.items())
        for actor, process in zip(self.actors, self.processes, strict=True):
            yield from (_Held(f"{actor}:", *item) for item in process.locals.items())

    def _key(self, held: _Held) -> str:
        """A channel's contents go under the name that it was declared with, so its variable needs another."""
        return f"{held.name} (variable)" if held.name in self.channel_names else held.name

    def _variables(self, prefix: str, variables: Mapping[p.Variable, Values]) -> Iterator[tuple[str, Shown]]:
        for variable, values in variables.items():
            elements = [self.value(value, variable.type) for value in values]
            is_channel = variable.type.name == "chan"
            if is_channel and [each.text for each in elements] == [prefix + name for name in _element_names(variable)]:
                continue  # it still holds the channels that it declared
            yield self._key(_Held(prefix, variable, values)), _nested(elements, variable.dimensions)

    def _contents(self, channel: ChannelView) -> Shown:
        messages = []
        for message in channel.messages:
            fields = self.fields(message, channel.type)
            whole = Shown(f"({', '.join(field.text for field in fields)})", {"#tup": [field.json for field in fields]})
            messages.append(fields[0] if len(fields) == 1 else whole)
        return _listed(messages)


def _declared(setup: Sequence[p.SetupStep], prefix: str) -> Iterator[str]:
    for new in new_channels(setup):
        indices = [index.value for index in new.place.indices if isinstance(index, p.Constant)]
        yield prefix + _element_name(new.place.variable, indices)


def _whereabouts(process: ProcessView) -> Shown:
    text = "finished" if process.node is process.proctype.end else f"at {process.node.location}"
    return Shown(text, text)
