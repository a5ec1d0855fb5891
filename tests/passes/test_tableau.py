from dataclasses import replace
from random import Random

import pytest

from tests.passes import systems
from tests.passes.systems import is_counterexample
from verifier.core.model import Move, Path
from verifier.core.properties import Connective, atom, connect, implies, infinitely_often
from verifier.core.system import Assumptions, Stuttering
from verifier.core.terms import Terms
from verifier.passes.ltl.tableau import Automaton
from verifier.passes.product import Product
from verifier.passes.slicing import Slice
from verifier.proof.lasso import Lasso
from verifier.proof.shortening import shorten_lasso


def random_lasso(rng, machine):
    states, keys = [rng.choice(systems.initial_states(machine.system))], []
    while True:
        moves = list(machine.moves(states[-1]))
        if not moves or machine.stuttering is Stuttering.ALWAYS:
            moves.append(Move(states[-1]))
        move = rng.choice(moves)
        keys.append(move.key)
        if move.state in states and rng.random() < 0.4:
            return Path(states, keys, rng.choice([i for i, state in enumerate(states) if state == move.state]))
        states.append(move.state)


def confined(system, path):
    """The system with a position counter that lets it take only this lasso."""
    t = system.terms
    bits = tuple(t.bool_var("position") for _ in range((len(path.keys) - 1).bit_length()))
    codes = systems.assignments(bits)

    def equals(values):
        return t.all(term if value else t.not_(term) for term, value in values)

    commands = []
    for index, key in enumerate(path.keys):
        after = index + 1 if index + 1 < len(path.keys) else path.loop
        updates = {v: t.boolean(value) for v, value in (*path.states[after], *codes[after].items())}
        events = dict.fromkeys(key[1] if key else (), t.true)
        guard = equals(codes[index].items())
        commands.append(replace(system.commands[0], inputs=(), guard=guard, updates=updates, events=events))
    return replace(
        system,
        variables=system.variables + bits,
        primed=system.primed | {bit: t.bool_var("position'") for bit in bits},
        initial=equals([*path.states[0], *codes[0].items()]),
        commands=tuple(commands),
        stuttering=Stuttering.WHEN_STUCK,
    )


def random_case(seed):
    rng = Random(seed)
    system = systems.random_system(rng)
    formula = systems.random_formula(rng, system, rng.choice([2, 3, 3]))
    return rng, systems.SystemMachine(system, systems.random_assumptions(rng, system), formula)


def check_whole_system(seed):
    rng, machine = random_case(seed)
    product = Product(machine.system, machine.assumptions, machine.formula)
    part = Slice(product.fair.system, product.fair.system.events)
    run = systems.fair_lasso(replace(product.fair, system=part.system))
    if run is None:
        assert not machine.graph or not any(is_counterexample(machine, random_lasso(rng, machine)) for _ in range(20))
        return False
    run = part.restore(run)
    short = shorten_lasso(product.fair, run)
    assert len(short.steps) <= len(run.steps)
    for lasso in (run, short):
        systems.assert_is_run(product.fair.system, lasso)
        assert is_counterexample(machine, machine.follow(product.restore(lasso))), seed
    return True


def check_one_lasso(seed):
    rng, machine = random_case(seed)
    if not machine.graph or len((path := random_lasso(rng, machine)).keys) > 8:
        return None
    # An assumed formula asks for whole lassos.
    machine.assumptions = replace(
        machine.assumptions, formulas=[*machine.assumptions.formulas, connect(Connective.AND)]
    )
    accepted = systems.fair_lasso(Product(confined(machine.system, path), machine.assumptions, machine.formula).fair)
    assert (accepted is not None) == is_counterexample(machine, path), seed
    return accepted is not None


def check_pattern(seed):
    """A word on which each atom is rare, common or in between, in the stem and in the loop separately."""
    rng = Random(seed)
    system = replace(systems.random_system(rng, size=3), events=())
    system = replace(system, visible=system.terms.true, constraint=system.terms.true)
    chances = [[rng.choice([0, 0.5, 0.5, 1]) for _ in system.variables] for _ in range(2)]
    loop = rng.randint(1, 3)
    states = [
        systems.frozen({v: int(rng.random() < p) for v, p in zip(system.variables, chances[i >= loop], strict=True)})
        for i in range(loop + 2)
    ]
    pattern = systems.random_pattern(rng, [atom(variable) for variable in system.variables], 1)
    machine = systems.SystemMachine(system, Assumptions(), pattern)
    is_true = Lasso(states, [Move(state) for state in states], loop, [True] * len(states)).satisfies(
        machine.concrete(pattern)
    )
    word = confined(system, Path(states, [None] * len(states), loop))
    for formula, is_broken in ((pattern, not is_true), (connect(Connective.NOT, pattern), is_true)):
        product = Product(word, Assumptions(), formula)
        if len(product.automaton.inputs) > 2 or len(product.automaton.variables) > 4:
            return None
        assert (systems.fair_lasso(product.fair) is not None) == is_broken, seed
    return is_true


@pytest.mark.parametrize(("check", "cases"), [(check_whole_system, 150), (check_one_lasso, 300), (check_pattern, 400)])
def test_the_product_agrees_with_direct_evaluation(check, cases):
    outcomes = [check(seed) for seed in range(cases)]
    assert min(outcomes.count(True), outcomes.count(False)) > cases / 6


def test_common_formulas_need_few_bits():
    terms = Terms()
    p, *others = (atom(terms.bool_var("p")) for _ in range(25))

    def size(formula):
        automaton = Automaton(terms, connect(Connective.NOT, formula))
        return len(automaton.variables), len(automaton.inputs)

    def leads_to(a, b):
        return connect(Connective.ALWAYS, implies(a, connect(Connective.EVENTUALLY, b)))

    assert size(connect(Connective.EVENTUALLY, p)) == (0, 0)
    assert size(connect(Connective.EVENTUALLY, connect(Connective.ALWAYS, p))) == (0, 0)
    assert size(connect(Connective.ALWAYS, p)) == (1, 0)
    assert size(infinitely_often(p)) == (1, 1)
    assert size(leads_to(others[0], p)) == (1, 1)
    assert size(leads_to(connect(Connective.AND, *map(infinitely_often, others)), p)) == (1, 1)


@pytest.mark.parametrize("fault", ["error", "overflow"])
def test_the_product_takes_no_step_that_the_system_cannot(fault):
    system = systems.random_system(Random(1))
    t = system.terms
    commands = tuple(replace(command, **{fault: t.true}) for command in system.commands)
    product = Product(replace(system, commands=commands), Assumptions(), atom(t.false)).fair.system
    assert {command.guard for command in product.commands[: len(commands)]} == {t.false}


def test_two_things_may_happen_at_different_times():
    system = systems.random_system(Random(0))
    system = replace(system, visible=system.terms.true, constraint=system.terms.true)
    a, b = system.variables
    word = confined(system, Path([systems.frozen({a: 1, b: 0}), systems.frozen({a: 0, b: 1})], [None, None], 1))
    both = connect(Connective.AND, *(connect(Connective.EVENTUALLY, atom(variable)) for variable in (a, b)))
    assert systems.fair_lasso(Product(word, Assumptions(), connect(Connective.NOT, both)).fair)
