"""The portfolio with stub engines: who wins, who runs, and what a mishap costs."""

import itertools
import os
import signal
import time
from mmap import mmap
from types import SimpleNamespace

import psutil
import pytest

from tests.clock import AMPLE
from verifier.core.errors import InputError, InternalFault, Unsupported
from verifier.core.limits import OUT_OF_MEMORY, OUT_OF_TIME, Limits, Undecided
from verifier.core.results import Notice, Progress, Result, Verdict
from verifier.engines.job import NOT_SHORTEST, Job
from verifier.portfolio.count_race import CountRace
from verifier.portfolio.lineup import Entry
from verifier.portfolio.verdict_race import MAY_BE_VIOLATED, OVERRULED, VACUITY_UNCHECKED, VerdictRace
from verifier.workers import supervision

HOLDS, VIOLATED, UNKNOWN = Verdict.HOLDS, Verdict.VIOLATED, Verdict.UNKNOWN
MODEL = SimpleNamespace(name="M", parameters={}, notes=[], restricted_by=["CONSTRAINT C"], premises=())
HAS_HEARD = mmap(-1, 1)


@pytest.fixture(autouse=True)
def short_turns_and_no_process_left(monkeypatch):
    monkeypatch.setattr(supervision, "TURN_SECONDS", 0.01)
    before = psutil.Process().children()
    yield
    assert psutil.Process().children() == before


class TellingRace(VerdictRace):
    """Tells its engines once it has taken a message and ended that turn."""

    has_heard = False

    def receive(self, runner, message):
        super().receive(runner, message)
        self.has_heard = True

    def _after_turn(self):
        super()._after_turn()
        HAS_HEARD[0] = self.has_heard


def race(*engines, names=("A",), jobs=2, timeout=30, memory=None, shortest=False, on_event=None):
    entries = [each if isinstance(each, Entry) else Entry(f"e{n}", engine=each) for n, each in enumerate(engines)]
    HAS_HEARD[0] = False
    return TellingRace(Job(MODEL, names, Limits(timeout, memory).budget(), shortest), entries, on_event).report(jobs)


def verdicts(report):
    return [result.verdict for result in report.results]


def says(verdict, name="A", engine="stub", **fields):
    return lambda job: job.report(Result(name, verdict, engine, **fields))


def raises(problem):
    def engine(job):
        raise problem

    return engine


def in_turn(*engines):
    return lambda job: [engine(job) for engine in engines]


def hangs(job):
    time.sleep(1000)


def waits_until_one_is_heard(job):
    while not HAS_HEARD[0]:
        time.sleep(0.001)


def test_the_first_verdict_wins_and_the_others_learn_of_it():
    def follower(job):
        while job.is_open("A"):
            time.sleep(0.001)
        in_turn(says(VIOLATED, "A", "late"), says(VIOLATED, "B", "late"), hangs)(job)

    events = []
    report = race(in_turn(says(VIOLATED, "A", "early"), hangs), follower, names=["B", "A"], on_event=events.append)
    assert [(result.name, result.engine) for result in report.results] == [("B", "late"), ("A", "early")]
    assert [event for event in events if isinstance(event, Result)] == report.results[::-1]
    assert report.results[0].restricted_by == ("CONSTRAINT C",)


def test_none_starves_on_one_core():
    assert verdicts(race(Entry("heavy", engine=hangs, weight=10), hangs, hangs, says(HOLDS), jobs=1)) == [HOLDS]


def test_turns_follow_the_weights_and_the_number_of_jobs(monkeypatch):
    # Each look at this clock takes the same time, so each turn does.
    monkeypatch.setattr(supervision, "monotonic", itertools.count(step=0.004).__next__)
    turns = []

    def note_who_runs(event):
        turns.append([runner.name for runner in deciding._runners if runner.is_running])
        if len(turns) == 60:
            raise KeyboardInterrupt

    entries = [Entry("heavy", engine=hangs, weight=10, head_start=0.1), *(Entry(name, engine=hangs) for name in "abc")]
    deciding = VerdictRace(Job(MODEL, ["A"]), entries, note_who_runs)
    assert deciding.report(2).interrupted
    assert all(len(turn) == 2 for turn in turns)
    assert sum("heavy" in turn for turn in turns) > 50
    assert {name for turn in turns[3:] for name in turn} == {"heavy", *"abc"}


def test_a_turn_ends_with_a_head_start(monkeypatch):
    monkeypatch.setattr(supervision, "TURN_SECONDS", 1000)
    first, second = Entry("first", engine=hangs, head_start=0.01), Entry("second", engine=says(VIOLATED), head_start=9)
    assert verdicts(race(first, second, jobs=1, timeout=AMPLE)) == [VIOLATED]


