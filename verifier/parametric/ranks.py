"""`P ~> Q` for every size, from a rank (after Manna and Pnueli, Completing the Temporal Picture, TCS 1991).

The *region* is P, or a predicate that is shown to follow from P where Q is false. In a state of the invariant where the
region is true and Q is not, we show that:
1. each part of the rank is a natural number;
2. every step reaches Q, or stays in the region and does not raise the rank;
3. some helpful action is enabled. That is a fair one, each step of which reaches Q or lowers the rank, and which stays
   enabled until that happens. If there is only one, it is always enabled, so it does stay so.
On a run that never reached Q the rank would settle, and a helpful action would then be enabled for ever and not taken.
Stuttering changes neither the region nor the rank, and is no step of a fair action. Strong fairness is used as weak.
Under `\\A n \\in S`, all of this is shown for each n, which the rank and the region may mention.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from verifier.core.errors import Unsupported
from verifier.core.results import Name, ObligationKind, Status
from verifier.logic.system import Claim
from verifier.parametric.discharging import Discharged, Task, asks_something
from verifier.parametric.promises import Fair, Promise, of, promises_of
from verifier.proof.obligations import Title
from verifier.tla import syntax as s
from verifier.tla.quantified.encoding import Action, OpenEncoding, primed
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level, Op

NO_FAIR_ACTION = "a rank proves nothing without a fair action, and the specification has none"


class Proof(Protocol):
    """The proof of an invariant, on which the rule builds."""

    encoding: OpenEncoding
    invariant: Expr

    def discharge(self, tasks: Sequence[Task]) -> list[Discharged]: ...


class Ranking(NamedTuple):
    """Why one promise is kept."""

    rank: str
    region: str = ""
    helpful: tuple[int, ...] | None = None  # places among the promise's fair actions. By default each is tried.

    def __str__(self) -> str:
        return f"{self.rank}, while {self.region}" if self.region else self.rank


class Premise(NamedTuple):
    name: str  # that of a premise about steps follows the action's name
    statement: str
    formula: Expr  # closed
    is_of_step: bool = False


class Rule:
    def __init__(self, promise: Promise, ranking: Ranking) -> None:
        self._promise, self._rank, self._has_region = promise, promise.parts_of(ranking.rank), bool(ranking.region)
        [self._region] = promise.parts_of(ranking.region) if ranking.region else [promise.cause]
        self._progress = of(Op.OR, promise.kept, _falls(self._rank, Op.LT))

    def general(self) -> Iterator[Premise]:
        promise = self._promise
        if self._has_region:
            entered = promise.closed(of(Op.IMPLIES, promise.waiting, self._region))
            yield Premise("P implies the region", "Invariant /\\ P /\\ ~Q => Region", entered)
        natural = (of(Op.GE, part, s.Literal(part.location, Level.CONSTANT, 0)) for part in self._rank)
        yield self._premise("The rank is well-founded", "each part of Rank >= 0", of(Op.AND, *natural))
        steady = of(Op.AND, primed(self._region), _falls(self._rank, Op.LE))
        name, text = ("the region", "Region") if self._has_region else ("P", "P")
        yield self._of_step(
            f"keeps {name} and does not raise the rank", f"{text}' /\\ Rank' <= Rank", of(Op.OR, promise.kept, steady)
        )

    def lowers(self, fair: Fair) -> Premise:
        formula = of(Op.IMPLIES, fair.taken, self._progress)
        return self._of_step(
            f"lowers the rank if it is a step of {fair.name}", f"({fair.name} => Rank' < Rank)", formula
        )

    def persists(self, fair: Fair) -> Premise:
        statement = f"Rank' < Rank \\/ (ENABLED {fair.name} => (ENABLED {fair.name})')"
        formula = of(Op.OR, self._progress, fair.stays_enabled)
        return self._of_step(f"lowers the rank or leaves {fair.name} enabled", statement, formula)

    def enabled(self, helpful: Sequence[Fair]) -> Premise:
        names = " or ".join(each.name for each in helpful)
        return self._premise(f"{names} is enabled", f"ENABLED {names}", of(Op.OR, *(x.enabled for x in helpful)))

    def all_with(self, helpful: Sequence[Fair]) -> list[Premise]:
        staying = map(self.persists, helpful if _must_persist(helpful) else ())
        return [*self.general(), *map(self.lowers, helpful), *staying, self.enabled(helpful)]

    def _of_step(self, name: str, statement: str, formula: Expr) -> Premise:
        return self._premise(name, f"Q' \\/ {statement}", formula, " /\\ {}")._replace(is_of_step=True)

    def _premise(self, name: str, statement: str, formula: Expr, step: str = "") -> Premise:
        waiting = of(Op.AND, self._region, of(Op.NOT, self._promise.effect))
        given = f"Invariant /\\ {'Region' if self._has_region else 'P'} /\\ ~Q{step}"
        return Premise(name, f"{given} => {statement}", self._promise.closed(of(Op.IMPLIES, waiting, formula)))


def by_rank(
    proof: Proof, specification: Specification, goal: Expr, name: Name, rankings: Sequence[Ranking]
) -> list[Discharged]:
    """The rule's obligations, each decided. There is a ranking for each promise, or one for all. Raises Unsupported."""
    promises, found = promises_of(specification, goal), []
    for place, promise in enumerate(promises):
        title = f"{name}, part {place + 1}" if promises[1:] else str(name)
        found += _Attempt(proof, promise, rankings[place % len(rankings)], str(name), title).obligations()
    return found


