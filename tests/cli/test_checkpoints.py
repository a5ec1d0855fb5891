"""A search that is ended halfway resumes in another process. It ends at a number of states, never at a time."""

import json
import signal

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.engines.checkpoints import identity
from verifier.engines.checkpoints.folder import Checkpoints
from verifier.engines.checkpoints.keeper import CheckpointTuning, Keeper
from verifier.engines.job import Job

# Large integers, made strings and sets all have words that a new process must give the same meaning.
GRID = """
    EXTENDS Naturals, TLC
    CONSTANT N
    VARIABLES x, y, seen
    vars == <<x, y, seen>>
    Init == x = 0 /\\ y = 0 /\\ seen = {}
    Right == x < N /\\ x' = x + 1 /\\ UNCHANGED y /\\ seen' = {<<ToString(x'), 2000000000 + y>>}
    Up == y < N /\\ y' = y + 1 /\\ UNCHANGED x /\\ seen' = {<<ToString(x), 2000000000 + y'>>}
    Spec == Init /\\ [][Right \\/ Up]_vars /\\ WF_vars(Right \\/ Up)
    Early == x + y # 3
    Late == x + y < 2 * N
    Ends == <>(x = N /\\ y = N)
"""
COUNTERS = "byte a, b; active proctype A() { end: do :: a < 49 -> a++ od } active proctype B() { end: do :: b++ od }"
STATES, HALF = 100 * 100, 5000
ENUMERATION = ["--engine", "enumeration", "--json", "--out", "d"]

# The `setup` of a command whose search does `action` in the first round after which it has so many states.
AT_STATES = """
import os, signal
from verifier.engines.checkpoints import file, keeper
from verifier.engines.enumeration.checkpointing import Checkpointing
from verifier.workers import supervision
supervision.HEEDING_SECONDS, command_pid, keep_up = AMPLE, os.getpid(), Checkpointing.keep_up
keeper.Keeper.is_worthwhile, keeper.Keeper.is_due = True, lambda *_: {periodic}
clock = SkippingClock()

def kill(*_):
    os.kill(command_pid, signal.SIGKILL)
    os.kill(os.getpid(), signal.SIGKILL)

def wait_to_be_asked(self):
    while not self._job.is_asked_to_stop():
        time.sleep(0.01)

def after_round(self, search):
    keep_up(self, search)
    search._budget = 300
    if search.states.total("stored") >= {states}:
        {action}
        keep_up(self, search)
Checkpointing.keep_up = after_round
"""
ENDINGS = {
    "killed": (-signal.SIGKILL, True, "kill()"),
    "killed in mid-write": (-signal.SIGKILL, True, "file.os.fsync = kill"),
    "Ctrl-C": (130, False, "os.kill(command_pid, signal.SIGINT); wait_to_be_asked(self)"),
    "time": (3, False, "clock.run_out(); wait_to_be_asked(self)"),
    "memory": (3, False, "self._program.runtime.memory.most_bytes = 0; self._program.runtime.require_room()"),
}


@pytest.fixture
def stop(verify, tmp_path):
    """Runs a command until it is halfway, and returns its checkpoint."""

    def run(*words, ending="time"):
        code, periodic, action = ENDINGS[ending]
        setup = AT_STATES.format(periodic=periodic, states=HALF, action=action)
        stopped = verify(*words, *ENUMERATION, "--timeout", AMPLE, setup=setup, env={"PYTHONHASHSEED": "1"})
        assert stopped.code in (code, 1 if "Early" in words else code), stopped.err
        if stopped.code > 0:
            assert "has a checkpoint" in " ".join(stopped.json["notes"])
        (checkpoint,) = tmp_path.glob("d/checkpoints/*.checkpoint")
        return checkpoint

    return run


def resumed_from(report):
    (note,) = [note for note in report["notes"] if "checkpoint" in note]
    return int(note.removeprefix("enumeration resumed from a checkpoint with ").split()[0].replace(",", ""))


@pytest.mark.parametrize("ending", ["killed", "killed in mid-write", "Ctrl-C"])
def test_a_search_that_is_ended_halfway_gives_the_same_count(verify, stop, write_tla, tmp_path, ending):
    words = ["states", write_tla(GRID), "--n", 99]
    stop(*words, ending=ending)
    assert bool(list(tmp_path.glob("d/checkpoints/*.partial-*"))) == (ending == "killed in mid-write")
    report = verify(*words, *ENUMERATION, env={"PYTHONHASHSEED": "2"}).json
    assert report["states"] == STATES and HALF <= resumed_from(report) < STATES
    assert not (tmp_path / "d/checkpoints").exists()


def test_promela_resumes_from_python_after_the_memory_limit(stop, write_pml, tmp_path):
    stop("states", path := write_pml(COUNTERS), ending="memory")
    count = api.states(api.load(path), "enumeration", checkpoints=tmp_path / "d")
    assert count.states == 99 * 256 and resumed_from({"notes": count.notes}) < count.states


