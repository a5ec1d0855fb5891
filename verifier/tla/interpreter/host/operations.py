"""The operations that `Op.HOST` stands for, and what each depends on or changes."""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.tla.interpreter.scope import Kind
from verifier.tla.syntax import Builtin, Expr, Literal, Op

BOOL, INT, SET, VALUE, COLLECTION, LAZY = Kind


class NoSuchFile(InputError):
    """Unlike a file that cannot be read, this is no fault until a run needs the file."""


class Effect(Flag):
    NONE = 0
    FIXED = auto()  # the same arguments give the same value, be it from a file or the environment
    RANDOM = auto()
    READ = auto()  # of a register
    WRITE = auto()
    LEVEL = auto()
    SEARCH = auto()  # how far the search has got
    OUTPUT = auto()


class Operation(NamedTuple):
    method: str  # of `Host`
    operands: tuple[Kind, ...]
    result: Kind
    effect: Effect = Effect.FIXED
    is_deferred: bool = False  # it is given functions that compute its operands


OPERATIONS = {
    "atoi": Operation("integer_of", (VALUE,), INT),
    "TLCModelValue": Operation("model_value", (VALUE,), VALUE),
    "Any": Operation("everything", (), COLLECTION),
    "TLCFP": Operation("fingerprint", (VALUE,), INT),
    "ToJson": Operation("json_text", (VALUE,), VALUE),
    "ToJsonArray": Operation("json_array", (VALUE,), VALUE),
    "ToJsonObject": Operation("json_object", (VALUE,), VALUE),
    "IOExec": Operation("refuse_command", (), VALUE),
    "IOEnv": Operation("inputs.environment", (), LAZY),
    "JsonDeserialize": Operation("inputs.document", (VALUE,), VALUE),
    "ndJsonDeserialize": Operation("inputs.documents", (VALUE,), VALUE),
    "CSVRead": Operation("inputs.table", (VALUE, VALUE, VALUE), VALUE),
    "CSVRecords": Operation("inputs.line_count", (VALUE,), INT),
    "Deserialize": Operation("inputs.text", (VALUE, VALUE), VALUE),
    "RandomElement": Operation("draws.member", (COLLECTION,), VALUE, Effect.RANDOM),
    "RandomSubset": Operation("draws.subset", (INT, COLLECTION), SET, Effect.RANDOM),
    "RandomSetOfSubsets": Operation("draws.subsets_of_size", (INT, INT, SET), SET, Effect.RANDOM),
    "RandomSubsetSet": Operation("draws.subsets_by_chance", (INT, VALUE, SET), SET, Effect.RANDOM),
    "TLCGet": Operation("register", (VALUE,), VALUE, Effect.READ),
    "is set": Operation("is_set", (VALUE,), BOOL, Effect.READ),
    "TLCSet": Operation("set_register", (VALUE, VALUE), BOOL, Effect.WRITE),
    "JavaTime": Operation("time", (), INT, Effect.SEARCH),
    "Trace": Operation("run", (), VALUE, Effect.SEARCH),
    # No library module names the rest. `tla/hosting/` writes them in the place of other calls.
    "level": Operation("level", (), INT, Effect.LEVEL),
    "registers": Operation("all_registers", (), VALUE, Effect.READ),
    "statistic": Operation("statistic", (VALUE,), VALUE, Effect.SEARCH),
    "print": Operation("print", (VALUE,), BOOL, Effect.OUTPUT, is_deferred=True),
    "entry": Operation("note_entry", (VALUE, LAZY, VALUE), VALUE, Effect.OUTPUT),
}


def name_of(expr: Expr) -> str:
    """The operation's name, or nothing if the expression is anything else."""
    match expr:
        case Builtin(op=Op.HOST, arguments=(Literal(value=str(name)), *_)):
            return name
    return ""


def effect_of(expr: Expr) -> Effect:
    """Of this part itself, without its operands."""
    return OPERATIONS[name].effect if (name := name_of(expr)) else Effect.NONE


def is_input(expr: Expr) -> bool:
    return bool(name := name_of(expr)) and OPERATIONS[name].method.startswith("inputs.")
