"""Dataclasses whose methods are compiled when they are first called.

The standard decorator compiles up to six methods for each class as its module is imported, which took a seventh of a
small check. Few of them are ever called. `fields`, `replace` and `asdict` work as on any dataclass.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, fields
from functools import partial
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any

__all__ = ["dataclass"]

_Source = tuple[str, dict[str, Any]]  # of a method from its parameters on, and the names that it uses
_FACTORY = object()  # the default of a parameter whose field has a factory


class _Deferred:
    """Stands for a method until that is looked up."""

    def __init__(self, cls: type, name: str, write: Callable[[type], _Source]) -> None:
        self._cls, self._name, self._write = cls, name, write

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        text, names = self._write(self._cls)
        exec(f"def {self._name}{text}", names)
        method = names[self._name]
        method.__qualname__ = f"{self._cls.__qualname__}.{self._name}"
        setattr(self._cls, self._name, method)
        return method.__get__(instance, owner)


def _initialiser(cls: type, frozen: bool) -> _Source:
    names: dict[str, Any] = {"__set": object.__setattr__, "__factory": _FACTORY}
    positional, named, lines = ["self"], list[str](), []
    for each in fields(cls):
        name = value = parameter = each.name
        if each.default_factory is not MISSING:
            names[f"__{name}"], parameter = each.default_factory, f"{name}=__factory"
            value = f"__{name}() if {name} is __factory else {name}"
        elif each.default is not MISSING:
            names[f"__{name}"], parameter = each.default, f"{name}=__{name}"
        if each.init:
            (named if each.kw_only else positional).append(parameter)
        else:
            lines.append(parameter)
        lines.append(f"__set(self, {name!r}, {value})" if frozen else f"self.{name} = {value}")
    lines.append("self.__post_init__()" if hasattr(cls, "__post_init__") else "pass")
    return f"({', '.join([*positional, '*', *named] if named else positional)}): {'; '.join(lines)}", names


def _equality(cls: type) -> _Source:
    own, other = ("".join(f"{side}.{x.name}," for x in fields(cls) if x.compare) for side in ("self", "other"))
    return f"(self, other): return ({own}) == ({other}) if other.__class__ is self.__class__ else NotImplemented", {}


def _hash(cls: type) -> _Source:
    hashed = "".join(f"self.{x.name}," for x in fields(cls) if (x.compare if x.hash is None else x.hash))
    return f"(self): return hash(({hashed}))", {}


@recursive_repr()
def _shown(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({shown})"


def _refuse(self: object, name: str, *_: object) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _dataclass(cls: Any = None, *, eq: bool = True, frozen: bool = False, slots: bool = False) -> Any:
    if cls is None:
        return partial(_dataclass, eq=eq, frozen=frozen, slots=slots)
    if frozen and slots:  # such a class needs more methods, to be pickled
        return dataclasses.dataclass(cls, eq=eq, frozen=True, slots=True)
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from the signature, which is slow too
    cls = dataclasses.dataclass(cls, init=False, repr=False, eq=False, slots=slots)
    methods: dict[str, object] = {"__init__": _Deferred(cls, "__init__", partial(_initialiser, frozen=frozen))}
    methods["__repr__"] = _shown
    if eq:
        methods["__eq__"] = _Deferred(cls, "__eq__", _equality)
        methods["__hash__"] = _Deferred(cls, "__hash__", _hash) if frozen else None
    if frozen:
        methods["__setattr__"] = methods["__delattr__"] = _refuse
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass
else:
    dataclass = _dataclass
