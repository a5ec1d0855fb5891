"""How much of a program's behaviour the properties in hand can see."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.records import dataclass
from verifier.promela import program as p
from verifier.promela.compiler.relevance import Relevance
from verifier.promela.compiler.survey import Survey, is_private
from verifier.promela.searches import Searches


@dataclass(frozen=True)
class Detail:
    survey: Survey
    searches: Searches
    every_step: bool  # no statements are merged, and finished processes are always removed
    relevance: Relevance | None  # None keeps all data
    whole_types: bool
    checks_asserts: bool
    checks_reservations: bool
    keeps_owners: bool  # of the channels' ends, which only `xr` and `xs` read
    watched: frozenset[p.Node]  # a property can tell whether a process is at one of these
    watched_within: frozenset[p.Node]  # a property can tell this even while an atomic sequence goes on
    sees_removal: bool
    most_unrolling: int
    keeps_timeout: bool  # something can tell whether `timeout` stays true after the first statement of a step
    is_stepwise: bool  # a step pauses after each statement of an atomic sequence, and a formula can tell
    states_invariant: bool  # no local is reset, so that an invariant of the system is one of the model
    past_errors: bool = False  # an undefined guard stops only its own move, at some cost

    @property
    def removes_processes(self) -> bool:
        return self.every_step or self.sees_removal or self.survey.notices_removal

    def is_private(self, proctype: p.Proctype, node: p.Node) -> bool:
        """Whether taking the next move at once, rather than later, makes no difference that anything can see."""
        if self.every_step or not node.transitions:
            return False
        if proctype.provided:  # others can stop the process before the move
            return False
        if not self.watched.isdisjoint([node, *(each.target for each in node.transitions)]):
            return False
        if self.survey.has_rendezvous:  # a sender can tell whether a receiver has arrived
            arrivals = (later.statement for each in node.transitions for later in each.target.transitions)
            if any(isinstance(statement, p.Receive) for statement in arrivals):
                return False
        return all(each.hold is p.Hold.NOTHING and is_private(each.statement) for each in node.transitions)

    def is_past_provided(self, proctype: p.Proctype, node: p.Node) -> bool:
        """Whether only a d_step comes here, so that the process goes on whatever its `provided` clause says.

        An induction may find a process here that holds nothing.
        """
        if not proctype.provided or self.whole_types or node is proctype.nodes[0]:
            return False
        arrivals = (each for source in proctype.nodes for each in source.transitions if each.target is node)
        return all(each.hold is p.Hold.D_STEP for each in arrivals)

    def pauses_after(self, move: Iterable[p.Transition]) -> bool:
        """Whether a property must see the state after this move, inside an atomic sequence."""
        return any(
            each.target in self.watched_within
            or (isinstance(each.statement, p.Run) and each.statement.process.nodes[0] in self.watched_within)
            for each in move
        )
