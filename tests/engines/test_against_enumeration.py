"""On random graphs, the engines say what a breadth-first search says."""

from dataclasses import replace
from itertools import product
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.graphs import UNDEFINED, Graph
from verifier import api
from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.results import Verdict
from verifier.solvers.z3_solver import Z3Solver

SIZE = 5
STATES = set(range(SIZE))
state = st.integers(0, SIZE - 1)
most_states = st.sets(state, max_size=2).map(lambda removed: STATES - removed)
most_steps = st.sets(st.tuples(state, state), max_size=4).map(lambda removed: set(product(STATES, STATES)) - removed)
edge = st.tuples(st.sampled_from("AB"), state, st.sampled_from([*range(SIZE)] * 4 + [UNDEFINED]))
graphs = st.builds(
    Graph,
    initial=st.frozensets(state, min_size=1, max_size=2),
    edges=st.lists(edge, min_size=2, max_size=8),
    claims=st.fixed_dictionaries(
        {
            "Inv": st.lists(st.tuples(st.just(GoalKind.INVARIANT), most_states), min_size=1, max_size=2),
            "Other": st.tuples(st.tuples(st.just(GoalKind.INVARIANT), most_states)),
            "Start": st.tuples(st.tuples(st.just(GoalKind.INITIAL), most_states)),
            "Steps": st.tuples(st.tuples(st.just(GoalKind.STEP), most_steps)),
            "deadlock": st.just([(GoalKind.DEADLOCK, set())]),
        }
    ),
    size=st.just(SIZE),
    guess=st.none() | state,
    outside=st.frozensets(state, max_size=1),
)
solvers = st.sampled_from([api.SolverName.CADICAL, api.SolverName.Z3])
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def successors(graph, source):
    return [] if source in graph.outside else [target for _, start, target in graph.edges if start == source]


def first_failure(graph, name):
    """The verdict and the number of steps of a shortest counterexample, or None."""
    layer, steps = set(graph.initial), set()
    for depth in range(SIZE + 1):
        stuck = {state for state in layer - graph.outside if not successors(graph, state)}
        tested = {GoalKind.INITIAL: graph.initial, GoalKind.INVARIANT: layer, GoalKind.STEP: steps}
        if any(tested.get(kind, set()) - allowed for kind, allowed in graph.claims[name]):
            return Verdict.VIOLATED, depth
        steps = {(state, target) for state in layer for target in successors(graph, state)}
        layer = {target for _, target in steps}
        if UNDEFINED in layer:
            return Verdict.ERROR, depth
        if name == "deadlock" and stuck:
            return Verdict.VIOLATED, depth
    return None


def is_step_valid(graph, k):
    good = set.intersection(*(allowed for _, allowed in graph.claims["Inv"]))
    paths = [(state,) for state in good]
    for _ in range(k - 1):
        paths = [(*path, to) for path in paths for to in successors(graph, path[-1]) if to in good and to not in path]
    return all(to in good for path in paths for to in successors(graph, path[-1]))


@quick
@given(graphs, st.integers(0, SIZE), solvers)
def test_chained_bmc_finds_every_failure_within_the_depth(graph, depth, solver):
    for result in api.bmc(graph, depth=depth, solver=solver).results:
        expected = first_failure(graph, result.name)
        if result.verdict is Verdict.BOUNDED:
            assert result.depth == depth
            assert expected is None or expected[1] > depth
        else:
            assert result.verdict in (Verdict.VIOLATED, Verdict.ERROR)
            assert len(result.trace.states) - 1 >= expected[1]


@quick
@given(graphs, st.integers(0, SIZE), solvers)
def test_bmc_finds_exactly_the_shortest_failures(graph, depth, solver):
    for result in api.bmc(graph, depth=depth, shortest=True, solver=solver).results:
        expected = first_failure(graph, result.name)
        if expected and expected[1] <= depth:
            assert (result.verdict, len(result.trace.states) - 1) == expected
        else:
            assert (result.verdict, result.depth) == (Verdict.BOUNDED, depth)


@quick
@given(graphs, st.integers(1, 3))
def test_induction_is_never_wrong(graph, k):
    for result in api.induct(graph, "Inv", ["Other", "Start", "Steps", "deadlock"], k).results:
        if result.verdict is Verdict.HOLDS:
            assert first_failure(graph, result.name) is None
        elif result.verdict in (Verdict.VIOLATED, Verdict.ERROR):
            assert first_failure(graph, result.name)[0] is result.verdict


@quick
@given(graphs)
def test_induction_decides_a_finite_model_with_the_least_k(graph):
    [result] = api.induct(replace(graph, guess=None), "Inv", k=SIZE + 1).results
    if expected := first_failure(graph, "Inv"):
        assert result.verdict is expected[0]
    else:
        assert result.verdict is Verdict.HOLDS
        assert result.k == next(k for k in range(1, SIZE + 2) if is_step_valid(graph, k))


@quick
@given(graphs, st.integers(1, 3))
def test_each_step_obligation_stands_alone(graph, k):
    class Rechecked(Z3Solver):
        hypotheses = ()

        def add(self, term):
            self.hypotheses += (term,)
            super().add(term)

        def check(self, *assumptions):
            answer = super().check(*assumptions)
            assert answer == Z3Solver(Budget()).check(*self.hypotheses, *assumptions)
            return answer

    with patch("verifier.solvers.choosing.Z3Solver", Rechecked):
        api.induct(graph, "Inv", ["Steps"], k)
