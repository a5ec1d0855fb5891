"""The engines, and how much of the machine each one gets. A new engine needs its folder and one entry here."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.engines.job import Job

AUTO, SYMBOLIC = "auto", "symbolic"
EXPLICIT = "explicit"  # the engine that needs no compiler, so that nothing has to check it against the interpreter


@dataclass(frozen=True)
class Entry:
    name: str  # of its folder in `engines/`, whose `engine.py` has the function `run`
    weight: float = 1
    head_start: float = 0  # seconds that the engine gets before later engines get any
    trial: float = 0  # seconds for which it weighs as much as any other, since its proofs mostly come early
    is_symbolic: bool = True  # it does not list the states one by one
    finds_shortest: bool = True  # when the job asks for that
    counts: bool = False  # it can count the states
    finds_vacuity: bool = False
    has_threads: bool = False  # it can use several cores, and says how long it will take
    shares_compilation: bool = False  # it starts from `Job.shared`
    uses_interpreter: bool = False  # by itself it holds its proofs against the interpreter, so nothing else has to
    is_long_shot: bool = False  # it gives up on most properties, so its reason for that explains nothing
    stands_in_for: str = ""  # the engine that does its work better, and leaves it little time unless it gives up
    certifies: bool = False  # its proofs have certificates
    resumes: bool = False  # it keeps a checkpoint, if the job has a place for one
    # An *attempt* `lasts` that many seconds if it fails. Its solvers go by the clock, so it is delayed, not slowed.
    # Attempts run one at a time, and the weight of one is a multiple of that of all the engines together.
    lasts: float = 0
    delay: float = 0  # the seconds of the race before which it does not start
    engine: Callable[[Job], None] | None = None  # a function to call in place of the folder's `run`

    def run(self, job: Job) -> None:
        with job.budget.statistics.phase("starting"):  # only the engine's own worker pays for the import
            engine = self.engine or import_module(f"verifier.engines.{self.name}.engine").run
        with job.budget.statistics.phase("search"):
            engine(job)


# Tuning. Explicit search needs no compilation, so a tiny model is done within its head start, and enumeration
# follows it. On another core the symbolic engines' compiler and then BDDs get time to show what they can do.
ENTRIES = (
    Entry(
        EXPLICIT,
        weight=2,
        head_start=0.05,
        is_symbolic=False,
        counts=True,
        finds_vacuity=True,
        uses_interpreter=True,
        stands_in_for="enumeration",
    ),
    Entry(
        "enumeration",
        weight=8,
        head_start=0.5,
        is_symbolic=False,
        counts=True,
        finds_vacuity=True,
        has_threads=True,
        resumes=True,
        uses_interpreter=True,
    ),
    Entry(
        "bdd",
        weight=12,
        head_start=0.3,
        trial=0.7,
        counts=True,
        finds_vacuity=True,
        shares_compilation=True,
        certifies=True,
        resumes=True,
    ),
    Entry("bmc", weight=3, shares_compilation=True),
    Entry("ic3", weight=4, trial=0.5, finds_shortest=False, shares_compilation=True, certifies=True),
    Entry("induction", weight=1.5, trial=0.3, is_long_shot=True, certifies=True),
)
# The worker that compiles for the entries that share. Without a trial, one that is nearly done would wait for seconds.
COMPILER = Entry("compiler", weight=12, head_start=0.3, trial=0.2)

# Tuning: how `weights.py` changes those weights as a race goes on.
# Enumeration is hopeless if its states grow by this factor a level, or another engine has this many times as many.
HOPELESS_BRANCHING, HOPELESS_LEAD = 8.0, 1000.0
FEW_STATES = 1000  # a lead within this many means nothing
# It would only fill memory, and so waits, while catching up would take it this many times the race's time. That is,
# if it has many states, or none yet of so many that listing the initial ones will not end.
WAITING_RATIO, MANY_STATES, ENDLESS_STATES = 8.0, 1e6, 1e10
LONG_WAIT = 3.0  # if it will still be waiting at this many times the race's time, it gives its memory back
HOPEFUL_FACTOR = 3.0  # for enumeration otherwise, which then outweighs the rest together
EAGER_FACTOR, EAGER_SECONDS = 22.0, 4.0  # added to that at first and halved by this time, since it mostly wins early
FINISHING_FACTOR, FINISHING_RATIO = 50.0, 3.0  # instead, while it promises to need at most this times what it has had
COMPILING_SECONDS, STUCK_FACTOR = 1.0, 0.2  # compiling for this long halves a weight, and so on down to the factor
FRESH_SECONDS, FRESH_FACTOR = 0.25, 2.0  # for a symbolic engine that has had less time, since many proofs are instant
VERDICT_SECONDS, VERDICT_FACTOR = 1.0, 4.0  # for an engine that has decided a property this recently
SPARE_FACTOR = 0.1  # for an engine that stands in for one that is still at work, or that has lost by such a lead
LAST_SECONDS = 0.75  # nothing holds up a search that promises to end within this
# An attempt waits until the race has taken this many times what it may last: while enumeration promises to end,
# while it is the favourite, and otherwise.
FINISHING_PATIENCE, HOPEFUL_PATIENCE, PATIENCE = 20.0, 5.0, 0.2
LAST_CHANCE = 0.65  # the share of a timeout after which hope alone holds up no attempt


def choices(counting: bool = False) -> dict[str, list[Entry]]:
    """What `--engine` takes, with the engines that each word stands for."""
    able = [entry for entry in ENTRIES if entry.counts or not counting]
    symbolic = [entry for entry in able if entry.is_symbolic]
    return {AUTO: able, SYMBOLIC: symbolic, **{entry.name: [entry] for entry in able}}


def lineup(engine: str, counting: bool = False) -> list[Entry]:
    if engine not in (known := choices(counting)):
        purpose = " that counts states" if counting else ""
        raise InputError(f"there is no engine {engine}{purpose}; choose one of {', '.join(known)}")
    return known[engine]
