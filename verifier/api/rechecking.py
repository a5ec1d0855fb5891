"""The recheck of a saved proof, and its tie to a copy of the model that the reviewer trusts.

The index is a stranger's. It says how to load and compile the model, and all that this changes in a verdict's meaning
is compared with what the index shows. It names no file outside the model's folder, and the worker is confined to that.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from verifier.api.bundled import find_bundled
from verifier.api.chosen import with_constants
from verifier.api.loading import OPTIONS, find_file, folders_of, load
from verifier.checks import recheck as checks
from verifier.checks.recheck import Derivation
from verifier.core.confinement import Confinement, confine
from verifier.core.errors import InputError, LocatedError
from verifier.core.limits import NO_LIMITS, OUT_OF_MEMORY, Budget, Limits, Undecided
from verifier.core.model import Model
from verifier.core.results import Name, ObligationKind, PremiseKind, Recheck, Result, Tie, Tying, Verdict
from verifier.parametric.fixed_size import is_tla
from verifier.solvers.scripts import Checker, Refused

if TYPE_CHECKING:
    from verifier.parametric.model import OpenModel
    from verifier.parametric.rederiving import Reproving
    from verifier.proof.grounds import Derived, Json
    from verifier.proof.saved import Saved
    from verifier.tla.model import TlaModel

    Rule = Callable[[Json, Name | None], Derived]


class Copy(NamedTuple):
    """The reviewer's own files."""

    model: str | Path
    config: Path | None
    include: Sequence[Path]
    never: Path | None


def recheck(
    folder: str | Path,
    solver: str = Checker.CVC5,
    limits: Limits = NO_LIMITS,
    *,
    model: str | Path | None = None,
    config: str | Path | None = None,
    include: str | Path | Sequence[str | Path] = (),
    never: str | Path | None = None,
    split: str | Path | None = None,
) -> Recheck:
    """Has `solver`, cvc5 or z3, parse and decide every obligation that was saved in `folder`.

    With `model`, a file or a bundled name, the obligations are derived again from it and compared. The options that it
    was loaded with are the saved ones, and `config`, `include` and `never` are for files outside its folder.
    `split` is a new folder, which gets each obligation as a file that stands alone.
    """
    if model is None:
        if config or include or never:
            raise InputError("--config, -I and -N go with --model")
        return checks.recheck(folder, solver, limits, split=split)
    for path in filter(None, [config, never]):
        if not os.path.isfile(path):
            raise InputError(f"there is no file {path}")
    files = [None if each is None else Path(each) for each in (config, never)]
    copy = Copy(model if find_bundled(model) else find_file(Path(model)), files[0], folders_of(include), files[1])
    return checks.recheck(folder, solver, limits, partial(_ties, copy), split)


def _ties(copy: Copy, saved: Saved, jobs: int, budget: Budget) -> Iterator[Derivation]:
    from verifier.proof.tying import Comparison, differences

    try:
        subject = _Subject(copy, saved, budget, jobs)
    except (Undecided, MemoryError):
        raise
    except Exception as problem:
        yield Derivation(problems=[f"the model cannot be loaded as the index says: {_explained(problem)}"])
        return
    model, comparison = subject.model, Comparison(saved)
    problems = list(differences(saved, model))
    ties: dict[int, Tie] = {}
    for number, (result, places) in enumerate([] if problems else saved.verdicts):
        try:
            ties |= {number: comparison.tie(result, places, *subject.derived(number, result))} if places else {}
        except (Undecided, MemoryError) as problem:
            ties[number] = Tie(Tying.UNTIED, str(problem) or OUT_OF_MEMORY)
        except Exception as problem:
            ties[number] = Tie(Tying.DIFFERS, _explained(problem))
    if not problems and set(saved.premises) != set(model.premises):  # a formula may have read its inputs only now
        problems = ["the model does not read the inputs that the index shows"]
    yield Derivation(problems, [str(source.path) for source in model.sources], model.warnings, ties)


def _explained(problem: Exception) -> str:
    """Facts that the product never saves can make any part of a compiler raise anything."""
    from verifier.proof.saved import Damaged

    if isinstance(problem, LocatedError | Damaged | Refused):
        return str(problem)
    return f"the index's account of the proof makes no sense ({type(problem).__name__}: {problem})"


