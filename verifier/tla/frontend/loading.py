"""Putting a module and its configuration together."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import MappingProxyType

from verifier.core.errors import Unsupported
from verifier.core.files import read_source
from verifier.core.results import Name, Part, Premise, PremiseKind
from verifier.tla.built_in import LIBRARY
from verifier.tla.frontend.behaviour import checked, chosen_behaviour
from verifier.tla.frontend.chosen_constants import ChosenConstants
from verifier.tla.frontend.configuration import REDUCTIONS, UNCHECKED, UNUSED, Configuration, Word, parse_configuration
from verifier.tla.frontend.expressions import MAX_NESTING
from verifier.tla.frontend.finding import configuration_beside
from verifier.tla.frontend.guesses import Guesses
from verifier.tla.frontend.interning import order_of
from verifier.tla.frontend.root import Root
from verifier.tla.frontend.scopes import Operator
from verifier.tla.frontend.splitting import Behaviour
from verifier.tla.frontend.translated import add_pluscal_defaults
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
    init: str | None = None,
    next: str | None = None,
    cinit: str | None = None,
    not_chosen: Sequence[str] = (),
    open_constants: Sequence[str] = (),
    keeps_overrides: bool = False,
    use_constraints: bool = True,
    trust_reductions: bool = False,
    behaviour_of: Callable[[Root], Behaviour] | None = None,
) -> Specification:
    """`behaviour_of` takes the place of a configuration, and then constant operators need no definition.

    `cinit` gives values to the constants, other than those in `defines` and `not_chosen`. With `open_constants`,
    the overrides of `Nat`, `Int` and `Seq` are set aside, unless it `keeps_overrides`.
    """
    with deep_recursion():
        root = Root(path, include)
        warnings, notes = list(root.modules.warnings), list(root.modules.notes)
        if behaviour_of:
            root.open_operators()
        elif config is None and (config := configuration_beside(path)) and config.name != f"{path.stem}.cfg":
            notes.append(f"there is no {path.stem}.cfg, so {config.name} is the configuration")
        config_sources = [read_source(config)] if config else []
        configuration = parse_configuration(config_sources[0]) if config else Configuration()
        add_pluscal_defaults(root, configuration, is_configured=bool(config or behaviour_of))
        sections = configuration.sections
        _check_sections(root, sections)
        root.configure(
            configuration, defines, open_constants, cinit is None, bool(open_constants) and not keeps_overrides
        )
        chosen, guesses = ChosenConstants(root, cinit, {*defines, *not_chosen}), Guesses(root)
        if config and not sections and root.modules.root.variables:
            warnings.append(f"{config.name} is empty, so it lists nothing to check")
        stated = (behaviour_of(root), "") if behaviour_of else chosen_behaviour(root, sections, spec, init, next)
        behaviour, named = chosen.added_to(stated[0], guesses.in_behaviour), stated[1]

        def formulas(keyword: str, highest: Level) -> tuple[Expr, ...]:
            return tuple(checked(root, word, keyword, highest) for word in sections[keyword])

        def constraints(keyword: str, highest: Level) -> tuple[Expr, ...]:
            return tuple(chosen.held(guesses.in_behaviour(each)) for each in formulas(keyword, highest))

        @cache
        def expression(name: Name) -> Expr:
            with deep_recursion():
                if isinstance(name, Part):
                    return formula_of(name, expression(name.whole), behaviour.next, root.levels)
                return chosen.held(guesses.in_property(root.expression(name)))

        def restricted(name: str) -> tuple[Expr, list[str]]:
            with deep_recursion():
                formula = chosen.held((own := Guesses(root)).in_property(root.expression(name)))
                return formula, own.restrictions([])

        def listed(*keywords: str) -> list[str]:
            return [f"{keyword} {word.text}" for keyword in keywords for word in sections[keyword]]

        def built_in(name: str) -> str:
            return f"built-in {name}" if name in root.symbols else name

        unused, trusted = listed(*UNUSED), REDUCTIONS if trust_reductions else ()
        premises = [
            Premise(PremiseKind.CONFIGURATION, _as_named(config, path) if config else "no configuration file"),
            *([Premise(PremiseKind.SPECIFICATION, named)] if named else []),
            *(Premise(PremiseKind.OVERRIDE, each) for each in root.overrides),
            *([Premise(PremiseKind.OPTION, f"--cinit {cinit}")] if cinit else []),
        ]
        if chosen.allowed:  # they were written for one instance, and might merge the states of several
            unused += listed(*REDUCTIONS)
            sections |= {keyword: [] for keyword in REDUCTIONS}
        if not use_constraints:
            set_aside = listed("CONSTRAINT", "ACTION_CONSTRAINT")
            premises.append(Premise(PremiseKind.OPTION, f"--no-constraint: without {', '.join(set_aside) or 'any'}"))
            unused += set_aside
            sections["CONSTRAINT"] = sections["ACTION_CONSTRAINT"] = []
        formulas("INVARIANT", Level.ACTION)
        properties = zip(sections["PROPERTY"], formulas("PROPERTY", Level.TEMPORAL), strict=True)
        invariants = tuple(dict.fromkeys(word.text for word in sections["INVARIANT"]))
        warnings += [
            f"PROPERTY {word.text} is a state predicate, so it is checked in the initial states alone; "
            "to check it in every state, list it under INVARIANT"
            for word, expr in properties
            if expr.level is Level.STATE and word.text not in invariants
        ]
        of_states, of_steps = constraints("CONSTRAINT", Level.STATE), constraints("ACTION_CONSTRAINT", Level.ACTION)
        guessed = guesses.restrictions(map(expression, (*invariants, *(word.text for word in sections["PROPERTY"]))))
        return Specification(
            name=path.name,
            sources=tuple(dict.fromkeys([*root.modules.sources, *config_sources])),
            parameters=root.parameters,
            variables=(*chosen.variables, *root.modules.root.variables),
            chosen=chosen.allowed,
            assumptions=tuple(chosen.assumptions),
            initial=behaviour.initial,
            next=behaviour.next,
            temporal=tuple(behaviour.temporal),
            invariants=invariants,
            properties=tuple(dict.fromkeys(word.text for word in sections["PROPERTY"])),
            check_deadlock=all(word.text == "TRUE" for word in sections["CHECK_DEADLOCK"]),
            deadlock_name=built_in("deadlock"),
            assumptions_name=built_in("assumptions"),
            constraints=of_states,
            action_constraints=of_steps,
            symmetry="".join(word.text for word in sections["SYMMETRY"]),
            view="".join(word.text for word in sections["VIEW"]),
            alias="".join(word.text for word in sections["ALIAS"]),
            postconditions=tuple(dict.fromkeys(word.text for word in sections["POSTCONDITION"])),
            is_configured=config is not None,
            trusts_reductions=trust_reductions,
            restricted_by=(*listed("CONSTRAINT", "ACTION_CONSTRAINT", *trusted), *root.restrictions, *guessed),
            premises=tuple(premises),
            notes=(*notes, *root.notes, *behaviour.notes, *(f"{each} is not used" for each in unused)),
            warnings=tuple(dict.fromkeys(warnings)),
            atoms=frozenset(configuration.atoms | root.modules.resolver.strings),
            order=order_of(root, configuration, defines),
            replaced=root.replaced,
            expression=expression,
            restricted=restricted if guesses.are_possible else None,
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
