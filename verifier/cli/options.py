"""The options that commands share, each defined once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from time import monotonic, process_time
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from verifier.api.languages import Language
from verifier.api.loading import READING, load
from verifier.cli.completion import among, files, models, variants
from verifier.core.errors import InputError
from verifier.core.limits import OUT_OF_TIME, Budget, Exhausted, Limits
from verifier.core.model import Model
from verifier.core.quantities import gigabytes_in, seconds_in
from verifier.core.stack import on_deep_stack
from verifier.core.statistics import Statistics
from verifier.core.watchdog import held_to
from verifier.portfolio.lineup import ENTRIES, choices

if TYPE_CHECKING:
    from verifier.core.trace_filter import TraceFilter

OVERRUN_SECONDS = 1.5
TRACE_OPTIONS = ("show_process", "show_variable", "show_messages", "full_trace")

_Found = TypeVar("_Found")

Properties = Annotated[
    list[str] | None,
    Option("-p", "--property", metavar="NAME", help="Only this property: a definition or a formula. Repeatable."),
]
Reach = Annotated[
    list[str] | None,
    Option("--reach", metavar="EXPR", help="Ask for a run to a state where this is true. Repeatable."),
]
_NOT_SYMBOLIC = " and ".join(f"`{entry.name}`" for entry in ENTRIES if not entry.is_symbolic)
Engine = Annotated[
    str,
    Option(
        metavar="|".join(choices()),
        autocompletion=among(choices()),
        help=f"Only this engine; `symbolic` is all but {_NOT_SYMBOLIC}.",
    ),
]
Solver = Annotated[
    str, Option(metavar="NAME", help="`auto`, `z3`, for bmc `cadical`, or one that pySMT finds, such as `cvc5`.")
]
Shortest = Annotated[bool, Option("--shortest", help="Give counterexamples of the least length.")]
Rank = Annotated[
    str | None,
    Option(metavar="EXPR", help="With --n all or --any: prove liveness by this measure, and search for none."),
]
Timeout = Annotated[
    float | None,
    Option(
        metavar="TIME",
        parser=lambda text: seconds_in(text, "--timeout"),
        help="What is undecided after this long is `unknown`: seconds, or as in 10m or 1h30m.",
    ),
]
Jobs = Annotated[int | None, Option(metavar="J", help="The most cores to use. Default: all.")]
Junit = Annotated[
    str | None, Option(metavar="FILE", autocompletion=files(".xml"), help="Also write the verdicts as JUnit XML.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]


@dataclass(frozen=True)
class Shared:
    """What every command that reads a model takes."""

    model: Annotated[
        str,
        Argument(
            metavar="MODEL", autocompletion=models, help="A TLA+ or Promela file, or a name from `verify models`."
        ),
    ]
    config: Annotated[
        str | None,
        Option(
            metavar="FILE",
            autocompletion=files(".cfg"),
            help="The TLC configuration. Default: the .cfg named like the module.",
        ),
    ] = None
    define: Annotated[
        list[str] | None,
        Option("-D", "--define", metavar="NAME[=VALUE]", help="A TLA+ constant or Promela macro. Repeatable."),
    ] = None
    n: Annotated[
        str | None, Option("--n", metavar="N", help="A bundled model's size; for a file, -D N=N. `all` leaves it open.")
    ] = None
    any: Annotated[
        list[str] | None,
        Option(
            "--any",
            metavar="NAME",
            help="Leave a TLA+ constant open: prove for every value that the ASSUMEs allow. Repeatable.",
        ),
    ] = None
    spec: Annotated[str | None, Option(metavar="NAME", help="Another TLA+ specification formula.")] = None
    init: Annotated[str | None, Option(metavar="NAME", help="TLA+: another initial condition.")] = None
    next: Annotated[str | None, Option(metavar="NAME", help="TLA+: another next-state relation.")] = None
    cinit: Annotated[
        str | None, Option(metavar="NAME", help="TLA+: a predicate that gives the constants their possible values.")
    ] = None
    no_constraint: Annotated[
        bool, Option("--no-constraint", help="TLA+: set CONSTRAINT and ACTION_CONSTRAINT aside.")
    ] = False
    trust_reductions: Annotated[
        bool, Option("--trust-reductions", help="TLA+: use SYMMETRY and VIEW as TLC does, even where unproved.")
    ] = False
    never: Annotated[
        str | None,
        Option(
            "-N",
            "--never",
            metavar="FILE",
            autocompletion=files(""),
            help="A file with a Promela never claim, as for spin -N.",
        ),
    ] = None
    fair: Annotated[bool, Option("--fair", help="Promela: weak fairness for processes, as pan -f.")] = False
    language: Annotated[
        str | None,
        Option(
            metavar="tla|promela", autocompletion=among(Language), help="For a file whose name and content do not tell."
        ),
    ] = None
    variant: Annotated[
        str | None, Option(metavar="NAME", autocompletion=variants, help="A bundled model with a named fault.")
    ] = None
    include: Annotated[
        list[str] | None,
        Option(
            "-I",
            "--include",
            metavar="DIR",
            autocompletion=files(),
            help="Another folder of modules or included files. Repeatable.",
        ),
    ] = None
    timeout: Timeout = None
    memory: Annotated[
        float | None,
        Option(
            metavar="SIZE",
            parser=lambda text: gigabytes_in(text, "--memory"),
            help="The most memory for all processes together: gigabytes, or as in 4G or 512M.",
        ),
    ] = None
    jobs: Jobs = None
    json: Json = False
    junit: Junit = None
    out: Annotated[
        str | None,
        Option(
            metavar="DIR",
            autocompletion=files(),
            help="Save the report (HTML, Markdown, JSON), traces and certificates there.",
        ),
    ] = None
    stats: Annotated[bool, Option("--stats", help="Show the time and counts of each phase and engine.")] = False
    # The rest are for the commands that print traces.
    show_process: Annotated[
        list[str] | None,
        Option("--show-process", "--show-action", metavar="NAME", help="In traces, only its steps. Repeatable."),
    ] = None
    show_variable: Annotated[
        list[str] | None, Option(metavar="NAME", help="In traces, only this variable or channel. Repeatable.")
    ] = None
    show_messages: Annotated[bool, Option("--show-messages", help="In traces, only sends and receives.")] = False
    full_trace: Annotated[bool, Option("--full-trace", help="Print long traces and values whole.")] = False

    def __post_init__(self) -> None:
        require_cores(self.jobs)
        if self.out is not None:
            from verifier.report.saving import require_room

            require_room(self.out)

    @property
    def certify(self) -> bool:
        return self.out is not None

    @property
    def show(self) -> "TraceFilter | None":
        if not any(getattr(self, name) for name in TRACE_OPTIONS):
            return None
        from verifier.core.trace_filter import TraceFilter

        return TraceFilter(self.show_process or (), self.show_variable or (), self.show_messages, self.full_trace)

    @cached_property
    def _deadline(self) -> float:
        """The timeout counts from the start of the process, which has done nothing but compute since."""
        return monotonic() - process_time() + (self.timeout or inf)

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics()

    @property
    def limits(self) -> Limits:
        """The limits from the options, with the timeout reduced by the time already spent."""
        timeout = self.timeout and max(self._deadline - monotonic(), 1e-3)
        return Limits(timeout, self.memory, self.jobs, self.statistics)

    @property
    def loading(self) -> dict[str, Any]:
        """The options of `api.load`."""
        return {
            "config": self.config,
            "defines": _definitions(self.define or ()),
            "n": self.n,
            "any": self.any or (),
            "variant": self.variant,
            "include": self.include or (),
            "spec": self.spec,
            "init": self.init,
            "next": self.next,
            "cinit": self.cinit,
            "never": self.never,
            "fair": self.fair,
            "constraints": not self.no_constraint,
            "trust_reductions": self.trust_reductions,
            "language": self.language,
        }

    def load(self) -> Model:
        """Loads the model. Raises Exhausted if a limit is reached first."""
        if ".." in (self.n or ""):
            raise InputError("only `verify check` takes a range of sizes; for a set, write -D N=FIRST..LAST")
        limits = Limits(memory_gb=self.memory)
        try:
            with self.statistics.phase("loading"):
                return on_deep_stack(lambda: load(self.model, limits=limits, **self.loading), self._deadline)
        except TimeoutError:
            raise Exhausted(f"{OUT_OF_TIME} {READING}") from None

    def within_limits(self, check: Callable[[], _Found]) -> _Found:
        """Runs `check`. Raises Exhausted if it overruns a limit, which work outside its workers can do."""
        check = held_to(Budget(memory_gb=self.memory))(check)
        if self.timeout is None:
            return check()
        try:
            return on_deep_stack(check, max(self._deadline, monotonic()) + OVERRUN_SECONDS)
        except TimeoutError:
            raise Exhausted(OUT_OF_TIME) from None


def require_cores(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs takes a positive number, not {jobs}")


def _definitions(words: Sequence[str]) -> dict[str, str | None]:
    defines: dict[str, str | None] = {}
    for word in words:
        name, sign, value = (part.strip() for part in word.partition("="))
        if not name or (sign and not value):
            raise InputError(f"-D takes NAME=VALUE, not `{word}`")
        if (defines.setdefault(name, value or None) or "1") != (value or "1"):
            raise InputError(f"{name} is given twice, as {defines[name] or 1} and as {value or 1}")
    return defines
