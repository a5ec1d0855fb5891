"""Loads a Model from a file or from the name of a bundled model."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec

from verifier.api.bundled import BundledModel, Variant, bundled_models, find_bundled
from verifier.api.languages import SUFFIXES, Language, language_of
from verifier.checks.reports import listed
from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.model import Model
from verifier.core.spelling import suggestion
from verifier.core.watchdog import held_to

if TYPE_CHECKING:
    from verifier.tla.specification import Specification

ALL = "all"
# The options that a model's `origin` has as `load` takes them. Those that name files are relative to its folder.
OPTIONS = ("defines", "any", "spec", "init", "next", "cinit", "fair", "constraints", "trust_reductions", "language")
READING = "while reading the model"

_Options = ParamSpec("_Options")


def _within_limits(read: Callable[_Options, Model]) -> Callable[_Options, Model]:
    @wraps(read)
    def limited(*arguments: _Options.args, **options: _Options.kwargs) -> Model:
        if not isinstance(limits := options.get("limits"), Limits):
            return read(*arguments, **options)
        with held_to(limits.budget(), READING):
            return read(*arguments, **options)

    return limited


@_within_limits
def load(
    model: str | Path,
    *,
    config: str | Path | None = None,
    defines: Mapping[str, str | int | None] | None = None,
    n: int | str | None = None,
    variant: str | None = None,
    include: str | Path | Sequence[str | Path] = (),
    spec: str | None = None,
    never: str | Path | None = None,
    fair: bool = False,
    constraints: bool = True,
    any: str | Sequence[str] = (),
    trust_reductions: bool = False,
    language: str | None = None,
    init: str | None = None,
    next: str | None = None,
    cinit: str | None = None,
    limits: Limits | None = None,
) -> Model:
    """Read a model. `defines` gives constants or macros, in its syntax; `n` is a bundled model's size, or else `N`.

    For Promela, `never` is a file with a never claim, and `fair` asks for weak fairness for processes.
    For TLA+, `constraints=False` sets the configuration's CONSTRAINT and ACTION_CONSTRAINT aside. `any` names
    constants to leave open, as `n="all"` does the size: a verdict is then about every value that the ASSUMEs allow.
    `trust_reductions` lets a `holds` rest on the configuration's SYMMETRY and VIEW even where they are not proved.
    `init` and `next` take the place of the configuration's, and `cinit` is a predicate that gives the constants their
    values: a verdict is about all that it and the ASSUMEs allow.
    `language` is "tla" or "promela", for a file whose name and content do not tell. A macro given None is 1.
    It raises Exhausted if it reaches the timeout or the memory of `limits`.
    """
    constants = {name: "1" if value is None else str(value) for name, value in (defines or {}).items()}
    config_path = None if config is None else Path(config)
    if bundled := find_bundled(model):
        chosen = _choose_variant(bundled, variant)
        if config_path and chosen is not bundled.original and chosen.config:
            raise InputError(f"the variant {variant} is a configuration, so it cannot be combined with another")
        path, size, config_path = chosen.file, bundled.size, config_path or chosen.config
        constants = {**chosen.defines, **constants}
    else:
        path, size = find_file(Path(model)), "N"
        if variant is not None:
            raise InputError(f"only a bundled model has variants, and {model} is a file")
    left_open = list(dict.fromkeys([*([size] if n == ALL else []), *listed(any)]))
    if n not in (None, ALL) and constants.setdefault(size, str(n)) != str(n):
        raise InputError(f"{size} is given twice, as {n} and as {constants[size]}")
    for name in left_open:
        if name in constants:
            raise InputError(f"{name} is left open, so it cannot also be {constants[name]}")
    folders = folders_of(include)
    if language_of(path, language) is Language.PROMELA:
        given = {"--config": config is not None, "--spec": spec is not None, "--no-constraint": not constraints}
        given |= {"--init": init is not None, "--next": next is not None, "--cinit": cinit is not None}
        given["--n all" if n == ALL else "--any"] = bool(left_open)
        for option, is_given in given.items():
            if is_given:
                raise InputError(f"{option} is for TLA+, and {model} is a Promela model")
        from verifier.promela.frontend import load_program
        from verifier.promela.model import PromelaModel

        claim = None if never is None else Path(never)
        loaded: Model = PromelaModel(load_program(path, defines=constants, include=folders, claim=claim), fair, claim)
    elif bare := [name for name, value in (defines or {}).items() if value is None]:
        raise InputError(f"for TLA+, -D takes NAME=VALUE, not `{bare[0]}`")
    elif fair or never is not None:
        raise InputError(f"{'--fair' if fair else '--never'} is for Promela, and {model} is a TLA+ module")
    else:
        from verifier.tla.frontend import load_specification
        from verifier.tla.model import TlaModel

        read = partial(
            load_specification, path, config=config_path, include=folders, spec=spec, use_constraints=constraints
        )
        read = partial(read, init=init, next=next, cinit=cinit, not_chosen=left_open)
        if not left_open:  # these stay in force where the model is opened to inherit a proof
            read = partial(read, trust_reductions=trust_reductions, keeps_overrides=True)

        def read_with(names: Sequence[str], values: Mapping[str, str]) -> Specification:
            defined = {name: text for name, text in constants.items() if name not in names} | {**values}
            return read(open_constants=names, defines=defined)

        if left_open:
            from verifier.parametric.model import OpenModel

            loaded = OpenModel(read_with, left_open)
            if loaded.specification.next is None:
                raise InputError(f"{loaded.name} has no behaviour, so there is nothing to prove for every value")
        else:
            loaded = TlaModel(read_with((), {}))
            if cinit is None:  # otherwise a constant's value may not be the configuration's
                loaded.load = read_with
            if loaded.specification.chosen:
                from verifier.api.chosen import require_instance

                require_instance(loaded.specification, cinit)
    values = (constants, left_open, spec, init, next, cinit, fair, constraints, trust_reductions, language)
    loaded.origin = dict(zip(OPTIONS, values, strict=True)) | {
        "variant": variant,
        "config": config_path and from_folder_of(path, config_path),
        "never": never and from_folder_of(path, never),
        "include": [from_folder_of(path, each) for each in folders],
    }
    if bundled:
        loaded.defaults = bundled.defaults
    return loaded


def from_folder_of(model: Path, path: str | Path) -> str:
    return Path(os.path.relpath(path, model.parent)).as_posix()


def folders_of(include: str | Path | Sequence[str | Path]) -> tuple[Path, ...]:
    folders = tuple(Path(folder) for folder in ([include] if isinstance(include, str | Path) else include))
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"cannot look for files in {folder}: there is no such folder")
    return folders


def _choose_variant(bundled: BundledModel, name: str | None) -> Variant:
    if name is None:
        return bundled.original
    if name not in bundled.variants:
        known = ", ".join(bundled.variants)
        raise InputError(f"{bundled.name} has no variant {name} (it has {known}){suggestion(name, bundled.variants)}")
    return bundled.variants[name]


def find_file(path: Path) -> Path:
    # os.path answers False where pathlib raises, as for a name that is too long.
    if os.path.isfile(path):
        return path
    beside = sorted(path.parent.glob("*")) if os.path.isdir(path.parent) else []
    models = [file for file in beside if file.suffix.lower() in SUFFIXES]
    named = [file for file in models if file.stem == path.name]
    if len(named) > 1:
        raise InputError(f"{path} could be {' or '.join(file.name for file in named)}; give the whole name")
    if named:
        return named[0]
    if os.path.exists(path):
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'not a regular file'}; name a model's file")
    known = [*(file.name for file in models), *bundled_models()]
    raise InputError(f"there is no file or bundled model named {path}{suggestion(path.name, known)}")
