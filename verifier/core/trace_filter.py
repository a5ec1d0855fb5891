"""Which steps and variables of a trace a reader asks to see. A filter only chooses: the trace stays whole."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from verifier.core.differences import changed_names
from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.results import Shape, Shown, StepDescription, Trace
from verifier.core.spelling import suggestion

MOST_LISTED = 12  # names in an error


@dataclass(frozen=True)
class TraceFilter:
    """A step is shown if it passes each of the fields that are set. A string stands for a list of one name."""

    processes: Sequence[str] = ()  # or actions: `Client(2)`, or `Client` for all of them, or `2`
    variables: Sequence[str] = ()  # or channels. Only these are shown, and only the steps that change one
    messages: bool = False  # only the steps that send or receive
    full: bool = False  # a long trace is not summarised, and a long value is not abridged

    def __post_init__(self) -> None:
        for field in ("processes", "variables"):
            names = getattr(self, field)
            object.__setattr__(self, field, (names,) if isinstance(names, str) else tuple(map(str, names)))

    @property
    def selects(self) -> bool:
        return bool(self.processes or self.variables or self.messages)

    def steps(self, trace: Trace) -> list[int]:
        """The numbers of the steps that pass. Step n leads to state n, and a lasso has one more."""
        trace, processes = trace.displayed, set(map(_key, self.processes))
        acting = movers(trace) if processes else []
        return [
            number
            for number, step in enumerate(trace.steps)
            if number
            and (not self.messages or (step and step.message))
            and (not processes or any(not processes.isdisjoint(_mover_keys(each)) for each in acting[number]))
            and (not self.variables or any(map(self.shows, touched(trace, number, step))))
        ]

    def shows(self, variable: str) -> bool:
        return not self.variables or not _variable_keys(variable).isdisjoint(map(_key, self.variables))

    def within(self, traces: Sequence[Trace]) -> tuple[TraceFilter, list[str]]:
        """The filter without what none of the traces has, and a sentence about each such thing."""
        if not self.selects:
            return self, []
        traces = [trace.displayed for trace in traces]
        steps = [step for trace in traces for step in trace.steps if step]
        channels = dict.fromkeys(step.message.channel for step in steps if step.message)
        noun = "process" if any(trace.has_processes for trace in traces) else "action"
        acting = list(dict.fromkeys(each for trace in traces for own in movers(trace) for each in own))
        held = list(dict.fromkeys([*(name for trace in traces for name in variable_names(trace)), *channels]))
        processes = [name for name in self.processes if any(_key(name) in _mover_keys(each) for each in acting)]
        variables = [name for name in self.variables if any(_key(name) in _variable_keys(each) for each in held)]
        problems = [_unknown(noun, name, acting) for name in self.processes if name not in processes]
        problems += [_unknown("variable", name, held) for name in self.variables if name not in variables]
        if self.messages and not channels:
            problems.append("no step of the trace sends or receives on a channel; name the variable with the messages")
        messages = self.messages and bool(channels)
        return replace(self, processes=processes, variables=variables, messages=messages), problems

    def require_known(self, traces: Sequence[Trace]) -> None:
        """Raises InputError if the filter names something that none of the traces has, unless there is no trace."""
        if traces and (problems := self.within(traces)[1]):
            raise InputError("\n".join(problems))


UNFILTERED = TraceFilter()


def movers(trace: Trace) -> list[list[str]]:
    """For each step, its action, or in a run of processes its process and the partner in a rendezvous."""
    if not trace.has_processes:
        return [[step.action] if step else [] for step in trace.steps]
    return [_partners(step) if step else [] for step in trace.steps]


def _partners(step: StepDescription) -> list[str]:
    ends = (step.message.sender, step.message.receiver) if step.message else (step.actor,)
    return [str(actor) for actor in ends if actor]


def family(mover: str) -> str:
    """An action without its arguments, or a process without its pid."""
    return mover.partition("(")[0] or mover


def arguments(mover: str) -> list[str]:
    """A PlusCal process is the argument of its actions, and a Promela one has its pid there."""
    text = mover.partition("(")[2].removesuffix(")")
    return [text] if re.search(r"[\[{(<]", text) else list(dict.fromkeys(filter(None, text.split(", "))))


def touched(trace: Trace, number: int, step: StepDescription | None) -> Iterator[str]:
    """The variables that a step changes, and the channel that it uses."""
    before, state = trace.states[number - 1], trace.state_after(number)
    yield from changed_names(before.values, state.values)
    yield from changed_names(before.abstract, state.abstract)
    if step and step.message:
        yield step.message.channel


def variable_names(trace: Trace) -> list[str]:
    values: dict[str, Shown] = {}
    for state in trace.states:
        values.update(state.values)
        values.update(state.abstract)
    return [name for name, shown in values.items() if shown.shape is not Shape.PROCESS]


def _key(name: str) -> str:
    """Spaces and quotes are awkward in a shell, so they do not count."""
    return re.sub(r'[\s"]|\[\]', "", name)


@lru_cache(4096)
def _mover_keys(mover: str) -> frozenset[str]:
    return frozenset(map(_key, [mover, family(mover), *arguments(mover)]))


@lru_cache(4096)
def _variable_keys(variable: str) -> frozenset[str]:
    """`P(1):queue[0]` also answers to `P:queue` and `queue`, and a structure's field to the structure's name."""
    owner, _, name = _key(variable.removesuffix(" (variable)")).rpartition(":")
    names = [name[: end.start()] for end in re.finditer(r"[.\[]|$", name)]
    prefixes = ["", f"{owner}:", f"{family(owner)}:"] if owner else [""]
    return frozenset([_key(variable), *(prefix + each for prefix in prefixes for each in names)])


def _unknown(noun: str, name: str, known: Iterable[str]) -> str:
    known = list(known)
    if noun == "variable":
        short = list(dict.fromkeys(re.split(r"[.\[]", each.rpartition(":")[2])[0] for each in known))
    else:
        short = list(dict.fromkeys(map(family, known)))
    listed = ", ".join(short[:MOST_LISTED]) + (", ..." if len(short) > MOST_LISTED else "")
    hint = suggestion(name, [*short, *known]) or "."
    return f"the trace has no {noun} `{name}`{hint} It has {listed or 'none'}"
