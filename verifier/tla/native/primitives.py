"""The primitive operators and records, as calls of the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verifier.kernel import tables
from verifier.kernel.assembler import Operand
from verifier.kernel.language import Kernel
from verifier.tla import syntax as s
from verifier.tla.native.kernel import functions, lazy, numbers, sets, words
from verifier.tla.native.kernel.words import SEQUENCE_TAG, SET_TAG
from verifier.tla.native.scope import Code, Kind, Mode, Scope
from verifier.tla.spelling import as_written
from verifier.tla.syntax import Op

if TYPE_CHECKING:
    from verifier.tla.native.expressions import Expressions

TRUTH, VALUE, LAZY, RANGE = Kind

# The function, the kind of its operands, and the kind of its result.
_CALLS: dict[Op, tuple[Kernel, Kind, Kind]] = {
    Op.ADD: (numbers.add, VALUE, VALUE),
    Op.SUBTRACT: (numbers.subtract, VALUE, VALUE),
    Op.NEGATE: (numbers.negate, VALUE, VALUE),
    Op.MULTIPLY: (numbers.multiply, VALUE, VALUE),
    Op.DIVIDE: (numbers.divide, VALUE, VALUE),
    Op.MODULO: (numbers.modulo, VALUE, VALUE),
    Op.POWER: (numbers.power, VALUE, VALUE),
    Op.LT: (numbers.less, VALUE, TRUTH),
    Op.LE: (numbers.at_most, VALUE, TRUTH),
    Op.GT: (numbers.greater, VALUE, TRUTH),
    Op.GE: (numbers.at_least, VALUE, TRUTH),
    Op.SUBSET_EQ: (lazy.is_subset, LAZY, TRUTH),
    Op.POWERSET: (lazy.powerset, LAZY, LAZY),
    Op.FUNCTION_SET: (lazy.functions, LAZY, LAZY),
    Op.SEQ: (lazy.sequences, LAZY, LAZY),
    Op.UNION: (sets.union_of, VALUE, VALUE),
    Op.CARDINALITY: (lazy.cardinality, LAZY, VALUE),
    Op.IS_FINITE_SET: (lazy.is_finite, LAZY, TRUTH),
    Op.IS_MODEL_VALUE: (words.is_model_value, VALUE, TRUTH),
    Op.LEN: (functions.length, VALUE, VALUE),
    Op.CONCAT: (functions.concatenate, VALUE, VALUE),
    Op.APPEND: (functions.append, VALUE, VALUE),
    Op.HEAD: (functions.head, VALUE, VALUE),
    Op.TAIL: (functions.tail, VALUE, VALUE),
    Op.SUBSEQ: (functions.subsequence, VALUE, VALUE),
    Op.MAPS_TO: (functions.maps_to, VALUE, VALUE),
    Op.MERGE: (functions.merge, VALUE, VALUE),
}
_ALGEBRA = {Op.CUP: lazy.union, Op.CAP: lazy.intersection, Op.MINUS: lazy.difference}
_INFINITE = {Op.NAT: (words.INTEGER, 1), Op.INT: (words.INTEGER, 0), Op.STRING: (words.STRING, 0)}


def translate(expressions: Expressions, expr: s.Builtin, scope: Scope) -> Code:
    writer, arguments = expressions.writer, expr.arguments

    def operands(kind: Kind) -> list[Operand]:
        return [expressions.word(argument, scope, kind) for argument in arguments]

    match expr.op:
        case Op.NOT:
            return Code(writer.negated(*operands(TRUTH)), TRUTH)
        case Op.IFF:
            return Code(writer.same(*operands(TRUTH)), TRUTH)
        case Op.EQ | Op.NE:
            found = equal(expressions, *(expressions.value(argument, scope) for argument in arguments))
            return Code(found if expr.op is Op.EQ else writer.negated(found), TRUTH)
        case Op.IN | Op.NOT_IN:
            found = has(expressions, expressions.word(arguments[0], scope), expressions.value(arguments[1], scope))
            return Code(found if expr.op is Op.IN else writer.negated(found), TRUTH)
        case Op.RANGE:
            low, high = (writer.pure(numbers.small, end) for end in operands(VALUE))
            return Code(low, RANGE, high)
        case Op.SET:
            return Code(
                writer.assembled(sets.finish_set if len(arguments) > 1 else tables.finish, operands(VALUE), SET_TAG)
            )
        case Op.TUPLE:
            return Code(writer.assembled(tables.finish, operands(VALUE), SEQUENCE_TAG))
        case Op.PRODUCT:
            return Code(writer.assembled(lazy.finish_product, [SEQUENCE_TAG, *operands(LAZY)]), LAZY)
        case Op.NAT | Op.INT | Op.STRING:
            return Code(writer.pure(lazy.lazy, lazy.INFINITE, 2, *_INFINITE[expr.op]), LAZY)
        case Op.CUP | Op.CAP | Op.MINUS:
            codes = [expressions.in_one_operand(expressions.value(argument, scope)) for argument in arguments]
            result = writer.pure(_ALGEBRA[expr.op], *(expressions.convert(code, LAZY) for code in codes))
            is_listed = [code.kind is not LAZY for code in codes]
            is_result_listed = all(is_listed) if expr.op is Op.CUP else any(is_listed[: 1 + (expr.op is Op.CAP)])
            return Code(result) if is_result_listed else expressions.as_lazy(result)
        case Op.UNION if isinstance(parts := arguments[0], s.Builtin) and parts.op is Op.SET:
            listed = [expressions.word(part, scope, LAZY) for part in parts.arguments]
            return expressions.as_lazy(writer.assembled(lazy.finish_union, listed))
        case Op.APPLY | Op.DOMAIN:
            function = expressions.in_one_operand(expressions.value(arguments[0], scope, Mode.APPLIED))
            is_lazy, word = function.kind is LAZY, expressions.convert(function, LAZY)
            if expr.op is Op.DOMAIN:
                return (
                    Code(writer.pure(lazy.lazy_domain, word), LAZY)
                    if is_lazy
                    else Code(writer.pure(functions.domain, word))
                )
            return Code(
                writer.pure(
                    lazy.apply_lazily if is_lazy else functions.apply, word, expressions.word(arguments[1], scope)
                )
            )
        case Op.LOOSELY:  # comparing strictly gives the same answer, or fails
            return expressions.value(arguments[0], scope)
        case Op.IS_DEFINED:  # a state where it fails is left to the interpreter
            operands(LAZY)
            return Code(1, TRUTH)
        case Op.TO_STRING if spelt := as_written(arguments[0]):
            return expressions.value(spelt, scope)
        case Op.TO_STRING:
            return Code(writer.pure(functions.to_string, *operands(VALUE)))
        case Op.ASSERT:
            writer.pure(words.insist, expressions.truth(arguments[0], scope))
            return Code(1, TRUTH)
        case Op.PRIME:
            return expressions.value(arguments[0], scope.primed())
        case Op.UNCHANGED:
            return Code(is_unchanged(expressions, arguments[0], scope), TRUTH)
    if expr.op not in _CALLS:
        return Code(writer.refusal())
    call, operand_kind, kind = _CALLS[expr.op]
    return Code(writer.pure(call, *operands(operand_kind)), kind)


def equal(expressions: Expressions, left: Code, right: Code) -> Operand:
    writer = expressions.writer
    if left.kind is right.kind is TRUTH:
        return writer.same(left.operand, right.operand)
    a, b = expressions.convert(left, VALUE), expressions.convert(right, VALUE)
    if any(isinstance(each, int) and writer.pure(words.is_untyped, each) for each in (a, b)):
        return writer.same(a, b)
    return writer.pure(words.equal, a, b)


def has(expressions: Expressions, member: Operand, members: Code) -> Operand:
    if members.kind is RANGE:
        return expressions.writer.pure(lazy.in_range, member, members.operand, members.high)
    return expressions.writer.pure(lazy.has, member, expressions.convert(members, LAZY))


def is_unchanged(expressions: Expressions, expr: s.Expr, scope: Scope) -> Operand:
    """A tuple is compared item by item, so that it need not be built."""
    writer, (revealed, inner) = expressions.writer, (expr, scope)
    while unfolded := expressions.calls.unfold(revealed, inner):
        revealed, inner = unfolded
    if not (isinstance(revealed, s.Builtin) and revealed.op is Op.TUPLE):
        return writer.same(expressions.word(expr, scope.primed()), expressions.word(expr, scope))
    tests = [test for each in revealed.arguments if (test := is_unchanged(expressions, each, inner)) != 1] or [1]
    for test in tests[1:]:
        tests[0] = writer.out.binary("and", tests[0], test)
    return tests[0]


def record(expressions: Expressions, expr: s.Record, scope: Scope) -> Code:
    codec = expressions.codec
    fields = {name: expressions.word(value, scope, LAZY if expr.is_set else VALUE) for name, value in expr.fields}
    keys, items = codec.encode(frozenset(fields)), [fields[str(name)] for name in codec.order.ordered(fields)]
    if expr.is_set:
        return Code(expressions.writer.assembled(lazy.finish_product, [keys, *items]), LAZY)
    return Code(expressions.writer.assembled(tables.finish, items, keys))
