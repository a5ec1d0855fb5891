"""`P ~> Q` for every size, from a rank (after Manna and Pnueli, Completing the Temporal Picture, TCS 1991).

In a state of the invariant where P is true and Q is not, we show that:
1. each part of the rank is a natural number;
2. every step reaches Q, or keeps P and does not raise the rank;
3. some helpful action is enabled. That is a fair one, each step of which reaches Q or lowers the rank, and which stays
   enabled until that happens. If there is only one, it is always enabled, so it does stay so.
On a run that never reached Q the rank would settle, and a helpful action would then be enabled for ever and not taken.
Stuttering changes neither P nor the rank, and is no step of a fair action. Strong fairness is used as weak.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from verifier.core.errors import InputError, Unsupported
from verifier.core.results import Name, ObligationKind, Status
from verifier.logic.system import Claim
from verifier.parametric.discharging import Discharged, Task, asks_something
from verifier.proof.obligations import Title
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpt, Excerpts
from verifier.tla.quantified.encoding import Action, OpenEncoding, primed
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import parts as operands
from verifier.tla.values import TRUE


class Proof(Protocol):
    """The proof of an invariant, on which the rule builds."""

    encoding: OpenEncoding
    invariant: Expr

    def discharge(self, tasks: Sequence[Task]) -> list[Discharged]: ...


class _Promise(NamedTuple):
    waiting: Expr  # P, and not Q
    kept: Expr  # of a step from there: Q is reached
    cause: Expr  # P
    atoms: Expr  # evaluates P and Q


class _Fair(NamedTuple):
    condition: s.Fair
    excerpt: Excerpt
    reader: Excerpts

    @property
    def name(self) -> str:
        return self.condition.taken.action.text

    def closed(self, binder: Binder, body: Expr) -> Expr:
        """The formula that `body` is true for all, or for some, of the actions that the condition is stated for."""
        return self.reader.closed(self.excerpt.at(body), binder)


def by_rank(proof: Proof, specification: Specification, goal: Expr, name: Name, rank: str) -> list[Discharged]:
    """The rule's obligations, each decided. Raises Unsupported for a goal of another form."""
    reader = Excerpts(specification.levels)
    stated = reader.revealed(Excerpt(specification.expression(rank)))
    is_tuple = isinstance(stated.expr, s.Builtin) and stated.expr.op is Op.TUPLE
    parts = [reader.closed(stated.at(each)) for each in (operands(stated.expr) if is_tuple else [stated.expr])]
    if reader.level(stated) > Level.STATE or not parts:
        raise InputError(f"a rank must be an integer of the state, or a tuple of them, and {rank} is not")
    # Conditions of other forms are left out, which only assumes less.
    conditions = reader.temporal_conjuncts(specification.temporal)
    fair = [_Fair(each.expr, each, reader) for each in conditions if isinstance(each.expr, s.Fair)]
    if not fair:
        raise Unsupported("a rank proves nothing without a fair action, and the specification has none")
    return _Rule(proof, name, _promise(reader, goal), parts).obligations(fair)


