"""Where a module's translation says something else than its algorithm."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from verifier.core.source import Source
from verifier.tla.frontend.parsing import field, parse_module, spelling
from verifier.tla.frontend.pluscal.naming import reachable_procedures
from verifier.tla.frontend.pluscal.steps import has_counter
from verifier.tla.frontend.pluscal.syntax import UNFAIR, Algorithm
from verifier.tla.frontend.pluscal.translation import bracketed, translation

Tree = str | tuple["Tree", ...]  # a leaf's text, or a node's type and then its children
Fairness = set[tuple[str, frozenset[str]]]  # `wf` or `sf`, with the actions and labels that it names

_JUNCTIONS = {"conj_list": "land", "disj_list": "lor"}
_LEAVES = ("string", "identifier", "identifier_ref")
_DEFINITIONS = ("operator_definition", "function_definition")
_FRAME = ("vars", "Terminating", "Termination", "Next", "Spec")  # these follow from the rest, but for the fairness


def first_difference(algorithm: Algorithm, text: str) -> str | None:
    """The name of a definition, or the like. Raises InputError if either is not TLA+."""
    expected, found = _definitions(translation(algorithm)), _definitions(text)
    singles = [process for process in algorithm.processes if process.identity and process.identity.is_equal]
    for process in singles:
        assert process.identity
        identity = _definitions(f"Self == {bracketed(process.identity.value)}")["Self"]
        initials = [_initial(variable.name) for variable in process.variables]
        for name in {process.name, *(each.label for each in process.statements()), *initials}:
            for side in (expected, found):
                if name in side:
                    side[name] = _replaced(side[name], "self", identity)
    starts = [f'"{process.body[0].label}"' for process in algorithm.processes] if has_counter(algorithm) else []
    labels = {f'"{each.label}"' for process in algorithm.processes for each in process.statements()}
    if [leaf for leaf in _leaves(found.pop(_initial("pc"), ())) if leaf in labels] != starts:
        return _initial("pc")
    routines = [routine.name for routine in algorithm.routines if routine.name]
    unchecked = {*_FRAME, *routines, _initial("stack")} - expected.keys()
    for name in {**expected, **found}:
        if name not in unchecked and expected.get(name) != found.get(name):
            return name
    return next((name for name in routines if name not in found), None)


def has_fairness(algorithm: Algorithm, text: str, of_next: bool) -> bool:
    """Whether the translation's `Spec` has just the fairness that the algorithm asks for."""
    routines = algorithm.routines
    labels = {statement.label for routine in routines for statement in routine.statements()}
    names = {"Next", *labels, *(routine.name for routine in routines)}
    found = {
        (str(kind), frozenset(leaf.strip('"') for leaf in _leaves(action)) & names)
        for kind, action in _fairness_in(_definitions(text).get("Spec", ()))
    }
    return found == _fairness_of(algorithm) | ({("wf", frozenset({"Next"}))} if of_next else set())


def _fairness_of(algorithm: Algorithm) -> Fairness:
    conditions: Fairness = set()
    for process in (each for each in algorithm.processes if each.fairness != UNFAIR):
        for routine in (process, *map(algorithm.procedure, reachable_procedures(algorithm, process))):
            conditions.add((process.fairness, frozenset({routine.name, *routine.unfair_labels})))
            if process.fairness == "wf":
                conditions |= {("sf", frozenset({label})) for label in routine.strong_labels}
    return conditions


def _fairness_in(tree: Tree) -> Iterator[tuple[Tree, Tree]]:
    if isinstance(tree, tuple) and tree[:1] in (("wf",), ("sf",)):
        yield tree[0], tree[-1]
    elif isinstance(tree, tuple):
        for child in tree[1:]:
            yield from _fairness_in(child)


def _initial(variable: str) -> str:
    return f"the initial value of {variable}"


def _definitions(text: str) -> dict[str, Tree]:
    """By name. `Init` is taken apart, and an action's parameter is left out."""
    _, module = parse_module(Source(Path(), f"---- MODULE Translation ----\n{text}\n===="), 0)
    found: dict[str, Tree] = {}
    for unit in (each for each in module.named_children if each.type in _DEFINITIONS):
        name, *parameters, _, body = map(_tree, unit.named_children)
        if name == "Init":
            conjuncts = body[1:] if body[0] == "land" else (body,)
            found |= {_initial(next(_leaves(conjunct))): conjunct for conjunct in conjuncts}
        else:
            found[spelling(field(unit, "name"))] = body if parameters in ([], ["self"]) else ("", *parameters, body)
    return found


def _tree(node: Node) -> Tree:
    """Without what the translator is free to choose: brackets, bullets, and how it says that nothing changes."""
    if node.type in _LEAVES or not node.named_child_count:
        return spelling(node)
    children = node.named_children
    if node.type in ("parentheses", "conj_item", "disj_item"):
        return _tree(children[-1])
    if node.type in _JUNCTIONS:
        return _junction(_JUNCTIONS[node.type], list(map(_tree, children)))
    if node.type == "bound_infix_op" and children[1].type in _JUNCTIONS.values():
        return _junction(children[1].type, [_tree(children[0]), _tree(children[2])])
    tree = (spelling(node)[:2].lower() if node.type == "fairness" else node.type, *map(_tree, children))
    match tree:
        case ("bound_prefix_op", "UNCHANGED", _):
            return "TRUE"
        case ("bound_infix_op", ("bound_postfix_op", variable, "'"), "=", value) if variable == value:
            return "TRUE"
        case ("bound_op", "Assert", condition, _):  # its message has a line number
            return "bound_op", "Assert", condition
        case ("choose", ("quantifier_bound", "self", *_), "TRUE") | ("choose", "self", _, _, "TRUE"):
            return "self"  # as in the set that a variable of several processes starts in
    return tree


def _junction(kind: str, operands: list[Tree]) -> Tree:
    flat = [each for operand in operands for each in (operand[1:] if operand[:1] == (kind,) else (operand,))]
    kept = [each for each in flat if kind == "lor" or each != "TRUE"]
    return (kind, *kept) if len(kept) > 1 else kept[0] if kept else "TRUE"


def _leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    else:
        for child in tree[1:]:
            yield from _leaves(child)


def _replaced(tree: Tree, leaf: str, value: Tree) -> Tree:
    if isinstance(tree, str):
        return value if tree == leaf else tree
    return tuple(_replaced(child, leaf, value) for child in tree)
