"""Compares the operators' values in TLC, in our interpreter, and in our compiler with arguments that vary.

TLC evaluates a whole module of calls in one run. Each call must have the same value everywhere, or be undefined
everywhere. Only an argument of the wrong kind may be undefined for us alone: TLC can count the subsets of a function.
`python -m campaign tla.operators` runs it.
"""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from benchmarks.peers import tlc
from campaign.language import Case, Fault, Sample, Suite
from campaign.tla.operator_arguments import MODEL_VALUES
from campaign.tla.operator_calls import INTERPRETED_TEMPLATES, MISFIT, ROWS, TEMPLATES, calls
from verifier import api
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Compiled, Purpose
from verifier.core.walk import Evaluation
from verifier.tla import syntax as s
from verifier.tla.built_in import LIBRARY
from verifier.tla.display import format_value
from verifier.tla.frontend.modules import Modules
from verifier.tla.frontend.scopes import Operator
from verifier.tla.model import TlaModel
from verifier.tla.traversal import parts
from verifier.tla.values import FALSE, TRUE, ModelValue, Value, function

UNDEFINED = "undefined"
# TLC lacks the first of these modules. The operators of the others read files, draw lots or are Apalache's.
WITHOUT_TEMPLATES = (
    "Folding", "Fractions", "Loose", "NaturalsInduction", "WellFoundedInduction", "Quorum",
    "Hosting", "Json", "IOUtils", "CSV", "Randomization", "Apalache", "Variants", "Option",
)  # fmt: skip
# TLC's value differs from run to run, depends on its search, or is no value that could be compared.
UNREPEATABLE = (
    "DotDiGraph", "JavaTime", "RandomElement", "TLCGet", "TLCSet", "TLCGetOrDefault", "TLCGetAndSet", "TLCModelValue",
    "Trace", "TLCDefer", "PickSuccessor", "TLCFP", "Any",
)  # fmt: skip
NOT_OF_VALUES = (s.Op.PRIME, s.Op.UNCHANGED, s.Op.ALWAYS, s.Op.EVENTUALLY, s.Op.LEADS_TO, s.Op.LOOSELY)
# Where TLC fails although the value is defined. Each matches its complaint, followed by the call.
_BEYOND_TLC = (
    r"Overflow when computing",
    r"org/apache/commons/lang3",  # a Java library that some builds of the Community modules leave out
    r"longestCommonPrefix.*index out of range",  # it reads past the end of a shorter string
    r"IsInjective should be a function.*\|->",  # it takes a record for no function
    r"access tuple at a non integral index.*<<>>",  # it takes the empty function for a tuple, if it is written as one
    # Two functions whose domains differ are unequal. TLC stops or not by how each happens to be stored.
    r"(equality of|compare) record:.*with non-record\s+[<(]",
    rf"compare an integer with non-integer:\s+({'|'.join(MODEL_VALUES)})",
)


def _every_call() -> Sample:
    return calls(Random(0), (*TEMPLATES, *INTERPRETED_TEMPLATES))


@cache
def newer_than_tlc() -> frozenset[str]:
    """The operators that the installed TLC's Community modules lack."""
    with TemporaryDirectory() as folder:
        module = _every_call().write(Path(folder))
        run = tlc.check(module, module.with_suffix(".cfg"))
    assert run is not None
    return frozenset(re.findall(r"Unknown operator: `(?:\w+!)?(\w+)'", run.output))


def _known_to_tlc(module: Path) -> Path:
    """A copy of the module without the calls that TLC cannot resolve."""
    lines = module.read_text().splitlines(keepends=True)
    folder = Path(mkdtemp(dir=module.parent))
    shutil.copy(module.with_suffix(".cfg"), folder)
    calling = (line for line in lines if line.startswith(("Call", MISFIT)))
    dropped = {line for line in calling if newer_than_tlc().intersection(re.findall(r"\w+", line))}
    (folder / module.name).write_text("".join(line for line in lines if line not in dropped))
    return folder / module.name


def without_generator() -> list[str]:
    """The operators that no template calls."""
    with TemporaryDirectory() as folder:
        model = api.load(_every_call().write(Path(folder)))
    used: set[object] = set()
    pending = [_definition(model, f"{name}_1").body for name in call_names(model)]
    for expr in pending:
        pending += parts(expr)
        if isinstance(expr, s.Call | s.Builtin):
            used.add(expr.op if isinstance(expr, s.Builtin) else _place(expr.definition))
    missing = [op.value for op in s.WRITABLE if op not in used and op not in NOT_OF_VALUES]
    modules = Modules([])
    for path in sorted(path for path in LIBRARY.glob("*.tla") if path.stem not in WITHOUT_TEMPLATES):
        for name, symbol in modules.load(path, modules.root).exports.items():
            if isinstance(symbol, Operator) and not symbol.is_refused and name not in UNREPEATABLE:
                missing += [] if (symbol.primitive or _place(symbol.definition)) in used else [name]
    return list(dict.fromkeys(missing))


