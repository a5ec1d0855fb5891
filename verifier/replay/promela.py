"""One of our own traces against a Promela model.

A step that names its process and its statement is matched by those, and not by the line at which each process is
said to be. So a trace outlives an edit that only moves lines, and a new name for the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from verifier.core.errors import EvaluationError
from verifier.core.model import Machine, Move, State
from verifier.core.results import Shape, Shown
from verifier.replay.guides import Guide, Options, Target, decoded, names_in
from verifier.replay.outcome import Difference
from verifier.replay.reading import Malformed, Recording
from verifier.replay.values import ABSENT, Decoder, Matcher
from verifier.tla.display import format_value
from verifier.tla.values import Boolean, Value

_CLAIM = "(claim)"  # it depends on the properties that are asked for
_PLACE = re.compile(r"at .*:\d+")


class _ArrayMatcher(Matcher):
    def selector(self, key: Value) -> str:
        return f"[{key - 1}]" if isinstance(key, int) else super().selector(key)


class PromelaGuide(Guide):
    def __init__(self, machine: Machine, recording: Recording) -> None:
        super().__init__(machine)
        self._matcher, self._decode = _ArrayMatcher(), Decoder()
        names = [name for name in names_in(recording) if name != _CLAIM]
        if not names:
            raise Malformed("its states have no variable and no process")
        self._names_steps = all(entry.step.action for entry in recording.entries[1:])
        self._last: dict[str, tuple[Any, Value]] = {}  # each variable's latest JSON, with its value
        for values, step in decoded(recording, {name: name for name in names}, self._decode):
            self.targets.append(Target({name: values.get(name, ABSENT) for name in names}, step))

    def matching(self, state: State | None, target: Target) -> Options:
        moves, doubt = self.every(state)
        if state is not None:
            with suppress(EvaluationError):  # a state whose only steps are undefined is not stuck
                moves = moves or list(self.machine.moves(state)) or [Move(state)]
            if target.step.action:
                moves = [move for move in moves if self.is_named(state, move, target.step)]
        moves = [move for move in moves if next(self._misfits(move.state, target, self._names_steps), None) is None]
        if len(moves) > 1:
            moves.sort(key=lambda move: len(list(self._misfits(move.state, target, ignores_places=False))))
        return Options(moves, doubt)

    def differences(self, state: State, target: Target) -> list[Difference]:
        misfits = self._misfits(state, target, self._names_steps)
        return [Difference.between(place, _shown(ours), _shown(theirs)) for place, ours, theirs in misfits]

    def _misfits(self, state: State, target: Target, ignores_places: bool) -> Iterator[tuple[str, Value, Value]]:
        shown = self.machine.show(state)
        for name, recorded in target.values.items():
            value = self._value(name, shown[name].json) if name in shown else ABSENT
            if value != recorded and not (ignores_places and _is_place(value) and _is_place(recorded)):
                yield from self._matcher.misfits(name, value, recorded)

    def _value(self, name: str, data: Any) -> Value:
        if name not in self._last or self._last[name][0] is not data:
            self._last[name] = data, self._decode(data)
        return self._last[name][1]


def _is_place(value: Value) -> bool:
    return isinstance(value, str) and _PLACE.fullmatch(value) is not None


def _shown(value: Value) -> Shown:
    """Arrays that do not fit are compared by element, so a whole list here is a channel's contents."""
    if isinstance(value, tuple):
        return Shown(_text(value), None, Shape.CHANNEL, tuple(map(_shown, value)))
    return Shown(_text(value), None)


def _text(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    return (
        value if isinstance(value, str) else value.name.lower() if isinstance(value, Boolean) else format_value(value)
    )