@pytest.mark.parametrize(("jobs", "expected"), [(1, "a b compiler c d"), (2, "a compiler c b d")])
def test_the_compiler_hands_its_place_to_its_first_guest(monkeypatch, jobs, expected):
    order = []
    monkeypatch.setattr("verifier.portfolio.race.supervise", lambda workers, *_: order.extend(workers))
    race(*(Entry(name, shares_compilation=name in "cd") for name in "abcd"), jobs=jobs)
    assert [getattr(worker, "name", "compiler") for worker in order] == expected.split()


def test_a_worker_without_a_turn_is_paused_or_never_started():
    def check_the_other_is_paused(job):
        own = psutil.Process()
        while not any(p.status() == psutil.STATUS_STOPPED for p in own.parent().children() if p != own):
            time.sleep(0.001)
        says(VIOLATED)(job)

    unneeded = mmap(-1, 1)
    brief = Entry("brief", engine=hangs, head_start=0.001)
    long = Entry("long", engine=check_the_other_is_paused, head_start=100)
    assert verdicts(race(brief, long, lambda job: unneeded.write(b"x"), jobs=1)) == [VIOLATED]
    assert not unneeded[0]


@pytest.mark.parametrize(
    "mishap",
    [
        lambda job: os.kill(os.getpid(), signal.SIGKILL),
        lambda job: os._exit(7),
        raises(KeyError(1)),
        raises(MemoryError()),
        raises(RecursionError()),
        raises(Unsupported("no")),
        raises(Undecided("no")),
    ],
)
def test_a_mishap_costs_only_its_own_attempt(mishap):
    report = race(mishap, Entry("slow", engine=in_turn(waits_until_one_is_heard, says(HOLDS))))
    assert verdicts(report) == [HOLDS]


def test_unknown_carries_each_engines_reason():
    killed = lambda job: os.kill(os.getpid(), signal.SIGKILL)  # noqa: E731
    report = race(in_turn(says(UNKNOWN, reason="too hard"), hangs), raises(KeyError("k")), killed, timeout=None)
    assert all(part in report.results[0].reason for part in ["e0: too hard", "e1: KeyError", "e2: its process was"])
    assert "stopped the e1 engine" in report.notes[0]


@pytest.mark.parametrize(
    ("engines", "expected"),
    [
        ([raises(Unsupported("a")), raises(Unsupported("b"))], Unsupported),
        ([hangs, raises(InputError("a"))], InputError),
        ([hangs, raises(InternalFault("a"))], InternalFault),
        ([raises(KeyError(1)), raises(Unsupported("b"))], InternalFault),
        ([in_turn(says(HOLDS), hangs), in_turn(says(VIOLATED), hangs)], InternalFault),
    ],
)
def test_what_ends_the_whole_check(engines, expected):
    with pytest.raises(expected):
        race(*engines, names=["A", "B"])


def test_the_timeout_keeps_what_was_decided(clock):
    def run_out_at_the_verdict(event):
        if isinstance(event, Result):
            clock.run_out()

    deepens = in_turn(says(Verdict.BOUNDED, "B", depth=7), lambda job: job.progress("far"), says(VIOLATED), hangs)
    decided, left = race(deepens, names=["A", "B"], timeout=AMPLE, on_event=run_out_at_the_verdict).results
    assert (decided.verdict, left.verdict, left.depth, left.reason) == (
        VIOLATED,
        UNKNOWN,
        7,
        f"{OUT_OF_TIME} (e0 at far)",
    )


def test_the_memory_limit_kills_the_hungriest():
    def hungry(job):
        job.hoard = b"x" * 2**28
        hangs(job)

    def outlives_it(job):
        while len(psutil.Process().parent().children()) > others + 1 and job.is_open("A"):
            siblings = psutil.Process().parent().children()
            if any(each.status() == psutil.STATUS_ZOMBIE for each in siblings):
                break
            time.sleep(0.01)
        says(HOLDS)(job)

    others = len(psutil.Process().children())
    limit = psutil.Process().memory_info().rss / 2**30 + 0.15
    report = race(hungry, outlives_it, names=["A", "B"], memory=limit)
    assert verdicts(report) == [HOLDS, UNKNOWN]
    assert f"{OUT_OF_MEMORY} (e0)" in report.results[1].reason


def test_a_long_result_survives_pauses():
    [result] = race(hangs, says(VIOLATED, reason="x" * 5_000_000), jobs=1).results
    assert len(result.reason) == 5_000_000