def _place(definition: s.Definition) -> tuple[Path, int]:
    return definition.location.source.path, definition.location.line


def _definition(model: TlaModel, name: str) -> s.Definition:
    call = model.specification.expression(name)
    assert isinstance(call, s.Call)
    return call.definition


def call_names(model: TlaModel) -> list[str]:
    return [name.removesuffix("_1") for name in model.specification.defined_names if name.endswith("_1")]


def text_of(model: TlaModel, name: str) -> str:
    return _definition(model, name).location.text


def interpreted(model: TlaModel, text: str, row: int) -> str:
    try:
        return format_value(model.machine().evaluate(model.specification.expression(text), (row,)))
    except EvaluationError:
        return UNDEFINED


def has_value(name: str, wanted: Mapping[int, str]) -> str:
    """A predicate that is true where the call has the wanted value, and undefined only where the call is."""
    arms = " [] ".join(
        f"row = {row} -> {'value' if text == UNDEFINED else text} = value" for row, text in wanted.items()
    )
    return f"LET value == {name}(row) IN CASE {arms}"


def _compiled(compiled: Compiled, name: str, wanted: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """The rows in which the compiler finds something else, each with what it finds."""
    goals = compiled.claim(has_value(name, wanted)).goals
    for row, text in wanted.items():
        state = compiled.encoded((row,))
        assert state is not None
        truth = Evaluation(state)
        failed = [goal for goal in goals if not truth(goal.test)]
        is_undefined = any(goal.is_definedness for goal in failed)
        if is_undefined != (text == UNDEFINED) or (failed and not is_undefined):
            yield row, UNDEFINED if is_undefined else "another value"


def against_compiler(case: Case) -> Iterator[str]:
    model = api.load(case.path)
    compiled = model.compile(Purpose(exact=True))
    for name in call_names(model):
        wanted = {row: interpreted(model, f"{name}_{row}", row) for row in ROWS}
        found = [("the interpreter", row, interpreted(model, f"{name}(row)", row)) for row in ROWS]
        try:
            found += [("the compiler", row, text) for row, text in _compiled(compiled, name, wanted)]
            case.count("compiler", decided=True)
        except Unsupported:
            case.count("compiler", decided=False)
        for who, row, text in found:
            if text != wanted[row]:
                yield f"{text_of(model, f'{name}_{row}')} is {wanted[row]}, but {text} in {who} as the arguments vary"


def against_tlc(case: Case) -> Iterator[str]:
    model = api.load(module := _known_to_tlc(case.path))
    names = [f"{name}_{row}" for name in call_names(model) for row in ROWS]
    answers = tlc.evaluate(module, names)
    for name, answer in zip(names, answers, strict=True) if answers is not None else ():
        complaint = answer.get("error") if isinstance(answer, dict) else None
        is_beyond = complaint and re.search("|".join(_BEYOND_TLC), f"{complaint} {text_of(model, name)}", re.DOTALL)
        case.count("tlc", decided=not is_beyond)
        if not is_beyond:
            theirs = UNDEFINED if complaint is not None else format_value(_value(answer, model))
            case.tally["undefined calls"] += theirs == UNDEFINED
            ours = interpreted(model, name, ROWS[0])
            if ours != theirs and not (ours == UNDEFINED and name.startswith(MISFIT) and name.endswith(f"_{ROWS[-1]}")):
                yield f"{complaint or ''}\n{text_of(model, name)} is {ours}, but {theirs} in TLC"


def _value(answer: Any, model: TlaModel) -> Value:
    if isinstance(answer, bool):
        return TRUE if answer else FALSE
    if isinstance(answer, int | str):
        return answer
    if "set" in answer:
        return frozenset(_value(member, model) for member in answer["set"])
    if "function" in answer:
        return function({_value(key, model): _value(item, model) for key, item in answer["function"]})
    value = model.machine().evaluate(model.specification.expression(answer["model value"]))
    assert isinstance(value, ModelValue)
    return value


def examine(case: Case) -> Iterator[str]:
    if case.number == 1:
        yield from (f"no template calls {name}" for name in without_generator())
    yield from against_tlc(case)
    with TemporaryDirectory() as folder:
        sample = calls(Random(case.number), INTERPRETED_TEMPLATES)
        yield from against_tlc(replace(case, sample=sample, path=sample.write(Path(folder))))
    yield from against_compiler(case)


SUITE = Suite(calls, examine, models=100, floors={"tlc": 0.95, "compiler": 0.9}, needs="tlc")
FAULTS = (
    Fault(
        "FoldBag gives its operator the member first",
        "tla/library/BagsExt.tla",
        "Combine(sofar, value)",
        "Combine(value, sofar)",
    ),
    Fault(
        "SelectInSeq tries the items after the first that fits",
        "tla/library/Folding.tla",
        "found = 0 /\\ Fits(i)",
        "Fits(i) /\\ found = 0",
    ),
)
