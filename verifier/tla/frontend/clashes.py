"""Which of two symbols with one name a module keeps."""

from __future__ import annotations

from tree_sitter import Node

from verifier.tla.frontend.scopes import Operator, Scope, Symbol


def gives_way(symbol: Symbol) -> bool:
    return isinstance(symbol, Operator) and symbol.gives_way


def is_set_aside(symbol: Symbol, earlier: Symbol, node: Node) -> bool:
    """TLC keeps the earlier definition if EXTENDS brings in the other, or INSTANCE one with as many parameters."""
    if not isinstance(symbol, Operator) or not isinstance(earlier, Operator):
        return False
    is_twin = node.type == "instance" and len(symbol.arities) == len(earlier.arities)
    return (is_twin or node.type == "identifier_ref") and not (symbol.is_declared or earlier.is_declared)


def is_imported_twin(symbol: Symbol, earlier: Symbol, scope: Scope) -> bool:
    """Of two imported definitions with as many parameters, TLC keeps the first. It refuses any other clash."""
    if not isinstance(symbol, Operator) or not isinstance(earlier, Operator) or symbol.is_declared:
        return False
    source = symbol.location.source
    is_same_module = source.path.stem == earlier.location.source.path.stem  # the user's copy, the only one for TLC
    return source != scope.text.source and not is_same_module and len(symbol.arities) == len(earlier.arities)
