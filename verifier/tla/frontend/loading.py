"""Putting a module and its configuration together."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import MappingProxyType

from verifier.core.errors import InputError, Unsupported
from verifier.core.files import read_source
from verifier.core.results import Name, Part, Premise, PremiseKind
from verifier.core.source import Location
from verifier.tla.frontend.configuration import REDUCTIONS, UNCHECKED, UNUSED, Configuration, Word, parse_configuration
from verifier.tla.frontend.expressions import MAX_NESTING
from verifier.tla.frontend.finding import configuration_beside
from verifier.tla.frontend.interning import order_of
from verifier.tla.frontend.modules import LIBRARY
from verifier.tla.frontend.root import Root
from verifier.tla.frontend.scopes import Operator
from verifier.tla.frontend.splitting import Behaviour, split
from verifier.tla.frontend.translated import translation_warnings
from verifier.tla.levels import require
from verifier.tla.refinement import formula_of
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level

_FRAMES_PER_NESTING = 20


def load_specification(
    path: Path,
    *,
    config: Path | None = None,
    defines: Mapping[str, str] = MappingProxyType({}),
    include: Sequence[Path] = (),
    spec: str | None = None,
    open_constants: Sequence[str] = (),
    use_constraints: bool = True,
    trust_reductions: bool = False,
    behaviour_of: Callable[[Root], Behaviour] | None = None,
) -> Specification:
    """`behaviour_of` takes the place of a configuration, and then constant operators need no definition."""
    with deep_recursion():
        root = Root(path, include)
        warnings = translation_warnings(root)
        notes = []
        if behaviour_of:
            root.open_operators()
        elif config is None and (config := configuration_beside(path)) and config.name != f"{path.stem}.cfg":
            notes.append(f"there is no {path.stem}.cfg, so {config.name} is the configuration")
        config_sources = [read_source(config)] if config else []
        configuration = parse_configuration(config_sources[0]) if config else Configuration()
        sections = configuration.sections
        _check_sections(root, sections)
        root.configure(configuration, defines, open_constants)
        if config and not sections and root.modules.root.variables:
            warnings.append(f"{config.name} is empty, so it lists nothing to check")
        behaviour, named = (behaviour_of(root), "") if behaviour_of else _behaviour(root, sections, spec)

        def checked(keyword: str, highest: Level) -> tuple[Expr, ...]:
            return tuple(_checked(root, word, keyword, highest) for word in sections[keyword])

        @cache
        def expression(name: Name) -> Expr:
            with deep_recursion():
                if isinstance(name, Part):
                    return formula_of(name, root.expression(name.whole), behaviour.next, root.levels)
                return root.expression(name)

        def listed(*keywords: str) -> list[str]:
            return [f"{keyword} {word.text}" for keyword in keywords for word in sections[keyword]]

        def built_in(name: str) -> str:
            return f"built-in {name}" if name in root.symbols else name

        unused, trusted = listed(*UNUSED), REDUCTIONS if trust_reductions else ()
        premises = [
            Premise(PremiseKind.CONFIGURATION, _as_named(config, path) if config else "no configuration file"),
            *([Premise(PremiseKind.SPECIFICATION, named)] if named else []),
            *(Premise(PremiseKind.OVERRIDE, each) for each in root.overrides),
        ]
        if not use_constraints:
            set_aside = listed("CONSTRAINT", "ACTION_CONSTRAINT")
            premises.append(Premise(PremiseKind.OPTION, f"--no-constraint: without {', '.join(set_aside) or 'any'}"))
            unused += set_aside
            sections["CONSTRAINT"] = sections["ACTION_CONSTRAINT"] = []
        checked("INVARIANT", Level.STATE)
        properties = zip(sections["PROPERTY"], checked("PROPERTY", Level.TEMPORAL), strict=True)
        invariants = tuple(dict.fromkeys(word.text for word in sections["INVARIANT"]))
        warnings += [
            f"PROPERTY {word.text} is a state predicate, so it is checked in the initial states alone; "
            "to check it in every state, list it under INVARIANT"
            for word, expr in properties
            if expr.level is Level.STATE and word.text not in invariants
        ]
        assumptions = (each.definition.body for each in root.module.assumptions)
        return Specification(
            name=path.name,
            sources=(*root.modules.sources, *config_sources),
            parameters=root.parameters,
            variables=tuple(root.modules.root.variables),
            assumptions=tuple(require(each, Level.CONSTANT, "an ASSUME") for each in assumptions),
            initial=behaviour.initial,
            next=behaviour.next,
            temporal=tuple(behaviour.temporal),
            invariants=invariants,
            properties=tuple(dict.fromkeys(word.text for word in sections["PROPERTY"])),
            check_deadlock=all(word.text == "TRUE" for word in sections["CHECK_DEADLOCK"]),
            deadlock_name=built_in("deadlock"),
            assumptions_name=built_in("assumptions"),
            constraints=checked("CONSTRAINT", Level.STATE),
            action_constraints=checked("ACTION_CONSTRAINT", Level.ACTION),
            symmetry="".join(word.text for word in sections["SYMMETRY"]),
            view="".join(word.text for word in sections["VIEW"]),
            alias="".join(word.text for word in sections["ALIAS"]),
            postconditions=tuple(dict.fromkeys(word.text for word in sections["POSTCONDITION"])),
            is_configured=config is not None,
            trusts_reductions=trust_reductions,
            restricted_by=(*listed("CONSTRAINT", "ACTION_CONSTRAINT", *trusted), *root.restrictions),
            premises=tuple(premises),
            notes=(*notes, *root.notes, *behaviour.notes, *(f"{each} is not used" for each in unused)),
            warnings=tuple(dict.fromkeys(warnings)),
            atoms=frozenset(configuration.atoms | root.modules.resolver.strings),
            order=order_of(root, configuration, defines),
            replaced=root.replaced,
            expression=expression,
            levels=root.levels,
            defined_names=tuple(
                name
                for name, symbol in root.symbols.items()
                if isinstance(symbol, Operator)
                and not (symbol.arities or symbol.is_declared or symbol.location.source.path.parent == LIBRARY)
            ),
        )


def _as_named(config: Path, module: Path) -> str:
    """Enough of the configuration's path to tell it from a namesake beside the module, and the same on any machine."""
    file, folder = Path(os.path.abspath(config)), os.path.abspath(module.parent)
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else f".../{file.parent.name}/{file.name}"


