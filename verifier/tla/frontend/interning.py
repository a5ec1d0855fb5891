"""The order in which TLC first meets each string, which is the order in which it sorts strings and record fields.

TLC keeps one table for all text. The configuration's values enter it first, and then the parser's own words. Next
come the tokens of each module as it is parsed, where a string is entered with its quotes. The strings themselves
come last, as each module is analysed. So "x" sorts early if anything at all is named `x`, even in a standard module.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from tree_sitter import Node

from verifier.core.records import dataclass
from verifier.tla.display import format_value
from verifier.tla.frontend.expressions import unquote
from verifier.tla.frontend.known_names import BUILT_IN, LIBRARY_NAMES
from verifier.tla.frontend.parsing import Text, find_module, spelling
from verifier.tla.values import ModelValue, Order

if TYPE_CHECKING:
    from verifier.tla.frontend.configuration import Configuration
    from verifier.tla.frontend.root import Root

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|\\[a-zA-Z]+|\w+|\|->|->|<-|==+|<<|>>|\S')


@dataclass
class _Module:
    tokens: list[str] = field(default_factory=list)
    extends: list[str] = field(default_factory=list)
    instances: list[str] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)


def order_of(root: Root, configuration: Configuration, defines: Mapping[str, str]) -> Order:
    return Order(partial(_names, root, configuration, defines), root.modules.resolver.records)


def _names(root: Root, configuration: Configuration, defines: Mapping[str, str]) -> Iterator[str]:
    scopes = root.modules.scopes
    top = next(name for name, scope in scopes.items() if scope is root.module.scope)

    @cache
    def module(name: str) -> _Module:
        if name in scopes and not scopes[name].is_library:
            source = scopes[name].text.source
            return _read(*root.modules.parsed(source, 0 if name == top else find_module(source, name) or 0))
        extends, instances, tokens = (part.split() for part in LIBRARY_NAMES.get(name, ("", "", "")))
        return _Module(tokens, extends, instances)

    yield from _configured(configuration, defines)
    yield from BUILT_IN.split()
    parsed = {top: module(top)}
    resolved: set[tuple[str, str]] = set()
    while edge := _next_import(top, parsed, resolved):
        resolved.add(edge)
        parsed[edge[1]] = module(edge[1])
    for each in parsed.values():
        yield from each.tokens
    for name in _imports_first(top, parsed, set()):
        yield from parsed[name].strings


def _configured(configuration: Configuration, defines: Mapping[str, str]) -> Iterator[str]:
    """A value from the command line counts as written in the place of the one that it replaces."""
    model_values = {atom.name for atom in configuration.atoms if isinstance(atom, ModelValue)}
    texts: list[str] = []
    for setting in configuration.settings:
        texts += map(format_value, setting.arguments)
        texts.append(defines.get(setting.name.text, "" if setting.replacement else setting.text))
    for token in _TOKEN.findall(" ".join([*texts, *defines.values()])):
        if token.startswith('"'):
            yield unquote(token)
        elif token in model_values:
            yield token


def _read(text: Text, node: Node) -> _Module:
    tokens = _TOKEN.findall(b"\n".join(text.lines).decode())
    module = _Module(tokens, strings=list(_strings(node)))
    nested = {name for word, name in pairwise(tokens) if word == "MODULE"}
    is_extending = False
    for word, name in pairwise(tokens):
        is_extending = word == "EXTENDS" or (is_extending and "," in (word, name))
        if name not in nested and name != "," and (is_extending or word == "INSTANCE"):
            (module.extends if is_extending else module.instances).append(name)
    return module


def _strings(module: Node) -> Iterator[str]:
    """In the order in which they are written, except that `{e : x \\in S}` has `S` analysed before `e`."""
    pending = [module]
    while pending:
        node = pending.pop()
        if node.type == "string":
            yield unquote(spelling(node))
        elif b'"' in (node.text or b""):
            children = node.named_children
            pending += reversed([*children[1:], children[0]] if node.type == "set_map" else children)


def _next_import(top: str, parsed: Mapping[str, _Module], resolved: set[tuple[str, str]]) -> tuple[str, str] | None:
    """The parser follows every EXTENDS that it knows of before any INSTANCE, searching depth first from the root."""
    visited: dict[str, None] = {}
    pending = [top]
    while pending:
        name = pending.pop()
        if name not in visited:
            visited[name] = None
            imports = [*parsed[name].extends, *parsed[name].instances]
            pending += [other for other in reversed(imports) if (name, other) in resolved]
    edges = [(name, other) for name in visited for other in parsed[name].extends]
    edges += [(name, other) for name in visited for other in parsed[name].instances]
    return next((edge for edge in edges if edge not in resolved), None)


def _imports_first(name: str, parsed: Mapping[str, _Module], seen: set[str]) -> Iterable[str]:
    if name not in seen:
        seen.add(name)
        for other in (*parsed[name].extends, *parsed[name].instances):
            yield from _imports_first(other, parsed, seen)
        yield name
