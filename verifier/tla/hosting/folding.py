"""Puts their values in the place of the host's operations that are constant, so that every engine can take them."""

from __future__ import annotations

import time
from contextlib import suppress

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.source import remark_at
from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.copying import Copier
from verifier.tla.hosting.uses import WRITERS, effects, operation, uses_of
from verifier.tla.interpreter import TlaMachine
from verifier.tla.interpreter.host.host import is_register
from verifier.tla.interpreter.host.operations import Effect, NoSuchFile, name_of
from verifier.tla.rewriting import Builder
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import Closedness
from verifier.tla.values import FALSE, TRUE, Function, Value


class Folding:
    """What cannot be evaluated stays as it is, and fails when a run gets to it."""

    def __init__(self, machine: TlaMachine) -> None:
        self._machine, self._closedness = machine, Closedness()
        self.literals: set[Expr] = set()
        self.samples: list[Expr] = []  # the random choices that have been made once and for all
        self.notes: list[str] = []

    def of_inputs(self) -> Copier:
        """Folds what reads a file or the environment. As in TLC, a constant definition draws at random once."""

        def finish(copy: Expr, _: Expr) -> Expr:
            return self._folded(self._by_key(copy) or copy, Effect.FIXED)

        def finish_body(definition: s.Definition) -> Expr:
            return definition.body if definition.parameters or definition.is_let else self._drawn(definition.body)

        return Copier(
            self._machine.specification.levels, lambda x: name_of(x) or called(x) in WRITERS, finish, finish_body
        )

    def of_registers(self, are_read: bool) -> Copier:
        """For registers that no run reads, or else that no run writes."""

        def finish(copy: Expr, _: Expr) -> Expr:
            if isinstance(copy, s.Call) and called(copy) == "TLCSet" and not are_read:
                return _is_defined(copy.arguments[1], Builder(copy.location))
            return self._folded(copy, Effect.FIXED | Effect.READ)

        return Copier(self._machine.specification.levels, name_of, finish)

    def of_start(self) -> Copier:
        """For an initial condition, whose level is 0, and which can draw a constant set to choose from beforehand."""

        def finish(copy: Expr, _: Expr) -> Expr:
            if isinstance(copy, s.Builtin) and copy.op is Op.IN:
                copy.arguments = copy.arguments[0], self._drawn(copy.arguments[1])
            return Builder(copy.location).literal(0) if name_of(copy) == "level" else copy

        return Copier(self._machine.specification.levels, name_of, finish)

    def constant(self, expr: Expr, allowed: Effect = Effect.FIXED) -> Value | None:
        is_closed = expr.level is Level.CONSTANT and self._closedness.is_closed(expr)
        if is_closed and not isinstance(expr, s.Lambda) and effects(expr) in allowed:
            with suppress(EvaluationError, Unsupported, NoSuchFile):
                return self._machine.listed_value(expr)
        return None

    def _folded(self, expr: Expr, allowed: Effect) -> Expr:
        if expr.level is not Level.CONSTANT or not effects(expr) or (value := self.constant(expr, allowed)) is None:
            return expr
        self.literals.add(literal := Builder(expr.location).literal(value))
        return literal

    def _drawn(self, expr: Expr) -> Expr:
        samples = uses_of(Effect.RANDOM, [expr]) if expr.level is Level.CONSTANT else []
        if not samples or (literal := self._folded(expr, Effect.FIXED | Effect.RANDOM)) is expr:
            return expr
        self.samples += samples
        return literal

    def _by_key(self, call: Expr) -> Expr | None:
        """What a TLCGet or TLCSet stands for, if it names no register."""
        if not isinstance(call, s.Call) or called(call) not in ("TLCGet", "TLCSet"):
            return None
        key, build = self.constant(call.arguments[0]), Builder(call.location)
        if not isinstance(key, str) or is_register(key):
            return None
        if called(call) == "TLCSet":
            if key in ("exit", "pause"):
                self.notes.append(
                    remark_at(call.location, f'TLCSet("{key}", ...) has no effect: the search goes on to its end')
                )
            return build.literal(TRUE) if key in ("exit", "pause") else None
        if (fact := self._fact(key)) is not None:
            return build.literal(fact)
        names = {"level": "level", "all": "registers"}
        return operation(call, names[key]) if key in names else operation(call, "statistic", build.literal(key))

    def _fact(self, key: str) -> Value | None:
        """What TLC tells of itself, as far as it has a meaning here."""
        if key == "config":
            deadlock = TRUE if self._machine.specification.check_deadlock else FALSE
            return Function(
                {"mode": "bfs", "deadlock": deadlock, "worker": 1, "seed": "0", "fingerprint": "0", "install": ""}
            )
        if key == "revision":  # a model asks in order to turn old versions away
            return Function({"count": 0, "timestamp": int(time.time()), "date": "", "tag": "verify", "calver": ""})
        return key if key.startswith("-D") else None  # a Java property that is not set


def _is_defined(value: Expr, build: Builder) -> Expr:
    """True, or undefined where the value is. A value that needs the host is left out, since it would order a search."""
    return build.literal(TRUE) if effects(value) else build.op(Op.NOT, build.op(Op.NE, value, value))