def _check_sections(root: Root, sections: Mapping[str, list[Word]]) -> None:
    for words in sections.values():
        for word in words:
            root.require_name(word)
    for keyword in UNCHECKED:
        for word in sections.get(keyword, ()):
            message = f"{keyword} is not supported, so `{word.text}` would go unchecked; take it out to check the rest"
            raise Unsupported(message, word.location)


@contextmanager
def deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MAX_NESTING * _FRAMES_PER_NESTING)
    try:
        yield
    except RecursionError:
        raise Unsupported(f"modules or definitions are nested deeper than the limit of {MAX_NESTING}") from None
    finally:
        sys.setrecursionlimit(limit)


def _checked(root: Root, word: Word, keyword: str, highest: Level) -> Expr:
    return require(root.named(word), highest, f"{keyword} {word.text}")


def _behaviour(root: Root, sections: Mapping[str, list[Word]], spec: str | None) -> tuple[Behaviour, str]:
    """The behaviour to check, and the name that the user knows it by."""
    variables, start = root.modules.root.variables, Location(root.modules.sources[0], 1)
    formula, initial, step = sections["SPECIFICATION"], sections["INIT"], sections["NEXT"]
    if spec:
        return split(root.expression(spec), variables, root.levels), f"--spec {spec}"
    if formula and (initial or step):
        raise InputError("give either SPECIFICATION, or INIT and NEXT, but not both", formula[0].location)
    if bool(initial) != bool(step):
        raise InputError("INIT and NEXT must be given together", (initial or step)[0].location)
    if not formula and not initial:
        if not variables:
            for word in (*sections["INVARIANT"], *sections["PROPERTY"]):
                message = f"the module has no variables, so there is no run to check `{word.text}` on; ASSUME it"
                raise InputError(message, word.location)
            return Behaviour(), ""
        if "Spec" in root.symbols:
            formula = [Word("Spec", start)]
        elif "Init" in root.symbols and "Next" in root.symbols:
            initial, step = [Word("Init", start)], [Word("Next", start)]
        elif root.module.assumptions and not (sections["INVARIANT"] or sections["PROPERTY"]):
            return Behaviour(notes=["no specification is named, so only the assumptions are checked"]), ""
        else:
            message = "the module defines neither `Spec` nor `Init` and `Next`; name its specification with --spec"
            raise InputError(message, start)
    if formula:
        return split(root.named(formula[0]), variables, root.levels), formula[0].text
    pair = _checked(root, initial[0], "INIT", Level.STATE), _checked(root, step[0], "NEXT", Level.ACTION)
    return Behaviour(*pair), f"INIT {initial[0].text}, NEXT {step[0].text}"
