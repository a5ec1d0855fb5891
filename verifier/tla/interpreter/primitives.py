"""The translation of the primitive operators, records and EXCEPT."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.tla import syntax as ast
from verifier.tla.display import format_value
from verifier.tla.interpreter import binders, lazy, runtime, sets
from verifier.tla.interpreter.host.operations import OPERATIONS, name_of
from verifier.tla.interpreter.rehearsal import STRING_MAKERS
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.spelling import as_written
from verifier.tla.syntax import Op
from verifier.tla.values import ModelValue
from verifier.tla.variants import may_miss_tag

if TYPE_CHECKING:
    from verifier.tla.interpreter.translator import Translator

BOOL, INT, SET, VALUE, COLLECTION, LAZY = Kind

# A Python template or a function, the kinds of its operands, and the kind of its result.
_STRICT: dict[Op, tuple[str | Callable[..., object], tuple[Kind, ...], Kind]] = {
    Op.NOT: ("(not {})", (BOOL,), BOOL),
    Op.IFF: ("({} == {})", (BOOL, BOOL), BOOL),
    Op.ADD: ("({} + {})", (INT, INT), INT),
    Op.SUBTRACT: ("({} - {})", (INT, INT), INT),
    Op.NEGATE: ("(-{})", (INT,), INT),
    Op.MULTIPLY: ("({} * {})", (INT, INT), INT),
    Op.LT: ("({} < {})", (INT, INT), BOOL),
    Op.LE: ("({} <= {})", (INT, INT), BOOL),
    Op.GT: ("({} > {})", (INT, INT), BOOL),
    Op.GE: ("({} >= {})", (INT, INT), BOOL),
    Op.DIVIDE: (runtime.divide, (INT, INT), INT),
    Op.MODULO: (runtime.modulo, (INT, INT), INT),
    Op.POWER: (runtime.power, (INT, INT), INT),
    Op.RANGE: (lazy.Range, (INT, INT), COLLECTION),
    Op.SUBSET_EQ: (lazy.is_subset, (COLLECTION, COLLECTION), BOOL),
    Op.POWERSET: (lazy.Powerset, (COLLECTION,), COLLECTION),
    Op.UNION: (runtime.union_of, (SET,), SET),
    Op.FUNCTION_SET: (lazy.Functions, (COLLECTION, COLLECTION), COLLECTION),
    Op.SEQ: (lazy.Sequences, (COLLECTION,), COLLECTION),
    Op.CARDINALITY: (sets.cardinality, (COLLECTION,), INT),
    Op.IS_FINITE_SET: (sets.is_finite, (COLLECTION,), BOOL),
    Op.IS_MODEL_VALUE: (lambda value: type(value) is ModelValue, (VALUE,), BOOL),
    Op.LEN: (runtime.length, (VALUE,), INT),
    Op.CONCAT: (runtime.concatenate, (VALUE, VALUE), VALUE),
    Op.APPEND: (runtime.append, (VALUE, VALUE), VALUE),
    Op.HEAD: (runtime.head, (VALUE,), VALUE),
    Op.TAIL: (runtime.tail, (VALUE,), VALUE),
    Op.SUBSEQ: (runtime.subsequence, (VALUE, INT, INT), VALUE),
    Op.MAPS_TO: (runtime.maps_to, (VALUE, VALUE), VALUE),
    Op.MERGE: (runtime.merge, (VALUE, VALUE), VALUE),
}
_COMPARING = frozenset({Op.SUBSET_EQ, Op.UNION, Op.CARDINALITY, Op.MERGE})  # their functions take a comparer first
_SET_ALGEBRA = {Op.CUP: ("|", sets.union), Op.CAP: ("&", sets.intersection), Op.MINUS: ("-", sets.difference)}
_INFINITE = {Op.NAT: lazy.Infinite(int, is_natural=True), Op.INT: lazy.Infinite(int), Op.STRING: lazy.Infinite(str)}


def translate(translator: Translator, expr: ast.Builtin, scope: Scope) -> Code:
    out, arguments, compare = translator.out, expr.arguments, translator.out.refer(translator.comparer(scope))

    def operand(index: int, kind: Kind) -> str:
        return translator.expect(arguments[index], scope, kind)

    def deferred(index: int, kind: Kind) -> str:
        with out.function() as name:
            out.write(f"return {operand(index, kind)}")
        return name

    def operands(kind: Kind) -> list[str]:
        return [translator.expect(argument, scope, kind) for argument in arguments]

    def result(function: Callable[..., object], kind: Kind, *texts: str) -> Code:
        call = out.call(function, *texts)
        is_noted = translator.is_rehearsal and expr.op in STRING_MAKERS
        return Code(out.store(out.call(translator.order.meet, call) if is_noted else call), kind)

    match expr.op:
        case Op.OR if may_miss_tag(expr):
            tests = [deferred(index, BOOL) for index in range(len(arguments))]
            return Code(out.store(out.call(runtime.some_defined, f"[{', '.join(tests)}]", "lambda test: test()")), BOOL)
        case Op.AND | Op.OR:
            truth = out.store(operand(0, BOOL) if arguments else str(expr.op is Op.AND))
            for index in range(1, len(arguments)):
                with out.block(f"if {truth}:" if expr.op is Op.AND else f"if not {truth}:"):
                    out.write(f"{truth} = {operand(index, BOOL)}")
            return Code(truth, BOOL)
        case Op.IMPLIES:
            truth = out.store(f"not {operand(0, BOOL)}")
            with out.block(f"if not {truth}:"):
                out.write(f"{truth} = {operand(1, BOOL)}")
            return Code(truth, BOOL)
        case Op.EQ | Op.NE:
            equal = _equal(translator, expr, scope)
            return Code(equal if expr.op is Op.EQ else f"(not {equal})", BOOL)
        case Op.IN | Op.NOT_IN:
            value, values = out.named(operand(0, VALUE)), out.named(operand(1, COLLECTION))
            is_listed = f"{value} in {values} or {compare}.absent({value}, {values})"
            otherwise = out.call(lazy.has, compare, value, values)
            found = out.store(f"({is_listed}) if type({values}) is frozenset else {otherwise}")
            return Code(found if expr.op is Op.IN else f"(not {found})", BOOL)
        case Op.LOOSELY:
            return translator.translate(arguments[0], replace(scope, is_loose=True))
        case Op.IS_DEFINED:
            return result(runtime.is_defined, BOOL, deferred(0, COLLECTION))
        case Op.TO_STRING if spelt := as_written(arguments[0]):
            return translator.translate(spelt, scope)
        case Op.TO_STRING:
            return result(format_value, VALUE, operand(0, VALUE), out.refer(translator.order))
        case Op.SET:
            members = f"frozenset([{', '.join(operands(VALUE))}])"
            return Code(out.store(f"{compare}.sortable({members})") if len(arguments) > 1 else members, SET)
        case Op.TUPLE:
            return Code(f"({''.join(text + ', ' for text in operands(VALUE))})", VALUE)
        case Op.PRODUCT:
            return result(lazy.Product, COLLECTION, "None", *operands(COLLECTION))
        case Op.NAT | Op.INT | Op.STRING:
            return Code(out.refer(_INFINITE[expr.op]), COLLECTION)
        case Op.CUP | Op.CAP | Op.MINUS:
            left, right = (translator.as_set(argument, scope) for argument in arguments)
            symbol, function = _SET_ALGEBRA[expr.op]
            if left.kind is SET and right.kind is SET:
                first, second = out.named(left.text), out.named(right.text)
                out.write(f"{compare}.across({first}, {second})")
                return Code(f"({first} {symbol} {second})", SET)
            return result(function, COLLECTION, compare, left.text, right.text)
        case Op.UNION if parts := binders.lazy_parts(translator, arguments[0], scope):
            return result(sets.union_of, COLLECTION, compare, f"*{parts}")
        case Op.APPLY:
            return _apply(translator, expr, scope)
        case Op.DOMAIN:
            mapping = translator.translate(arguments[0], scope, is_applied=True)
            if mapping.kind is LAZY:
                return result(runtime.lazy_domain, COLLECTION, mapping.text)
            return result(runtime.domain, SET, translator.convert(mapping, VALUE).text)
        case Op.SELECT_SEQ:
            return result(
                runtime.select, VALUE, operand(0, VALUE), translator.calls.closure(arguments[1], scope, BOOL).text
            )
        case Op.FOLD_SET:
            step = translator.calls.closure(arguments[0], scope, VALUE).text
            return result(runtime.fold, VALUE, compare, step, operand(1, VALUE), operand(2, COLLECTION))
        case Op.ASSERT:
            with out.block(f"if not {operand(0, BOOL)}:"):
                out.write(out.call(runtime.fail_assertion, operand(1, VALUE)))
            return Code("True", BOOL)
        case Op.HOST:
            operation = OPERATIONS[name := name_of(expr)]
            passed = deferred if operation.is_deferred else operand
            texts = [passed(index, wanted) for index, wanted in enumerate(operation.operands, 1)]
            return result(translator.host.perform, operation.result, out.refer(name), *texts)
        case Op.PRIME:
            return translator.translate(arguments[0], scope.primed())
        case Op.UNCHANGED:
            return Code(f"({translator.expect(arguments[0], scope.primed(), VALUE)} == {operand(0, VALUE)})", BOOL)
        case Op.ALWAYS | Op.EVENTUALLY | Op.LEADS_TO:
            return translator.refuse("a temporal formula has no value in a state or a step")
    how, kinds, kind = _STRICT[expr.op]
    texts = [operand(index, wanted) for index, wanted in enumerate(kinds)]
    if not isinstance(how, str):
        return result(how, kind, *([compare] if expr.op in _COMPARING else []), *texts)
    return Code(how.format(*texts), kind)


def _equal(translator: Translator, expr: ast.Builtin, scope: Scope) -> str:
    out = translator.out
    codes = [translator.translate(argument, scope) for argument in expr.arguments]
    if codes[0].kind is codes[1].kind and codes[0].kind in (BOOL, INT):
        return f"({codes[0].text} == {codes[1].text})"
    left, right = (out.named(translator.convert(code, VALUE).text) for code in codes)
    if any(type(known := out.namespace.get(side)) is ModelValue and known.is_plain for side in (left, right)):
        return f"({left} == {right})"
    return out.store(equality(translator, left, right, scope))


def equality(translator: Translator, left: str, right: str, scope: Scope) -> str:
    """The test of `=` on two Python names."""
    check = f"{translator.out.refer(translator.comparer(scope))}.unequal({left}, {right})"
    return f"({left} == {right} or (not (type({left}) is type({right}) in SIMPLE) and {check}))"


def _apply(translator: Translator, expr: ast.Builtin, scope: Scope) -> Code:
    out = translator.out
    code = translator.translate(expr.arguments[0], scope, is_applied=True)
    mapping = out.named(translator.convert(code, LAZY).text)
    key = out.named(translator.expect(expr.arguments[1], scope, VALUE))
    in_tuple = f"type({mapping}) is tuple and type({key}) is int and 0 < {key} <= len({mapping})"
    value = out.store(
        f"{mapping}.pairs.get({key}) if type({mapping}) is Function else {mapping}[{key} - 1] if {in_tuple} else None"
    )
    out.write(f"if {value} is None: {value} = {out.call(runtime.apply, mapping, key)}")
    return Code(value, VALUE)


def record(translator: Translator, expr: ast.Record, scope: Scope) -> Code:
    out = translator.out
    fields = {
        name: translator.expect(value, scope, COLLECTION if expr.is_set else VALUE) for name, value in expr.fields
    }
    if expr.is_set:
        names = sorted(fields, key=translator.order.key)
        return Code(out.store(out.call(lazy.Product, out.refer(names), *map(fields.__getitem__, names))), COLLECTION)
    return Code("Function({" + ", ".join(f"{out.refer(name)}: {text}" for name, text in fields.items()) + "})", VALUE)


def update(translator: Translator, expr: ast.Except, scope: Scope, target: str = "") -> Code:
    """The value of an EXCEPT or, given a `target`, whether it equals that, without building it."""
    out = translator.out

    def descend(mapping: str, depth: int, target: str) -> str:
        if depth == len(expr.path):
            return translator.expect(expr.value, scope.bind({expr.old: Code(mapping, VALUE)}), VALUE)
        key = keys[depth]
        old = out.store(out.call(runtime.lookup, mapping, key))
        with out.block(f"if {old} is None:"):
            out.write(out.call(translator.comparer(scope).absent, key, out.call(runtime.domain, mapping)))
            out.write(out.call(translator.warnings.outside_domain, out.refer(expr.location), key))
            result = out.store(f"{mapping} == {target}" if target else mapping)
        with out.block("else:"):
            new = descend(old, depth + 1, "")
            if target:
                out.write(f"{result} = {out.call(runtime.Replacement().gives, target, mapping, key, new)}")
            else:
                out.write(f"{result} = {out.call(runtime.replace, mapping, key, new)}")
        return result

    whole = out.named(translator.expect(expr.function, scope, VALUE))
    keys = [out.named(translator.expect(key, scope, VALUE)) for key in expr.path]
    return Code(descend(whole, 0, target), BOOL if target else VALUE)