def test_verdicts_and_traces_survive(verify, stop, write_tla):
    words = ["check", path := write_tla(GRID), "--n", 99, "-p", "Early", "-p", "Late", "-p", "Ends", "--shortest"]
    stop(*words)
    resumed = verify(*words, *ENUMERATION)
    assert resumed.verdicts == {"Early": "violated", "Late": "violated", "Ends": "holds"}
    assert resumed_from(resumed.json) >= HALF
    replayed = verify("replay", path, "d/traces/Late.itf.json", "--n", 99, "-p", "Late")
    assert replayed.code == 1, replayed.out + replayed.err


def test_a_checkpoint_of_another_search_is_refused_and_kept(stop, write_tla, tmp_path, monkeypatch):
    checkpoint = stop("states", path := write_tla(GRID), "--n", 99)
    whole = checkpoint.read_bytes()

    def refusal(names=(), shortest=False, **options):
        return "".join(Checkpoints(tmp_path / "d", api.load(path, **{"n": 99} | options), names, shortest).refusals())

    assert refusal() == ""
    assert "the value of N differs" in refusal(n=98)
    assert "the option constraints differs" in refusal(constraints=False)
    assert "the option shortest differs" in refusal(shortest=True)
    assert "the list of properties differs" in refusal(["Late"])
    with monkeypatch.context() as patched:
        patched.setattr(identity, "_code", lambda: "another")
        assert "the version or code of verify differs" in refusal()

    def counted():
        count = api.states(api.load(path, n=99), "enumeration", checkpoints=tmp_path / "d")
        assert count.states == STATES
        return "".join(count.notes)

    text = path.read_text()
    path.write_text(text.replace("x + y # 3", "x + y # 4"))
    assert f"the file {path.name} differs" in counted() and checkpoint.read_bytes() == whole
    path.write_text(text)
    damages = {
        "is truncated": whole[:-1],
        "is corrupt": whole[:-999] + bytes([whole[-999] ^ 1]) + whole[-998:],
        "has format 2": whole.replace(b"\n\1", b"\n\2", 1),
    }
    for cause, content in damages.items():
        checkpoint.write_bytes(content)
        assert f"refused: it {cause}" in counted()
        assert content in [each.read_bytes() for each in checkpoint.parent.iterdir()]


def test_a_changed_data_file_is_noticed(write_tla, tmp_path):
    path = write_tla('EXTENDS Json\nVARIABLE x\nInit == x = JsonDeserialize("data.json")\nNext == UNCHANGED x')
    identities = []
    for number in (1, 2):
        (path.parent / "data.json").write_text(json.dumps([number]))
        identities.append(identity.identity_of(api.load(path), (), False))
    assert identity.difference(*identities) == "a data file or environment variable differs"


def test_a_changed_include_is_noticed(write_pml):
    path, identities = write_pml('#include "size.h"\nbyte x = SIZE; init { skip }'), []
    for size in (1, 2):
        (path.parent / "size.h").write_text(f"#define SIZE {size}\n")
        identities.append(identity.identity_of(api.load(path), (), False))
    assert identity.difference(*identities) == "the file size.h differs"


def test_a_checkpoint_that_cannot_be_written_only_gets_a_note(write_tla, tmp_path):
    (tmp_path / "checkpoints").write_text("the user's own")
    limits = api.Limits(tunings=[CheckpointTuning(least_seconds=0, period_seconds=0)])
    events = []
    count = api.states(api.load(write_tla(GRID), n=9), "enumeration", limits, events.append, tmp_path)
    assert count.states == 100 and "cannot write a checkpoint" in str(events)
    assert (tmp_path / "checkpoints").read_text() == "the user's own"


def test_reading_a_checkpoint_puts_off_the_next_one(write_tla, tmp_path):
    model = api.load(write_tla(GRID), n=9)
    job = Job(model, [], api.Limits(tunings=[CheckpointTuning(least_seconds=0, share=1e-12)]).budget())
    job.checkpoints = Checkpoints(tmp_path, model, [], False)
    Keeper(job, "enumeration").write(lambda: ({}, []))
    resumed = Keeper(job, "enumeration")
    assert resumed.is_due(0)
    resumed.saved().close()
    assert not resumed.is_due(0)


KILLED_AFTER_WRITING = """
import os, signal
from verifier.engines.checkpoints.keeper import Keeper
from verifier.engines.bdd.checkpointing import Checkpointing
command_pid, keep_up, Keeper.is_due = os.getpid(), Checkpointing.keep_up, lambda *_: True

def after_growing(self):
    keep_up(self)
    if self._search.attempt.count(self._search.reached) > 50:
        os.kill(command_pid, signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)
Checkpointing.keep_up = after_growing
"""


def test_bdds_resume_after_a_kill(verify, write_pml, tmp_path):
    words = ["states", write_pml(COUNTERS), "--engine", "bdd", "--json", "--out", "d"]
    assert verify(*words, setup=KILLED_AFTER_WRITING).code == -signal.SIGKILL
    report = verify(*words).json
    assert report["states"] == 99 * 256 and "bdd resumed from a checkpoint" in " ".join(report["notes"])
    assert not (tmp_path / "d/checkpoints").exists()
