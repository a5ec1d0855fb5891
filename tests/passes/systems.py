"""Random small systems and formulas, their state graphs, and an interpreter over those for replay."""

from dataclasses import dataclass
from itertools import product

from verifier.core.errors import InternalFault
from verifier.core.model import Move, Path
from verifier.core.properties import Connective, Fairness, Formula, Goal, GoalKind, Property, atom, connect
from verifier.core.results import StepDescription
from verifier.core.system import Assumptions, Command, Run, Step, Stuttering, System
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation
from verifier.proof.replay import Replay

UNARY = {"!": Connective.NOT, "X": Connective.NEXT, "G": Connective.ALWAYS, "F": Connective.EVENTUALLY}
BINARY = [Connective.UNTIL, Connective.WEAK_UNTIL, Connective.RELEASE]
CONNECTIVES = [each for each in Connective if each not in (Connective.ATOM, Connective.NEVER)]
CONNECTIVES += [Connective.ALWAYS, Connective.EVENTUALLY]


def random_test(rng, terms, variables):
    literals = [rng.choice([v, terms.not_(v)]) for v in rng.choices(variables, k=rng.choice([1, 1, 2]))]
    return rng.choice([terms.all, terms.any])(literals)


def random_system(rng, size=2):
    t = Terms()
    variables = tuple(t.bool_var(f"v{i}") for i in range(size))
    choice, event = t.bool_var("choice"), t.bool_var("event")

    def sometimes(chance, otherwise):
        return random_test(rng, t, variables) if rng.random() < chance else otherwise

    commands = tuple(
        Command(
            f"c{key}",
            None,
            (choice,),
            sometimes(0.6, t.true),
            {v: random_test(rng, t, [*variables, choice]) for v in rng.sample(variables, rng.randint(1, 2))},
            error=t.false,
            overflow=t.false,
            events={event: sometimes(0.5, t.boolean(key == 0))},
            group=f"p{key % 2}",
            key=key,
        )
        for key in range(rng.randint(1, 3))
    )
    return System(
        t,
        variables,
        {v: t.bool_var(f"{v.name}'") for v in variables},
        t.and_(sometimes(0.9, t.true), sometimes(0.3, t.true)),
        commands,
        initial_error=t.false,
        constraint=sometimes(0.1, t.true),
        visible=sometimes(0.3, t.true),
        wellformed=t.true,
        stuttering=rng.choice(list(Stuttering)),
        events=(event,),
    )


def random_step_test(rng, system):
    return random_test(rng, system.terms, [*system.variables * 2, *system.primed.values(), *system.events])


def random_atom(rng, system):
    """Formulas about processes speak of states alone."""
    is_of_states = system.stuttering is Stuttering.WHEN_STUCK
    return atom(random_test(rng, system.terms, system.variables) if is_of_states else random_step_test(rng, system))


def random_formula(rng, system, depth):
    if depth == 0 or rng.random() < 0.1:
        return random_atom(rng, system)
    connective = rng.choice(CONNECTIVES)
    return connect(
        connective, *(random_formula(rng, system, depth - 1) for _ in range(1 if connective in UNARY.values() else 2))
    )


def random_pattern(rng, atoms, depth):
    """Shapes that the automaton treats specially, which `random_formula` seldom hits."""
    prefix = rng.choice(["", "X", "G", "F", "GF", "FG"])

    def part():
        formula = random_pattern(rng, atoms, depth - 1) if depth and rng.random() < 0.5 else rng.choice(atoms)
        for letter in reversed(prefix if rng.random() < 0.7 else ""):
            formula = connect(UNARY[letter], formula)
        return formula

    return connect(rng.choice([Connective.AND, Connective.OR] * 2 + BINARY), part(), part())


def random_assumptions(rng, system):
    fairness = [
        Fairness("fair", rng.random() < 0.5, random_test(rng, system.terms, system.variables), taken)
        for taken in [random_step_test(rng, system) for _ in range(rng.choice([0, 0, 1, 2]))]
    ]
    return Assumptions(fairness, [random_formula(rng, system, 2)] * (rng.random() < 0.2))


def assignments(variables):
    return [dict(zip(variables, values, strict=True)) for values in product((0, 1), repeat=len(variables))]


def frozen(state):
    return frozenset(state.items())


def initial_states(system):
    return [frozen(state) for state in assignments(system.variables) if Evaluation(state)(system.initial)]


def edges_from(system, state):
    """(step, events, successor), one for each different effect of a command."""
    found = {}
    for command in system.commands:
        fires = system.fires(command)
        for inputs in assignments(command.inputs):
            value = Evaluation(dict(state) | inputs)
            if value(fires):
                events = frozenset(event for event, term in command.events.items() if value(term))
                successor = frozen(dict(state) | {v: value(term) for v, term in command.updates.items()})
                found[command, events, successor] = Step(command, inputs), events, successor
    return list(found.values())


