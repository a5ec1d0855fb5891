"""Mutates the project's own models. Each mutant must get a verdict or a located message.

A mutant that loads goes on through a short random run, the compiler and a short bounded search. A saved trace is
mutated instead of its model, and replayed; a message about it may name the file and the state in place of a line.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from random import Random

from campaign.saved_traces import reshaped, saved
from verifier import api
from verifier.core.errors import InternalFault, LocatedError
from verifier.core.model import Purpose
from verifier.core.stack import on_deep_stack
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import Search
from verifier.replay.following import follow
from verifier.report.plain import error_text

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = (ROOT / "tests/models", *sorted((ROOT / "encodings").iterdir()))
STEPS, DEPTH = 5, 2
LIMITS = api.Limits(timeout=0.5)
HANG_SECONDS = 10  # of CPU time
DAMAGED_TEXT = 0.2  # the share of traces whose text is mutated, which seldom leaves it JSON
FAULT = "fault"


class Target(StrEnum):
    PROMELA = "promela"
    LTL = "ltl"
    CFG = "cfg"
    TLA = "tla"
    TRACE = "trace"


_PIECE = re.compile(r"""\s+|/\*.*?\*/|\(\*.*?\*\)|\\\*[^\n]*|"[^"\n]*"|\\?\w+|/\\|\\/|\[\]|[-=<>|&:.~+]+|.""", re.S)
_NOISE = r"""0 1 -1 255 256 65536 4294967296 ( ) [ ] { } , ; : . " ' \ # ! ? @ _ é ∀ /* (* *)"""
_C_VALUES = "0 2 256 (-1) true _pid _nr_pr _last np_ timeout enabled(0) pc_value(0) (1->2:3) 'a' (1/0) (1<<40)"
_C_INFIXES = "== != < <= > >= + - * / % & | ^ << >> && ||"
_VALUES = {
    Target.PROMELA: _C_VALUES,
    Target.LTL: _C_VALUES,
    Target.CFG: """0 1 -1 TRUE a "a" {} {a,b} {1,"a"} Nat Int Seq Init Next Spec vars x N""",
    Target.TLA: r"""0 (-1) 4294967296 TRUE FALSE BOOLEAN STRING Nat Int {} <<>> <<1,"a">> "a" {1,{2}} [a|->1] [a:{1}]
    [{1}->{2}] 1.5 \h1F (1..0) @""",
}
_INFIXES = {
    Target.PROMELA: f"{_C_INFIXES} = ! ? !! ??",
    Target.LTL: rf"{_C_INFIXES} U W V -> <-> /\ \/ until implies",
    Target.CFG: "= <-",
    Target.TLA: r"= # < <= > + - * % ^ .. /\ \/ => <=> ~> -+-> \in \notin \cup \subseteq \X \div \cdot",
}
_WORDS = {
    Target.PROMELA: """skip break else goto if fi do od :: -> atomic d_step unless run init never ltl active proctype
    provided inline typedef chan mtype bit bool byte short int unsigned hidden of eval empty nfull for select in .. ++
    assert printf xr end: accept: progress: #define #if #else #endif #include ## c_code
    priority _priority get_priority set_priority trace notrace printm -->""",
    Target.LTL: "[] <> X U W V -> always eventually @none @1.2 _atomic _asserts _trace _field _length _owner init",
    Target.CFG: r"""CONSTANT INIT NEXT SPECIFICATION INVARIANT PROPERTY CONSTRAINT ACTION_CONSTRAINT VIEW SYMMETRY ALIAS
    CONSTANTS INVARIANTS PROPERTIES CHECK_DEADLOCK = <- [Naturals] \o""",
    Target.TLA: r"""SUBSET UNION DOMAIN ENABLED UNCHANGED CHOOSE LET IN IF THEN ELSE CASE OTHER LAMBDA EXCEPT INSTANCE
    WITH LOCAL RECURSIVE ASSUME THEOREM PROOF BY CONSTANT VARIABLE \A \E \EE [] <> == |-> ~ !1 !: lab:: ---- ====""",
    Target.TRACE: 'null true NaN 1e999 "#set": "loop": [[ ]] {}',
}
_WRAPPERS = {
    Target.PROMELA: ("(%s)", "!%s", "-%s", "%s[0]", "%s.a", "len(%s)", "{ %s }", "atomic { %s }", "d_step { %s }"),
    Target.LTL: ("(%s)", "!%s", "[]%s", "<>%s", "X %s", "(%s U true)", "(false V %s)", "(%s W false)", "%s[0]"),
    Target.CFG: ("{%s}", '"%s"', "%s(1)", "%s!a", "[%s]"),
    Target.TLA: (
        *("{%s}", "<<%s>>", "%s'", "%s[1]", "%s.a", "%s(1)", "%s!1", "(ENABLED %s)", "[]%s", "(DOMAIN %s)"),
        *("(SUBSET %s)", "[a |-> %s]", "[%s EXCEPT ![1] = @]", r"[q \in %s |-> q]", r"{q \in %s : TRUE}"),
        *(r"(CHOOSE q \in %s : TRUE)", r"(\E q \in {1} : %s)", "(LET q == %s IN q)", "(IF %s THEN 1 ELSE {})"),
    ),
}


