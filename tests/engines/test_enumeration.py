"""The search in machine code: its tables, threads, dives and reports. tests/models and the campaign have verdicts."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import OUT_OF_MEMORY, Limits
from verifier.core.statistics import Statistics
from verifier.engines.enumeration.engine import run
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.job import Job
from verifier.kernel.assembler import Assembler
from verifier.tla.native import model as tla_native

NO_DIVES = EnumerationTuning(dive_shares=(0, 0))
PLAIN = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE"


def searched(path, names=None, tuning=NO_DIVES, cores=1, **options):
    """With no names, the states are counted."""
    model = api.load(path)
    budget = Limits(AMPLE, 1, tunings=[tuning]).budget()
    job = Job(model, model.property_names if names is None else names, budget, most_cores=cores, **options)
    run(job)
    return job


def verdicts(job):
    return {name: result.verdict.value for name, result in job.results.items()}


def counts(job):
    return job.budget.statistics.own.counts


def values(result, variable):
    return [state.values[variable].text for state in result.trace.states]


@pytest.mark.parametrize("factor", [7, -3, 2**31 - 1])
def test_integers_have_any_size(write_tla, factor):
    text = rf"""EXTENDS Integers
        VARIABLES x, n, seen
        Init == x = 1 /\ n = 0 /\ seen = {{}}
        Next == n < 45 /\ n' = n + 1 /\ x' = x * ({factor}) + n /\ seen' = {{x, x \div 5, x % 1000, -x}}
        Inv == n < 45 \/ \E y \in seen : y > x * x"""
    job, wanted = searched(write_tla(text, PLAIN)), [1]
    for step in range(45):
        wanted.append(wanted[-1] * factor + step)
    assert values(job.results["Inv"], "x") == list(map(str, wanted))
    assert counts(job)["interpreted states"] == 1  # the one whose successor breaks the invariant


@pytest.mark.parametrize("edge", [2**30, -(2**30), 2**31, 2**63])
def test_an_integer_is_one_value_however_it_is_reached(write_tla, edge):
    text = rf"""EXTENDS Integers
        VARIABLE x
        Init == x = {edge}
        Next == x' \in {{x - 1, x + 1, (2 * x) \div 2, -(-x)}} /\ x' - ({edge}) \in -3..3
        Inv == TRUE"""
    assert searched(write_tla(text, PLAIN), []).states == 7


SUBSETS = r"""EXTENDS Integers, FiniteSets
    VARIABLES s, f
    Init == s = {} /\ f = [i \in 1..2 |-> 0]
    Add == \E i \in 1..13 \ s : s' = s \cup {i} /\ UNCHANGED f
    Turn == \E i \in 1..2 : f' = [f EXCEPT ![i] = (@ + 1) % 3] /\ UNCHANGED s
    Next == Add \/ Turn
    Spec == Init /\ [][Next]_<<s, f>> /\ WF_s(Add)
    Inv == Cardinality(s) <= 13
    Fills == <>[](s = 1..13)
    Rests == <>[](f[1] = 0)"""


@pytest.mark.parametrize("cores", [1, 2, 3])
def test_counts_are_exact_as_the_tables_grow(write_tla, cores):
    job = searched(write_tla(SUBSETS, PLAIN), [], NO_DIVES._replace(narrow_level=0), cores)
    assert job.states == 9 * 2**13
    assert job.coverage == {"Add": 9 * 13 * 2**12, "Turn": 2 * job.states}
    assert counts(job)["interpreted states"] == 0


@pytest.mark.parametrize("cores", [1, 2])
def test_liveness_is_decided_as_the_tables_grow(write_tla, cores):
    job = searched(write_tla(SUBSETS, "SPECIFICATION Spec PROPERTIES Fills Rests"), ["Fills", "Rests"], cores=cores)
    assert verdicts(job) == {"Fills": "holds", "Rests": "violated"}


GROWING = """
    byte done;
    proctype Worker(byte k) { int own[4]; chan c = [1] of { byte }; own[k %% 4] = k; c ! k; c ? k; done++; end: false }
    init { byte n; do :: n < 5 -> n++; run Worker(n) :: break od; assert(done < %d) }"""


@pytest.mark.parametrize("cores", [1, 2])
def test_a_promela_state_widens_as_processes_start(write_pml, cores):
    tuning, path = NO_DIVES._replace(narrow_level=0), write_pml(GROWING % 6)
    assert searched(path, [], tuning, cores).states == api.states(api.load(path), engine="explicit").states
    assert verdicts(searched(path, ["assertions"], tuning, cores)) == {"assertions": "holds"}
    assert verdicts(searched(write_pml(GROWING % 5), ["assertions"], tuning, cores)) == {"assertions": "violated"}


ENDLESS = r"""EXTENDS Integers, Sequences
    VARIABLES clock, side, flag
    Init == clock = 0 /\ side = 0 /\ flag = FALSE
    Next == \/ clock' = clock + 1 /\ side' \in 0..9 /\ UNCHANGED flag
            \/ flag' = ~flag /\ UNCHANGED <<clock, side>>
    Spec == Init /\ [][Next]_<<clock, side, flag>> /\ WF_<<clock, side, flag>>(Next)
    Inv == clock >= 0
    Goes == <>(clock > 3)"""


def test_running_out_of_memory_is_unknown_with_the_states_reached(write_tla):
    limits = api.Limits(AMPLE, memory_gb=0.2, jobs=1, statistics=Statistics())
    text = r"""EXTENDS Integers
        VARIABLE f
        Init == f = [i \in 1..400 |-> 0]
        Next == \E i \in 1..9 : f' = [f EXCEPT ![i] = @ + 1]
        Inv == f[1] >= 0"""
    (result,) = api.check(api.load(write_tla(text, PLAIN)), engine="enumeration", limits=limits).results
    assert result.verdict.value == "unknown"
    assert OUT_OF_MEMORY in result.reason and " states" in result.reason


def test_the_search_stops_at_its_own_memory_limit(write_tla):
    job = Job(api.load(write_tla(ENDLESS, PLAIN)), ["Inv"], Limits(AMPLE, 1 / 64).budget())
    with pytest.raises(MemoryError):
        run(job)
    assert job.results == {} and counts(job)["states"] > 0


def test_a_short_lasso_is_found_in_an_endless_model(write_tla):
    job = searched(write_tla(ENDLESS, "SPECIFICATION Spec PROPERTY Goes"), ["Goes"])
    result = job.results["Goes"]
    assert sorted(values(result, "flag")[result.trace.loop :]) == ["FALSE", "TRUE"]
    assert len(result.trace.states) <= 3


@pytest.mark.parametrize(("kind", "verdict"), [("byte", "violated"), ("int", "unknown")])
@pytest.mark.parametrize("tuning", [NO_DIVES, EnumerationTuning(dives_after=-0.01)], ids=["levels", "dives"])
def test_a_lasso_goes_round_until_an_unread_counter_recurs(tmp_path, kind, verdict, tuning):
    path = tmp_path / "counter.pml"
    path.write_text(f"{kind} n; bit f;\nactive proctype P() {{ do :: n++; f = !f od }}\nltl settles {{ <> [] f }}\n")
    result = searched(path, ["settles"], tuning).results["settles"]
    assert result.verdict.value == verdict
    assert len(set(values(result, "n"))) == 256 if result.trace else "too long to replay" in result.reason


def test_a_dive_finds_a_deep_bug_and_its_run_is_shortened(write_pml):
    text = """
        int noise[4]; byte depth;
        active [4] proctype Noisy() { do :: noise[_pid] = 3 * noise[_pid] :: noise[_pid]++ :: noise[_pid] == 7 od }
        active proctype Deep() { do :: depth++ :: depth > 0 -> depth-- od }
        ltl shallow { [] (depth < 60) }"""
    job = searched(write_pml(text), ["shallow"], EnumerationTuning(dives_after=-1, dive_shares=(0.5, 0.5)))
    assert values(job.results["shallow"], "depth") == list(map(str, range(61)))


def test_an_endless_model_gets_a_hint_that_names_the_variable(write_tla):
    class Hinted(Exception):
        pass

    class Listening(Job):
        def note(self, text, is_urgent=False):
            raise Hinted(text)

    tuning = NO_DIVES._replace(hint_after=0, round_seconds=0)
    with pytest.raises(Hinted, match="`clock` keeps growing"):
        run(Listening(api.load(write_tla(ENDLESS, PLAIN)), ["Inv"], Limits(AMPLE, 1, tunings=[tuning]).budget()))


def test_each_line_has_its_count(write_pml):
    text = """
        byte n;
        active proctype P() {
          do
          :: n < 3 ->
             n++
          :: n == 9 ->
             n = 0
          :: n == 3 -> break
          od
        }"""
    job = searched(write_pml(text))
    assert [job.coverage[f"model.pml:{line}"] for line in (4, 5, 6, 7, 8)] == [3, 3, 0, 0, 1]
    assert len(job.warnings) == 1 and "model.pml:6" in job.warnings[0]


@pytest.mark.parametrize(
    ("deceived", "complaint"),
    [("steps", "has other steps"), ("start", "lacks an initial state"), ("goal", "another value")],
)
def test_the_sample_catches_wrong_code_for_tla(write_tla, monkeypatch, deceived, complaint):
    def module(start="0..1", step="1..2", goal="x < 2"):
        return rf"""EXTENDS Integers
            VARIABLE x
            Init == x \in {start}
            Next == x' \in {step} /\ x' # 0
            Inv == {goal}"""

    honest = {"steps": module(), "start": module(goal="x < 3"), "goal": module(start="{2}", step="{2}")}[deceived]
    wrong = {"steps": module(step="1..1"), "start": module("1..1", goal="x < 3"), "goal": module("{2}", "{2}", "x < 3")}
    other = api.load(write_tla(wrong[deceived], PLAIN, "Other")).machine()
    build = tla_native.TlaNative.__init__

    def misbuilt(self, machine, runtime, wanted, counter):
        (test,), (twin,) = wanted.goals, [goal.test for goal in other.claim("Inv").goals]
        build(self, other, runtime, wanted._replace(goals=[twin]))
        self._machine, self.twins = machine, {test: self.twins[twin]}

    monkeypatch.setattr(tla_native.TlaNative, "__init__", misbuilt)
    with pytest.raises(InternalFault, match=complaint):
        searched(write_tla(honest, PLAIN))


def test_the_sample_catches_wrong_code_for_promela(write_pml, monkeypatch):
    path, honest = write_pml("byte g = 3; active proctype P() { g = g * g; assert(g != 9) }"), Assembler.binary
    assert verdicts(searched(path, ["assertions"])) == {"assertions": "violated"}  # so the libraries are built honestly
    monkeypatch.setattr(Assembler, "binary", lambda self, name, *rest: honest(self, name.replace("mul", "add"), *rest))
    with pytest.raises(InternalFault, match="has other steps"):
        searched(path, ["assertions"])
