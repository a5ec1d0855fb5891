"""The kernel language: a subset of Python in which every value is a 64-bit integer.

Kernel functions are ordinary source, so that the linter and the type checker read them, but Python never runs them.
The subset has assignments, `if`, `while`, `for` over an ascending `range`, `min`, `max`, and calls. Arithmetic wraps
round, `//` and `%` round toward zero, and `and` and `or` give 0 or 1. A name of the module is a constant.

Views and structures work in Python too, which is how the two sides share memory.
"""

import ctypes
from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, Self, TypeVar


class View:
    """Integers of one width, by their address."""

    def __init__(self, kind: Any) -> None:
        self._kind, self.size = kind, ctypes.sizeof(kind)
        self.type, self.is_signed = f"i{8 * self.size}", kind(-1).value < 0

    def __getitem__(self, address: int) -> int:
        value: int = self._kind.from_address(address).value
        return value

    def __setitem__(self, address: int, value: int) -> None:
        self._kind.from_address(address).value = value

    def read(self, address: int, count: int) -> list[int]:
        values: list[int] = (self._kind * count).from_address(address)[:]
        return values


U8, U16, U32 = View(ctypes.c_uint8), View(ctypes.c_uint16), View(ctypes.c_uint32)
I16, I32, I64 = View(ctypes.c_int16), View(ctypes.c_int32), View(ctypes.c_int64)


class Field:
    def __init__(self, offset: int, points_to: "type[Struct] | None") -> None:
        self.offset, self.points_to = offset, points_to

    def __get__(self, struct: "Struct | None", _: type) -> Any:
        if struct is None:
            return self
        value = ctypes.c_int64.from_address(struct.address + self.offset).value
        return self.points_to(value) if self.points_to else value

    def __set__(self, struct: "Struct", value: "int | Struct") -> None:
        I64[struct.address + self.offset] = value.address if isinstance(value, Struct) else value


class Struct:
    """64-bit fields at an address. A field that is annotated with a structure holds the address of one.

    Kernel code must not reach a field through a view, since the optimiser takes the two to be separate.
    """

    SIZE: ClassVar[int]
    FIELDS: ClassVar[dict[str, Field]]

    def __init__(self, address: int) -> None:
        self.address = address

    def __init_subclass__(cls) -> None:
        kinds = enumerate(cls.__annotations__.items())
        cls.FIELDS = {name: Field(8 * place, None if kind is int else kind) for place, (name, kind) in kinds}
        cls.SIZE = 8 * len(cls.FIELDS)
        for name, field in cls.FIELDS.items():
            setattr(cls, name, field)

    def set(self, **values: "int | Struct") -> Self:
        for name, value in values.items():
            self.FIELDS[name].__set__(self, value)
        return self


Kernel = Callable[..., Any]
_Function = TypeVar("_Function", bound=Kernel)
LANES = 8


def symbol_of(function: Kernel) -> str:
    return f"{function.__module__}.{function.__name__}"


def inlined(function: _Function) -> _Function:
    """Marks a function that is always written in place."""
    function.__dict__["attributes"] = "alwaysinline"
    return function


def apart(function: _Function) -> _Function:
    """Marks the slow way out of a quick function, so that the quick way need not set up for it."""
    function.__dict__["attributes"] = "noinline"
    return function


# The intrinsics. Those that take a place want a field, or an element of I64.


def address_of(function: Kernel) -> int:
    raise NotImplementedError


def invoke(code: int, *arguments: int | Struct) -> int:
    """Calls the function at an address. It ignores arguments beyond its own."""
    raise NotImplementedError


def unsigned_shift(value: int, by: int) -> int:
    raise NotImplementedError


def folded_product(a: int, b: int) -> int:
    """The two halves of the 128-bit product, combined by exclusive or."""
    raise NotImplementedError


def first_lane(address: int, word: int) -> int:
    """The index of the first of LANES words that equals this one, or LANES. All of them must be readable."""
    raise NotImplementedError


def copy(to: int, source: int, size: int) -> None:
    """The two stretches may overlap."""
    raise NotImplementedError


def clear(address: int, size: int) -> None:
    raise NotImplementedError


def prefetch(address: int) -> None:
    raise NotImplementedError


def acquired(place: int) -> int:
    """Reads a place that other threads write, and with it all that they wrote before."""
    raise NotImplementedError


def compare_and_swap(place: int, old: int, new: int) -> int:
    """Returns what the place held. It has been written if that is `old`."""
    raise NotImplementedError


def fetch_add(place: int, more: int) -> int:
    raise NotImplementedError


def stack_pointer() -> int:
    raise NotImplementedError


def set_jump(buffer: int) -> int:
    raise NotImplementedError


def long_jump(buffer: int) -> NoReturn:
    raise NotImplementedError
