"""Terms with some of their parts replaced, and simplified again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from verifier.logic.arithmetic import at_most, divided, equals, times, weighted
from verifier.logic.terms import BOOL, Op, Term, and_, ite, node, not_, or_


def rebuilt(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    match op := term.op:
        case Op.APPLY:
            applied: Term = term.head(*args)
            return applied
        case Op.NOT:
            return not_(args[0])
        case Op.AND:
            return and_(*args)
        case Op.OR:
            return or_(*args)
        case Op.EQUALS:
            return equals(*args)
        case Op.AT_MOST:
            return at_most(*args)
        case Op.ITE:
            return ite(*args)
        case Op.LINEAR:
            return weighted(zip(term.head[1:], args, strict=True), term.head[0])
        case Op.TIMES:
            return times(*args)
        case Op.DIVIDE | Op.MODULO:
            return divided(op, *args)
    if args[0].free.isdisjoint(term.head):
        return args[0]
    return node(op, BOOL, tuple(args), tuple(each for each in term.head if any(each in arg.free for arg in args)))


def rewritten(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """Applies the rule from the root down. Where it gives a term, that is taken as it is."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if (found := done.get(part) or rule(part)) is None:
            args = tuple([visit(arg) for arg in part.args])
            found = part if args == part.args else rebuilt(part, args)
        done[part] = found
        return found

    return visit(term)


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replaces free variables. No value may have a free variable that a binder in the term binds."""
    variables = frozenset(values)
    return rewritten(term, lambda part: part if variables.isdisjoint(part.free) else values.get(part))


def assuming(term: Term, formula: Term, truth: Term) -> Term:
    """The term where the formula is known to have this truth value."""
    known = {formula: truth, not_(formula): not_(truth)}
    return rewritten(term, lambda part: known.get(part, part if part.size < formula.size - 1 else None))