class _Subject:
    """The model, loaded from the reviewer's copy as the index says. The constructor confines this process."""

    def __init__(self, copy: Copy, saved: Saved, budget: Budget, jobs: int) -> None:
        from verifier.proof.rederiving import Rederiving

        self._saved, self._budget, self._jobs = saved, budget, jobs
        origin, self._theorems = saved.derivation["origin"], None
        path = _file_of(copy.model, origin.get("variant"))
        beside = partial(_beside, path, saved.folder)
        include = [*copy.include, *filter(None, map(beside, origin["include"]))]
        confine(_confinement(saved, [path, path.parent, *include, *filter(None, [copy.config, copy.never])]))
        if origin.get("theorems"):
            from verifier.parametric.model import OpenModel
            from verifier.tla.frontend.theorems import Theorems

            self._theorems = theorems = Theorems(path, include, origin["defines"])
            self._loaded: Model = OpenModel(partial(theorems.load, ""), theorems.open_constants)
        else:
            config = copy.config or _required(beside, origin["config"], "--config")
            never = copy.never or _required(beside, origin["never"], "-N")
            self._loaded = load(path, config=config, include=include, never=never, **{x: origin[x] for x in OPTIONS})
        self.model = model = self._loaded
        if (search := origin.get("search")) and is_tla(model) and not (model.open_constants or self._theorems):
            from verifier.tla.bounded import for_search

            self.model = for_search(cast("TlaModel", model), search["properties"], search["reach"])
        self._finite = Rederiving(self.model, saved)

    def derived(self, number: int, result: Result) -> tuple[list[Derived], bool]:
        """What each ground of the verdict with this number comes to, and whether they prove all of it."""
        from verifier.proof.grounds import name_from

        name, found = str(result.name), []
        if result.verdict is Verdict.VIOLATED:  # the answer to `--reach`
            name = self.model.negation(name)
        for rule, facts, claim in self._saved.grounds(number):
            model, derive = self._rule(rule, name, facts)
            found.append(derive(facts, None if claim is None else name_from(claim, model)))
        proved = {each for derived in found for each in derived.proves}
        if not found or name in proved or with_constants(model, name) in proved:
            return found, bool(found)
        # As a specification, a state predicate is about initial states alone. A reader would take it for an invariant.
        parts = model.parts(name)
        return found, proved.issuperset(parts) and any(part.kind is not ObligationKind.INIT for part in parts)

    def _rule(self, rule: str, name: str, facts: Json) -> tuple[Model, Rule]:
        """The model that the verdict of this name is about, and how obligations follow from the facts."""
        from verifier.proof.grounds import Rules

        if self._theorems:
            plain = cast("OpenModel", self._loaded)
            if not (model := self._quantified.model_of(self._theorems, plain, name, facts)):
                return plain, lambda *_: self._quantified.of_statement(plain, name)
            return model, partial(self._quantified.of_model, model)
        self.model.parts(name)  # it raises if the model has no behaviour
        if rule == Rules.EVERY_SIZE:
            return self.model, partial(self._quantified.of_model, cast("TlaModel", self._loaded))
        if rule != Rules.INDUCTION or self.model.open_constants:
            raise InputError(f"the rule '{rule}' proves nothing of this model")
        return self.model, self._finite.by_induction

    @cached_property
    def _quantified(self) -> Reproving:
        from verifier.parametric.rederiving import Reproving

        return Reproving(self._budget, self._jobs)


def _file_of(model: str | Path, variant: Any) -> Path:
    bundled = find_bundled(model)
    return bundled.variants.get(variant, bundled.original).file if bundled else Path(model)


def _beside(model: Path, proof: Path, relative: str) -> Path | None:
    """The path, if it is the reviewer's: inside the model's folder, and not inside a proof that was put there."""
    path = model.parent / relative
    real, own, foreign = (Path(os.path.realpath(each)) for each in (path, model.parent, proof))
    is_foreign = real.is_relative_to(foreign) and not own.is_relative_to(foreign)
    return path if real.is_relative_to(own) and not is_foreign else None


def _required(beside: Callable[[str], Path | None], relative: str | None, option: str) -> Path | None:
    if relative is None:
        return None
    if not (path := beside(relative)):
        raise InputError(f"{relative} is not one of the files beside the model, so give your copy with {option}")
    return path


def _confinement(saved: Saved, places: Sequence[Path]) -> Confinement:
    from verifier.proof.certificates import checksum
    from verifier.tla.built_in import LIBRARY

    inputs = [each.text for each in saved.premises if each.kind is PremiseKind.INPUT]

    def is_known_text(text: str) -> bool:
        found = checksum(text)
        return found in saved.source_checksums or any(each.endswith(f"SHA-256 {found[:16]}") for each in inputs)

    def is_known_variable(name: str, value: str) -> bool:
        return f"${name} = {json.dumps(value, ensure_ascii=False)}" in inputs

    return Confinement([Path(os.path.realpath(x)) for x in (*places, LIBRARY)], is_known_text, is_known_variable)
