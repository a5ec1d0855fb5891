"""An operator that a configuration gives case by case, as in `F(1, a) = 2`. Elsewhere it is undefined."""

from __future__ import annotations

from verifier.core.errors import InputError
from verifier.tla.display import format_value
from verifier.tla.frontend.configuration import Setting, Word
from verifier.tla.frontend.names import UNKNOWN, passed
from verifier.tla.syntax import Builtin, Expr, Literal, Op, Parameter
from verifier.tla.values import Value, function


class Table:
    def __init__(self, name: Word, arities: tuple[int, ...]) -> None:
        self._name, self._arities = name, arities
        self._rows: dict[Value, Value] = {}

    def add(self, setting: Setting) -> None:
        name, at = setting.name
        if self._arities != (0,) * len(setting.arguments):
            raise InputError(f"these arguments do not fit the parameters of `{name}`", at)
        assert setting.value is not None
        if self._rows.setdefault(setting.arguments, setting.value) != setting.value:
            raise InputError(f"`{name}` is given two values for the same arguments", at)

    @property
    def text(self) -> str:
        return format_value(function(self._rows))

    def body(self, parameters: tuple[Parameter, ...]) -> Expr:
        at = self._name.location
        key = Builtin(at, UNKNOWN, Op.TUPLE, tuple(passed(each, at) for each in parameters))
        return Builtin(at, UNKNOWN, Op.APPLY, (Literal(at, UNKNOWN, function(self._rows)), key))