class _Attempt:
    def __init__(self, proof: Proof, promise: Promise, ranking: Ranking, name: str, title: str) -> None:
        self._proof, self._promise, self._name, self._title = proof, promise, name, title
        self._rule, self._fair = Rule(promise, ranking), promise.fair_actions()
        self._helpful = None if ranking.helpful is None else [self._fair[each] for each in ranking.helpful]
        if not self._fair:
            raise Unsupported(NO_FAIR_ACTION)

    def obligations(self) -> list[Discharged]:
        promise, rule, proof = self._promise, self._rule, self._proof
        atoms = proof.encoding.query([proof.invariant], promise.closed(of(Op.IFF, promise.cause, promise.effect)))
        found = proof.discharge(self._defined("The property", atoms.defined))
        if self._helpful:
            return found + self._decided(*rule.all_with(self._helpful))
        found += self._decided(*rule.general())
        helps = _successes({each: self._decided(rule.lowers(each)) for each in self._fair})
        if _must_persist(list(helps)):
            helps = _successes({each: [*shown, *self._decided(rule.persists(each))] for each, shown in helps.items()})
        return [
            *found,
            *(each for shown in helps.values() for each in shown),
            *self._decided(rule.enabled(list(helps))),
        ]

    def _decided(self, *premises: Premise) -> list[Discharged]:
        steps: Sequence[Action | None] = self._proof.encoding.actions
        tasks = (
            x
            for each in premises
            for action in (steps if each.is_of_step else [None])
            for x in self._tasks(each, action)
        )
        return self._proof.discharge(list(tasks))

    def _tasks(self, premise: Premise, action: Action | None) -> list[Task]:
        name, statement = premise.name, premise.statement
        if action:
            name, statement = f"{action.name} {name}", statement.replace("{}", action.name, 1)
        truth, defined = self._proof.encoding.query([self._proof.invariant, *filter(None, [action])], premise.formula)
        return [self._task(name, statement, truth, action), *self._defined(f"'{name}'", defined, action)]

    def _defined(self, name: str, claim: Claim, action: Action | None = None) -> list[Task]:
        task = self._task(f"{name} is defined", f"{name} evaluates nothing undefined", claim, action)
        return [task] if asks_something(task) else []

    def _task(self, name: str, statement: str, claim: Claim, action: Action | None) -> Task:
        where, step = f"{statement}, for {self._title} as P ~> Q", action.name if action else ""
        title = Title(f"{name}, for {self._title}", ObligationKind.FAIRNESS, where, step, self._name)
        return Task(title, claim, action.location if action else None)


def _must_persist(helpful: Sequence[Fair]) -> bool:
    return len(helpful) > 1 or not helpful[0].is_single


def _successes(tried: dict[Fair, list[Discharged]]) -> dict[Fair, list[Discharged]]:
    """The fair actions whose obligations are all proved. If there are none, all are kept, to report their failures."""
    proved = {
        fair: shown for fair, shown in tried.items() if all(each.obligation.status is Status.PROVED for each in shown)
    }
    return proved or tried


def _falls(rank: Sequence[Expr], last: Op) -> Expr:
    """The formula that a step lowers the rank in lexicographic order, strictly or not as `last` says."""
    first, *rest = rank
    if not rest:
        return of(last, primed(first), first)
    tied = of(Op.AND, of(Op.EQ, primed(first), first), _falls(rest, last))
    return of(Op.OR, of(Op.LT, primed(first), first), tied)
