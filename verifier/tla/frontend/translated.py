"""What the PlusCal translator would have put into the configuration."""

from __future__ import annotations

from verifier.tla.frontend.configuration import Configuration, Setting, Word
from verifier.tla.frontend.modules import NO_INITIAL_VALUE
from verifier.tla.frontend.root import Root
from verifier.tla.frontend.scopes import Operator


def add_pluscal_defaults(root: Root, configuration: Configuration, is_configured: bool) -> None:
    name = NO_INITIAL_VALUE.name
    constant = root.symbols.get(name)
    is_given = any(setting.name.text == name for setting in configuration.settings)
    if isinstance(constant, Operator) and constant.is_declared and not is_given:
        configuration.settings.append(Setting(Word(name, constant.location), (), None, NO_INITIAL_VALUE, None, name))
        configuration.atoms.add(NO_INITIAL_VALUE)
    configuration.atoms |= root.modules.model_values
    goal = root.symbols.get("Termination")
    if not is_configured and isinstance(goal, Operator) and goal.location.source in root.modules.terminating:
        configuration.sections["PROPERTY"].append(Word("Termination", goal.location))