def test_only_some_engines_may_give_shortest_counterexamples():
    entry = Entry("any", engine=in_turn(says(VIOLATED), says(HOLDS, "B")), finds_shortest=False)
    report = race(entry, names=["A", "B"], shortest=True)
    assert (verdicts(report), report.results[0].reason) == ([UNKNOWN, HOLDS], NOT_SHORTEST)


def test_vacuity_is_awaited_briefly_and_only_for_a_success(request):
    def after(verdict, then):
        report = race(Entry("all", engine=in_turn(says(verdict), then), finds_vacuity=True), timeout=None)
        return report.warnings, report.notes

    assert after(HOLDS, hangs) == ([], [VACUITY_UNCHECKED])
    assert after(VIOLATED, hangs) == ([], [])
    request.getfixturevalue("awaited_vacuity")
    assert after(HOLDS, in_turn(waits_until_one_is_heard, lambda job: job.report_vacuity(["idle"]))) == (["idle"], [])


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (in_turn(says(Verdict.BOUNDED, depth=1), hangs), None),
        (raises(Unsupported("odd")), "the model did not compile for e0: odd"),
        (says(UNKNOWN, reason="too hard"), "another engine gave up: too hard"),
        (says(UNKNOWN, reason=NOT_SHORTEST), None),
        (Entry("guess", engine=says(UNKNOWN, reason="too hard"), is_long_shot=True), None),
    ],
)
def test_the_report_says_why_explicit_search_decided_if_another_engine_could_not(other, why):
    explicit = in_turn(waits_until_one_is_heard, says(VIOLATED, engine="explicit"))
    notes = race(other, Entry("explicit", engine=explicit)).notes
    assert notes == ([f"explicit search decided A, since {why}"] if why else [])


def test_progress_names_the_property_and_the_engine():
    def stop_at_it(event):
        if isinstance(event, Progress) and event.waiting == {"A": {"e0": "depth 3"}}:
            raise KeyboardInterrupt

    assert race(in_turn(lambda job: job.progress("depth 3"), hangs), on_event=stop_at_it).interrupted


def test_only_an_engine_with_threads_is_granted_several_cores():
    def waits_for_three(job):
        while job.cores() < 3:
            time.sleep(0.001)
        says(HOLDS, reason=str(job.most_cores))(job)

    def plain(job):
        says(HOLDS, "B", reason=f"{job.cores()} of {job.most_cores}")(job)

    report = race(Entry("wide", engine=waits_for_three, has_threads=True), plain, names=["A", "B"], jobs=3)
    assert [result.reason for result in report.results] == ["3", "1 of 1"]


@pytest.mark.parametrize(
    ("verdict", "kept"), [(VIOLATED, ["plain", "lasting"]), (UNKNOWN, ["plain", "now", "lasting"])]
)
def test_an_urgent_note_is_shown_at_once_and_kept_if_something_is_undecided(verdict, kept):
    def remarks(job):
        for text, is_urgent in [("plain", False), ("now", True), ("lasting", True), ("lasting", False)] * 2:
            job.note(text, is_urgent)

    events = []
    assert race(in_turn(remarks, says(verdict)), on_event=events.append).notes == kept
    assert [event.text for event in events if isinstance(event, Notice)] == ["now", "lasting"]


@pytest.mark.parametrize("is_late", [False, True], ids=["trust first", "trust last"])
@pytest.mark.parametrize("verdict", [VIOLATED, Verdict.ERROR])
def test_a_counterexample_overrules_a_success_on_trust(verdict, is_late):
    refutes = says(VIOLATED) if verdict is VIOLATED else meets_undefined
    first, second = [says(HOLDS, is_on_trust=True), refutes][:: -1 if is_late else 1]
    report = race(first, in_turn(waits_until_one_is_heard, second), names=["A", "B"])
    assert verdicts(report) == [verdict, UNKNOWN]
    assert is_late or OVERRULED.format("A") in report.notes


def compiling(monkeypatch, compile):
    monkeypatch.setattr(MODEL, "compile", compile, raising=False)


def sharers(*engines):
    return [Entry(f"s{n}", engine=engine, shares_compilation=True) for n, engine in enumerate(engines)]


def compiles_at_once(purpose):
    return SimpleNamespace(pid=os.getpid(), claim=lambda name: None)


def test_the_engines_that_share_get_one_compilation(monkeypatch):
    def tells_who_compiled(name):
        return lambda job: says(VIOLATED, name, reason=str(job.compiled().pid), depth=os.getpid())(job)

    compiling(monkeypatch, compiles_at_once)
    first, second = race(*sharers(*map(tells_who_compiled, "AB"), hangs), names=["A", "B"], jobs=1).results
    assert first.reason == second.reason
    assert len({int(first.reason), first.depth, second.depth, os.getpid()}) == 4
    assert not any(map(psutil.pid_exists, [int(first.reason), first.depth, second.depth]))