class _Rule:
    def __init__(self, proof: Proof, name: Name, promise: _Promise, rank: Sequence[Expr]) -> None:
        self._proof, self._name, self._promise, self._rank = proof, str(name), promise, rank
        self._progress = _of(Op.OR, promise.kept, _falls(rank, Op.LT))

    def obligations(self, fair: Sequence[_Fair]) -> list[Discharged]:
        promise = self._promise
        natural = _of(Op.AND, *(_of(Op.GE, part, s.Literal(part.location, Level.CONSTANT, 0)) for part in self._rank))
        steady = _of(Op.OR, promise.kept, _of(Op.AND, primed(promise.cause), _falls(self._rank, Op.LE)))
        discharge = self._proof.discharge
        general = [
            *self._defined("The property", self._proof.encoding.query([self._proof.invariant], promise.atoms).defined),
            *self._shown("The rank is well-founded", "each part of Rank >= 0", natural),
            *self._each_step(
                lambda action: f"{action} keeps P and does not raise the rank", "P' /\\ Rank' <= Rank", steady
            ),
        ]
        found = discharge(general)
        helps = _successes({each: discharge(self._lowers(each)) for each in fair})
        if len(helps) > 1 or any(each.excerpt.is_quantified for each in helps):
            helps = _successes({each: [*shown, *discharge(self._persists(each))] for each, shown in helps.items()})
        enabled = _of(Op.OR, *(each.closed(Binder.EXISTS, each.condition.enabled) for each in helps))
        names = " or ".join(each.name for each in helps)
        found += [obligation for shown in helps.values() for obligation in shown]
        return [*found, *discharge(self._shown(f"{names} is enabled", f"ENABLED {names}", enabled))]

    def _lowers(self, fair: _Fair) -> list[Task]:
        goal = fair.closed(Binder.FORALL, _of(Op.IMPLIES, fair.condition.taken, self._progress))
        formula = f"({fair.name} => Rank' < Rank)"
        return self._each_step(lambda action: f"{action} lowers the rank if it is a step of {fair.name}", formula, goal)

    def _persists(self, fair: _Fair) -> list[Task]:
        enabled = fair.condition.enabled
        goal = fair.closed(Binder.FORALL, _of(Op.IMPLIES, enabled, _of(Op.OR, self._progress, primed(enabled))))
        formula = f"Rank' < Rank \\/ (ENABLED {fair.name} => (ENABLED {fair.name})')"
        return self._each_step(lambda action: f"{action} lowers the rank or leaves {fair.name} enabled", formula, goal)

    def _each_step(self, name: Callable[[str], str], formula: str, goal: Expr) -> list[Task]:
        actions = self._proof.encoding.actions
        return [
            each for action in actions for each in self._shown(name(action.name), f"Q' \\/ {formula}", goal, action)
        ]

    def _shown(self, name: str, formula: str, goal: Expr, action: Action | None = None) -> list[Task]:
        given: list[Expr | Action] = [self._proof.invariant, self._promise.waiting, *([action] if action else [])]
        step = f" /\\ {action.name}" if action else ""
        truth, defined = self._proof.encoding.query(given, goal)
        shown = self._task(name, f"Invariant /\\ P /\\ ~Q{step} => {formula}", truth, action)
        return [shown, *self._defined(f"'{name}'", defined, action)]

    def _defined(self, name: str, claim: Claim, action: Action | None = None) -> list[Task]:
        task = self._task(f"{name} is defined", f"{name} evaluates nothing undefined", claim, action)
        return [task] if asks_something(task) else []

    def _task(self, name: str, formula: str, claim: Claim, action: Action | None) -> Task:
        where = f"{formula}, for {self._name} as P ~> Q"
        title = Title(
            f"{name}, for {self._name}", ObligationKind.FAIRNESS, where, action.name if action else "", self._name
        )
        return Task(title, claim, action.location if action else None)


def _successes(tried: dict[_Fair, list[Discharged]]) -> dict[_Fair, list[Discharged]]:
    """The fair actions whose obligations are all proved. If there are none, all are kept, to report their failures."""
    proved = {
        fair: shown for fair, shown in tried.items() if all(each.obligation.status is Status.PROVED for each in shown)
    }
    return proved or tried


def _of(op: Op, *operands: Expr) -> Expr:
    return s.Builtin(operands[0].location, max(each.level for each in operands), op, operands)


def _falls(rank: Sequence[Expr], last: Op) -> Expr:
    """The formula that a step lowers the rank in lexicographic order, strictly or not as `last` says."""
    first, *rest = rank
    if not rest:
        return _of(last, primed(first), first)
    tied = _of(Op.AND, _of(Op.EQ, primed(first), first), _falls(rest, last))
    return _of(Op.OR, _of(Op.LT, primed(first), first), tied)


def _promise(reader: Excerpts, formula: Expr) -> _Promise:
    cause: Expr = s.Literal(formula.location, Level.CONSTANT, TRUE)
    piece = reader.revealed(Excerpt(formula))

    def closed(expr: Expr) -> Expr:
        return reader.closed(piece.at(expr))

    match piece.expr:
        case s.Fair(strong=False) as fair:
            enabled, taken = closed(fair.enabled), closed(fair.taken)
            return _Promise(enabled, _of(Op.OR, taken, _of(Op.NOT, primed(enabled))), cause, enabled)
        case s.Builtin(op=Op.LEADS_TO, arguments=(cause, effect)):
            pass
        case s.Builtin(op=Op.EVENTUALLY, arguments=(effect,)):
            pass
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Builtin(op=Op.EVENTUALLY, arguments=(effect,)),)):
            pass
        case _:
            effect = piece.expr
    cause, effect = closed(cause), closed(effect)
    if max(cause.level, effect.level) > Level.STATE:
        message = "a rank proves only `P ~> Q`, `<>Q` and `[]<>Q` of state predicates, and `WF_v(A)`"
        raise Unsupported(message, formula.location)
    return _Promise(_of(Op.AND, cause, _of(Op.NOT, effect)), primed(effect), cause, _of(Op.IFF, cause, effect))
