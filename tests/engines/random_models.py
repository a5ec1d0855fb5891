"""Random systems with a temporal claim, as models for any engine, and their counterexamples by brute force."""

from dataclasses import replace
from functools import cache
from random import Random

from tests.passes import systems
from tests.passes.systems import is_counterexample
from verifier.core.model import Move, Path
from verifier.core.properties import Connective, Edge, Fairness, Formula, Goal, GoalKind, Property, atom
from verifier.core.system import Assumptions, Stuttering

NAME = "claim"


class RandomMachine(systems.SystemMachine):
    def __post_init__(self):
        super().__post_init__()
        self._initial = systems.initial_states(self.system)
        # Tuning: brute force asks the same things thousands of times.
        for name in ("claim", "fairness", "is_visible", "in_constraint"):
            setattr(self, name, cache(getattr(self, name)))

    def test(self, term):
        test = super().test(term)
        remembered = cache(test)
        return lambda state, move: (remembered if isinstance(move, Move) else test)(state, move)

    def initial_states(self):
        return iter(self._initial)

    def random_initial_states(self, random):
        return self.initial_states()

    def random_moves(self, state, random):
        return self.moves(state)

    def is_initial(self, state):
        return state in self._initial

    def idle_parts(self, keys):
        return []

    def warnings(self):
        return []


class RandomModel:
    """It is its own compiled form."""

    reductions = ()
    history = None
    doubt = ""

    def __init__(self, system, assumptions, formula):
        self.system = system
        self._machine = RandomMachine(system, assumptions, formula)
        self.follow = self._machine.follow

    def machine(self):
        return self._machine

    def compile(self, purpose):
        return self

    def claim(self, name):
        return Property(name, (Goal(GoalKind.TEMPORAL, name, self._machine.formula),))

    def assumptions(self):
        return self._machine.assumptions

    def idle_parts(self, can_reach):
        return []

    def encoded(self, state):
        return dict(state)

    def settled(self, state, move, random):
        return move.state if move else state


def any_model(seed):
    rng = Random(seed)
    system = systems.random_system(rng, rng.choice([2, 3, 4]))
    atoms = [systems.random_atom(rng, system) for _ in range(3)]
    formula = systems.random_pattern(rng, atoms, 2) if seed % 2 else systems.random_formula(rng, system, 3)
    return RandomModel(system, systems.random_assumptions(rng, system), formula)


def ring_model(seed):
    """One command walks a ring of up to six states, perhaps with a detour. So a formula often needs several laps."""
    rng = Random(seed)
    system = systems.random_system(rng, 3)
    t, variables, command = system.terms, system.variables, system.commands[0]
    states = rng.sample(systems.assignments(variables), rng.randint(2, 6))
    following = [*states[1:], rng.choice([states[0], rng.choice(states)])]
    detours = [rng.choice(states) if rng.random() < 0.25 else state for state in following]

    def among(chosen):
        return t.any(t.all(v if state[v] else t.not_(v) for v in variables) for state in chosen)

    def becomes(variable, targets):
        return among(state for state, target in zip(states, targets, strict=True) if target[variable])

    def atom_of_states():
        return atom(among(rng.sample(states, rng.choice([1, 1, 2, len(states) - 1]))))

    updates = {v: t.ite(command.inputs[0], becomes(v, detours), becomes(v, following)) for v in variables}
    [moves] = system.events
    system = replace(
        system,
        initial=among(states[:1]),
        commands=(replace(command, guard=t.true, updates=updates, events={moves: t.true}),),
        constraint=t.true,
        stuttering=Stuttering.ALWAYS if seed % 3 == 1 else Stuttering.WHEN_STUCK,
        visible=t.not_(among(rng.sample(states[1:], rng.choice([0, 0, rng.randrange(len(states))])))),
    )
    fairness = [Fairness("moves", False, t.true, moves)] * (system.stuttering is Stuttering.ALWAYS)
    if rng.random() < 0.4:
        enabled, taken = atom_of_states().atom, atom_of_states().atom
        fairness.append(Fairness("other", rng.random() < 0.5, enabled, taken))
    atoms = [atom_of_states() for _ in range(3)]
    formula = random_claim(rng, atoms) if seed % 3 == 0 else systems.random_pattern(rng, atoms, 2)
    return RandomModel(system, Assumptions(fairness), replace(formula, sees_invisible=rng.random() < 0.2))


def random_claim(rng, atoms):
    """A cycle of states, which counts steps, and some other edges."""
    size = rng.randint(1, 4)

    def edge(source, target, chance):
        condition = ((rng.randrange(len(atoms)), rng.random() < 0.5),) * (rng.random() < chance)
        return Edge(source, target, condition, accepts=rng.random() < 0.3, text="ended")

    edges = [edge(place, (place + 1) % size, 0.25) for place in range(size)]
    edges += [edge(rng.randrange(size), rng.choice([*range(size), None]), 0.9) for _ in range(rng.randint(0, 3))]
    return Formula(Connective.NEVER, tuple(atoms), edges=tuple(edges))


def least_counterexample(machine, most):
    """The fewest steps of any counterexample, less the one that closes its loop. None if it is more than `most`."""
    runs = [([state], []) for state in machine.initial_states()]
    for size in range(most + 1):
        longer = []
        for states, keys in runs:
            moves = list(machine.moves(states[-1]))
            moves += [Move(states[-1])] * (not moves or machine.stuttering is Stuttering.ALWAYS)
            paths = [Path(states, keys)]
            for move in moves:
                longer.append(([*states, move.state], [*keys, move.key]))
                paths += [Path(states, [*keys, move.key], loop) for loop, at in enumerate(states) if at == move.state]
            if any(is_counterexample(machine, path) for path in paths):
                return size
        runs = longer
    return None