@dataclass(frozen=True)
class Original:
    model: Path
    text: str
    file: Path | None  # where the text goes; None for a formula


@dataclass(frozen=True)
class Outcome:
    kind: str  # "verdict", "message" or FAULT
    detail: str = ""
    mutant: str = ""


@cache
def originals(target: Target) -> list[Original]:
    def files(suffix: str) -> list[Path]:
        return [file for folder in FOLDERS for file in sorted(folder.glob(f"*{suffix}"))]

    if target is Target.PROMELA:
        return [Original(file, file.read_text(), file) for file in files(".pml")]
    if target is Target.LTL:
        block = re.compile(r"^ltl\b[^{]*\{([^}]*)\}", re.M)
        return [Original(file, text, None) for file in files(".pml") for text in block.findall(file.read_text())]
    modules = [file for file in files(".tla") if file.with_suffix(".cfg").exists()]
    mutated = [module.with_suffix(f".{target}") for module in modules]
    return [Original(module, file.read_text(), file) for module, file in zip(modules, mutated, strict=True)]


def mutate(text: str, target: Target, random: Random) -> str:
    pieces = _PIECE.findall(text)
    change = random.choice((_damage, _reword, _reword))
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        change(pieces, target, random)
    return "".join(pieces)


def _damage(pieces: list[str], target: Target, random: Random) -> None:
    at, other = random.randrange(len(pieces)), random.randrange(len(pieces))
    word = random.choice(random.choice((_WORDS[target], _NOISE)).split())
    copied = "".join(pieces[other : other + random.randrange(1, 20)])
    pieces[at] = random.choice(("", word, f"\n{word} {pieces[at]}", copied, pieces[at][: len(pieces[at]) // 2]))
    end = at + random.choice((1, 1, 1, 1, 5, 20, len(pieces)))
    pieces[at + 1 : end] = [""] * len(pieces[at + 1 : end])


def _reword(pieces: list[str], target: Target, random: Random) -> None:
    """Exchanges an operand or an infix operator, so that the mutant is likely to get past the parser."""
    infixes, keywords = _INFIXES[target].split(), _WORDS[target].split()
    first = pieces.index("==") if target is Target.TLA and "==" in pieces else 0
    operands = [
        at
        for at in range(first, len(pieces))
        if pieces[at].isalnum()
        and pieces[at] not in keywords
        and not (target is Target.TLA and "==" in pieces[at : at + 3])
    ]
    at = random.choice([*operands, *(at for at, piece in enumerate(pieces) if piece in infixes)] or [0])
    if at not in operands:
        pieces[at] = f"{random.choice(infixes)} "
        return
    operand = random.choice((pieces[at], pieces[random.choice(operands)], random.choice(_VALUES[target].split())))
    pieces[at] = random.choice(_WRAPPERS[target]) % operand if operand == pieces[at] else operand


_load_unchanged = cache(api.load)


def exercise(path: Path, formulas: Sequence[str]) -> None:
    model = _load_unchanged(path) if formulas else api.load(path)
    names = formulas or model.property_names
    for formula in formulas:
        model.machine().claim(formula)
    if model.machine().claim(names[0]).goals or len(names) > 1:  # a module of assumptions has nothing to search
        api.simulate(model, names, seed=0, steps=STEPS, limits=LIMITS)
        compiled = model.compile(Purpose(names, unbounded=True))
        Search(compiled, model.machine(), names, Method(), LIMITS.budget()).results(DEPTH)


@contextmanager
def _interrupting_a_hang() -> Iterator[None]:
    previous = signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    except KeyboardInterrupt as interrupt:
        if signal.getitimer(signal.ITIMER_PROF)[0]:
            raise
        raise InternalFault(f"no answer in {HANG_SECONDS} s") from interrupt
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def judge(path: Path, formulas: Sequence[str], mutant: str) -> Outcome:
    return _outcome(partial(exercise, path, formulas), mutant)


def _outcome(work: Callable[[], object], mutant: str, trace: Path | None = None) -> Outcome:
    try:
        with _interrupting_a_hang():
            on_deep_stack(work)
    except LocatedError as problem:
        if problem.location or (trace and problem.message.startswith(str(trace))):
            return Outcome("message", error_text(problem), mutant)
        return Outcome(FAULT, f"a message with no place: {problem}", mutant)
    except Exception as problem:
        return Outcome(FAULT, str(InternalFault.of(problem)), mutant)
    return Outcome("verdict")


def _fuzz_trace(file: Path, random: Random) -> Outcome:
    model = _load_unchanged(random.choice(_models_with_runs()))
    document = saved(model, random)
    if random.random() < DAMAGED_TEXT:
        pieces = _PIECE.findall(json.dumps(document))
        _damage(pieces, Target.TRACE, random)
        mutant = "".join(pieces)
    else:
        mutant = json.dumps(reshaped(document, random))
    file.write_text(mutant, encoding="utf-8")
    return _outcome(partial(follow, model, file, (), api.Limits().budget()), mutant, file)


@cache
def _models_with_runs() -> list[Path]:
    """Some of the models are meant to be refused, or to have no initial state."""
    found = []
    for original in (*originals(Target.PROMELA), *originals(Target.TLA)):
        with suppress(LocatedError):
            machine = _load_unchanged(original.model).machine()
            found += [original.model] if next(machine.initial_states(), None) else []
    return found


def fuzz(target: Target, seeds: range) -> Iterator[Outcome]:
    """One mutant for each seed."""
    with tempfile.TemporaryDirectory() as name:
        copies = {folder: Path(shutil.copytree(folder, Path(name, folder.name))) for folder in FOLDERS}
        for seed in seeds:
            random = Random(f"{target} {seed}")
            if target is Target.TRACE:
                yield _fuzz_trace(Path(name, "trace.json"), random)
                continue
            original = random.choice(originals(target))
            mutant, folder = mutate(original.text, target, random), copies[original.model.parent]
            if original.file:
                (folder / original.file.name).write_text(mutant, encoding="utf-8")
            yield judge(folder / original.model.name, [] if original.file else [mutant], mutant)
            if original.file:
                shutil.copy(original.file, folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=int, default=2000, help="for each target")
    parser.add_argument("--seed", type=int, default=0, help="of the first mutant")
    parser.add_argument("--target", type=Target, choices=list(Target), nargs="+", default=list(Target))
    options = parser.parse_args()
    seeds, faults = range(options.seed, options.seed + options.mutants), set()
    for target in options.target:
        counts: Counter[str] = Counter()
        for seed, outcome in zip(seeds, fuzz(target, seeds), strict=True):
            counts[outcome.kind] += 1
            if outcome.kind == FAULT and outcome.detail not in faults:
                faults.add(outcome.detail)
                print(f"--target {target} --seed {seed}: {outcome.detail}\n{outcome.mutant}\n", flush=True)
        print(
            f"{target}: {counts['verdict']} verdicts, {counts['message']} messages, {counts[FAULT]} faults", flush=True
        )
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