def state_graph(system):
    graph, stack = {}, initial_states(system)
    while stack:
        if (state := stack.pop()) not in graph:
            graph[state] = edges_from(system, state)
            stack += [successor for _, _, successor in graph[state]]
    return graph


def routes(graph, starts):
    """For each state that can be reached, the (state, step) pairs that lead there."""
    found, queue = {start: [] for start in starts}, list(starts)
    for state in queue:
        for step, _, successor in graph[state]:
            if successor not in found:
                found[successor] = [*found[state], (state, step)]
                queue.append(successor)
    return found


def fair_lasso(fair):
    """A fair lasso if there is one, by refining strongly connected components."""
    whole = state_graph(fair.system)
    graphs = [whole]
    while graphs:
        graph = graphs.pop()
        ways = {state: routes(graph, [state]) for state in graph}
        for part in dict.fromkeys(frozenset(b for b in ways[a] if a in ways[b]) for a in graph):
            inside = [(a, edge) for a in graph if a in part for edge in graph[a] if edge[2] in part]
            events = {event for _, edge in inside for event in edge[1]}
            if not inside or not events.issuperset(fair.justice):
                continue
            if unmet := {a for a, b in fair.compassion if a in events and b not in events}:
                graphs.append({a: [e for b, e in inside if b == a and not e[1] & unmet] for a in graph if a in part})
                continue
            start = here = inside[0][0]
            pairs = list(routes(whole, initial_states(fair.system))[start])
            loop = len(pairs)
            wanted = [next(e for e in inside if event in e[1][1]) for event in fair.system.events if event in events]
            for source, (step, _, successor) in [inside[0], *wanted]:
                pairs += [*ways[here][source], (source, step)]
                here = successor
            pairs += ways[here][start]
            return Run([dict(state) for state, _ in pairs], [step for _, step in pairs], loop)
    return None


def assert_is_run(system, run):
    assert Evaluation(run.states[0])(system.initial)
    successors = [*run.states[1:], *([] if run.loop is None else [run.states[run.loop]])]
    for state, step, successor in zip(run.states[: len(run.steps)], run.steps, successors, strict=True):
        assert step.command in system.commands
        assert Evaluation(state | step.inputs)(system.fires(step.command))
        assert system.successor(state, step) == successor


@dataclass
class SystemMachine:
    """A move's key is its command and its events."""

    system: System
    assumptions: Assumptions
    formula: Formula

    def __post_init__(self):
        self.stuttering = self.system.stuttering
        self.graph = state_graph(self.system)

    def is_initial(self, state):
        return state in initial_states(self.system)

    def moves(self, state):
        return (Move(successor, (step.command, events)) for step, events, successor in self.graph[state])

    def moves_between(self, state, successor, hints=None):
        return (move for move in self.moves(state) if move.state == successor)

    def in_constraint(self, state):
        return Evaluation(dict(state))(self.system.constraint)

    def is_visible(self, state):
        return bool(Evaluation(dict(state))(self.system.visible))

    def test(self, term):
        def test(state, move):
            move = Move(state) if move is None else move
            after = {self.system.primed[variable]: value for variable, value in move.state}
            return Evaluation(dict(state) | after | dict.fromkeys(move.key[1] if move.key else (), 1))(term)

        return test

    def concrete(self, formula):
        return formula.translated(self.test)

    def fairness(self):
        return [Fairness(f.name, f.strong, self.test(f.enabled), self.test(f.taken)) for f in self.assumptions.fairness]

    def assumed_formulas(self):
        return [self.concrete(formula) for formula in self.assumptions.formulas]

    def claim(self, name):
        return Property(name, (Goal(GoalKind.TEMPORAL, name, self.concrete(self.formula)),))

    def show(self, state):
        return {}

    def changes(self, state, successor):
        return []

    def describe(self, state, move):
        return StepDescription(move.key[0].action if move.key else "stuttering")

    def shaped(self, trace, states):
        return trace

    def explain_stuck(self, state):
        return ["stuck"]

    def follow(self, run):
        def key(state, step):
            value = Evaluation(state | step.inputs)
            return step.command and (step.command, frozenset(e for e, t in step.command.events.items() if value(t)))

        return Path([frozen(state) for state in run.states], list(map(key, run.states, run.steps)), run.loop)


def is_counterexample(machine, path):
    try:
        return Replay(machine, path).breaks("P", GoalKind.TEMPORAL).verdict == "violated"
    except InternalFault:
        return False
