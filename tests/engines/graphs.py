"""A model given as a graph over one number, with a compiler and an interpreter that share only its tables."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Defaults, Move, Path
from verifier.core.properties import Goal, GoalKind, Property, atom
from verifier.core.results import Change, Shown, StepDescription
from verifier.core.system import Command, Stuttering, System
from verifier.core.terms import Terms

UNDEFINED = "undefined"


@dataclass(frozen=True)
class Graph:
    """`edges` are (action, source, target or UNDEFINED). A claim is a list of (kind, the states or pairs allowed)."""

    initial: frozenset
    edges: list
    claims: dict
    size: int = 8
    guess: int | None = None  # the compiler's first guess of the greatest state
    outside: frozenset = frozenset()  # of the constraint
    errors_violate: bool = False
    invariant_names: tuple = ()
    parameters: dict = field(default_factory=dict)
    name = "graph"
    notes = ()
    defaults = Defaults()
    open_constants = restricted_by = premises = warnings = ()

    @property
    def property_names(self):
        return list(self.claims)

    def native(self, runtime, wanted):
        raise Unsupported("a graph has no machine code")

    def conjunction(self, formulas):
        return " & ".join(formulas)

    def parts(self, name):
        return []

    def goals(self, text, test):
        names = [name for name in text.split(" & ") if name]
        parts = [(f"{name}.{i}", *part) for name in names for i, part in enumerate(self.claims[name])]
        goals = tuple(Goal(kind, name, atom(test(kind, allowed))) for name, kind, allowed in parts)
        return Property(text, goals, self.errors_violate)

    def quoted(self, obligations):
        return iter(obligations)

    def asked(self, names):
        return self

    def machine(self):
        return GraphMachine(self)

    def compile(self, purpose):
        return CompiledGraph(self, self.size - 1 if self.guess is None else max(self.guess, *self.initial))


@dataclass
class GraphMachine:
    graph: Graph
    stuttering = Stuttering.ALWAYS

    def is_initial(self, state):
        return state in self.graph.initial

    def initial_states(self):
        return iter(sorted(self.graph.initial))

    def random_initial_states(self, random):
        return iter(random.sample(sorted(self.graph.initial), len(self.graph.initial)))

    def random_moves(self, state, random):
        moves = list(self.moves(state))
        return iter(random.sample(moves, len(moves)))

    def moves(self, state):
        if any(edge[1:] == (state, UNDEFINED) for edge in self.graph.edges):
            raise EvaluationError("an undefined step")
        return self.defined_moves(state)

    def defined_moves(self, state):
        for key, (_, source, target) in enumerate(self.graph.edges):
            if source == state and target != UNDEFINED:
                yield Move(target, key)

    def moves_between(self, state, successor, hints=None):
        return (move for move in self.defined_moves(state) if move.state == successor)

    def is_visible(self, state):
        return True

    def fairness(self):
        return ()

    def assumed_formulas(self):
        return ()

    def in_constraint(self, state):
        return state not in self.graph.outside

    def claim(self, name):
        def test(kind, allowed):
            return lambda state, move: ((state, move.state) if kind is GoalKind.STEP else state) in allowed

        return self.graph.goals(name, test)

    def show(self, state):
        return {"x": Shown(str(state), state)}

    def changes(self, state, successor):
        return [Change("x", "x", str(state), str(successor))] * (state != successor)

    def describe(self, state, move):
        return StepDescription(self.graph.edges[move.key][0])

    def shaped(self, trace, states):
        return trace

    def explain_stuck(self, state):
        return [f"stuck at {state}"]

    def idle_parts(self, keys):
        return []

    def warnings(self):
        return []


class CompiledGraph:
    def __init__(self, graph, top):
        self.graph, self.top = graph, top
        self.inferred_types = [f"x <= {top}"]
        self.reductions = []
        self.history = None
        self.doubt = ""
        self.idle_parts = lambda can_reach: []
        self.excluding = lambda regions: []
        t = self.terms = Terms()
        self.x, self.next = t.int_var("x", 0, top), t.int_var("x'", 0, top)
        self.system = System(
            t,
            (self.x,),
            {self.x: self.next},
            self.among(graph.initial),
            tuple(self.command(key, *edge) for key, edge in enumerate(graph.edges)),
            initial_error=t.false,
            constraint=t.not_(self.among(graph.outside)),
            visible=t.true,
            wellformed=t.true,
            stuttering=Stuttering.ALWAYS,
        )

    def among(self, states, variable=None):
        return self.terms.any(self.terms.eq(variable or self.x, self.terms.integer(state)) for state in states)

    def command(self, key, action, source, target):
        t, here = self.terms, self.among([source])
        command = Command(action, None, (), here, {}, error=t.false, overflow=t.false, key=key)
        if target == UNDEFINED:
            return replace(command, error=here)
        if target > self.top:
            return replace(command, overflow=here)
        return replace(command, updates={self.x: t.integer(target)})

    def claim(self, name):
        def test(kind, allowed):
            if allowed is None:
                raise Unsupported("too hard")
            if kind is GoalKind.STEP:
                return self.terms.any(self.terms.and_(self.among([a]), self.among([b], self.next)) for a, b in allowed)
            return self.among(allowed)

        return self.graph.goals(name, test)

    def assumptions(self):
        raise Unsupported("a graph has no temporal formulas")

    def excluding(self, regions):
        return [f"x is not in {region.get(self.x)}" for region in regions]

    def follow(self, run):
        return Path([state[self.x] for state in run.states], [step.command.key for step in run.steps])

    def encoded(self, state):
        return {self.x: state} if state <= self.top else None

    def settled(self, state, move, random):
        return move.state if move else state

    def past_errors(self):
        return self

    def widened(self, run):
        return CompiledGraph(self.graph, self.top + 1)


def chain(*states):
    return [("Step", a, b) for a, b in pairwise(states)]


def invariant(*states):
    return [(GoalKind.INVARIANT, set(states))]


def visited(trace):
    return [state.values["x"].json for state in trace.states]