def kills(pid):
    return lambda job: os.kill(pid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("compile", "engines", "reason"),
    [
        (raises(Unsupported("odd")), [Job.compiled] * 2, "s0, s1: odd"),
        (raises(KeyError("k")), [hangs] * 2, "s0, s1: KeyError"),
        (kills(os.getpid), [hangs] * 2, "s0, s1: its process was killed"),
        (compiles_at_once, [in_turn(kills(os.getppid), hangs), hangs], "its process was killed"),
        (compiles_at_once, [lambda job: os._exit(7), says(UNKNOWN, reason="no")], "s0: its process ended with code 7"),
    ],
    ids=["refuses", "crashes", "is killed", "is killed later", "loses a guest"],
)
def test_a_mishap_of_the_compiler_ends_only_its_own_engines(monkeypatch, compile, engines, reason):
    compiling(monkeypatch, compile)
    report = race(*sharers(*engines), says(VIOLATED, "B"), names=["A", "B"])
    assert verdicts(report) == [UNKNOWN, VIOLATED]
    assert reason in report.results[0].reason


def test_an_endless_compilation_holds_up_no_other_engine(monkeypatch):
    compiling(monkeypatch, hangs)
    assert verdicts(race(*sharers(hangs, hangs), says(VIOLATED), jobs=1)) == [VIOLATED]


@pytest.mark.parametrize("by_compiler", [False, True])
def test_the_memory_limit_holds_for_a_shared_compilation_and_its_engines(monkeypatch, by_compiler):
    def hoards(owner):
        owner.hoard = b"x" * 2**28
        return owner

    compiling(monkeypatch, (lambda purpose: hoards(compiles_at_once(purpose))) if by_compiler else compiles_at_once)
    engine = hangs if by_compiler else in_turn(hoards, hangs)
    report = race(*sharers(engine, engine), memory=psutil.Process().memory_info().rss / 2**30 + 0.15)
    assert report.results[0].reason == f"{OUT_OF_MEMORY} (s0, s1)"


def test_the_first_count_wins():
    entries = [Entry("slow", engine=hangs), Entry("quick", engine=lambda job: job.report_count(0))]
    count = CountRace(Job(MODEL, ()), entries).count(2)
    assert (count.states, count.engine, count.exit_code) == (0, "quick", 0)


def meets_undefined(job):
    job.report_undefined(Result("A", Verdict.ERROR, "first"))


def after_the_error(engine):
    """Two engines, of which the second speaks once the first has."""
    return in_turn(meets_undefined, hangs), in_turn(waits_until_one_is_heard, engine)


@pytest.mark.parametrize("verdict", [VIOLATED, Verdict.ERROR])
def test_an_error_waits_for_the_search_of_the_defined_steps(verdict):
    report = race(*after_the_error(says(verdict, engine="second")))
    assert [(result.verdict, result.engine) for result in report.results] == [(verdict, "second")]
    assert not report.notes


def test_a_proof_beside_an_error_is_a_fault():
    with pytest.raises(InternalFault, match="disagree about A: first says error"):
        race(*after_the_error(says(HOLDS)))


@pytest.mark.parametrize("then", [hangs, raises(Undecided("too hard"))], ids=["no timeout", "gives up"])
def test_an_error_stands_if_that_search_does_not_finish(monkeypatch, then):
    monkeypatch.setattr("verifier.portfolio.verdict_race.UNDEFINED_SECONDS", 0)
    report = race(in_turn(meets_undefined, then), timeout=None)
    assert verdicts(report) == [Verdict.ERROR]
    assert report.notes == [MAY_BE_VIOLATED.format("A")]


def test_a_search_that_is_far_behind_gives_its_memory_back_and_starts_afresh_if_it_is_needed():
    starts = mmap(-1, 8)

    def listing(job):
        if not (first := int.from_bytes(starts[:], "little")):
            job.budget.statistics.record("states", 10**6)
            starts[:] = os.getpid().to_bytes(8, "little")
            time.sleep(AMPLE)
        job.report(Result("A", HOLDS, "gone" if not psutil.pid_exists(first) else "kept"))

    def leaping(job):
        while not (first := int.from_bytes(starts[:], "little")):
            time.sleep(0.01)
        job.budget.statistics.record("states", 10**15)
        while psutil.pid_exists(first):
            time.sleep(0.01)
        raise Undecided("too large after all")

    (result,) = race(Entry("listing", has_threads=True, engine=listing), leaping).results
    assert (result.verdict, result.engine) == (HOLDS, "gone")
