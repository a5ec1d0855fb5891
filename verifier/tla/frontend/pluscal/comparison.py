"""Whether two translations say the same, whatever their layout and whichever release of a translator wrote them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

from tree_sitter import Node

from verifier.core.errors import InputError
from verifier.core.source import Mark, Source, Splice
from verifier.tla.frontend.parsing import Text, field, parse_module, spelling
from verifier.tla.frontend.pluscal.actions import FAILED_ASSERTION

Tree = str | tuple["Tree", ...]  # a leaf's text, or a node's type and then its children

_JUNCTIONS = {"conj_list": "land", "disj_list": "lor"}
_LEAVES = ("string", "identifier", "identifier_ref")
_DEFINITIONS = ("operator_definition", "function_definition")
_DECLARATIONS = {"variable_declaration": "the variable", "constant_declaration": "the constant"}
_KEPT = "unchanged"  # the type of a node that lists variables


class _Leaf(str):
    """A token that knows its node."""

    node: Node

    @classmethod
    def of(cls, node: Node) -> Self:
        leaf = cls(spelling(node))
        leaf.node = node
        return leaf


def parsed(source: Source, text: str, marks: Sequence[Mark]) -> tuple[Text, Node]:
    """A translation by itself. With marks, an error is placed in the algorithm of `source`."""
    module = f"---- MODULE Translation ----\n{text}\n===="
    splice = Splice(source, range(2, module.count("\n") + 2), 0, marks) if marks else None
    try:
        return parse_module(Source(source.path, module, splice), 0)
    except InputError as problem:
        place = problem.location
        if not (place and marks and problem.message.startswith("syntax error")):
            raise
        if not place.text.startswith(replace(place, generated=None).text):  # the parser got as far as our own text
            raise InputError("syntax error: an expression is unfinished here", place) from None
        if place.text in ("await", "when", "macro", ":"):
            raise InputError(f"syntax error at `{place.text}`; is a `;` missing before it?", place) from None
        raise


class Meaning:
    """What a translation declares and defines. Raises InputError if it is not TLA+."""

    def __init__(self, source: Source, text: str, marks: Sequence[Mark] = ()) -> None:
        self._text, node = parsed(source, text, marks)
        self._marks = marks
        self.parts: dict[str, Tree] = {}
        for unit in node.named_children:
            for name, tree in _parts(unit):
                self.parts[name] = ("again", self.parts[name], tree) if name in self.parts else tree
        match self.parts.get("Next"), self.parts.pop("Terminating", None):
            case (head, body), (_, stuttering):  # earlier translators wrote it out in `Next`
                self.parts["Next"] = head, _unordered("Next", _replaced(body, "Terminating", stuttering))

    def first_difference(self, other: Meaning) -> str | None:
        """The name of a definition, or the like."""
        return next((name for name in self.parts | other.parts if self.parts.get(name) != other.parts.get(name)), None)

    def marks_from(self, ours: Meaning) -> list[Mark]:
        """Carries over the marks of a translation that says the same."""
        origins = {(line, column): origin for line, column, origin in ours._marks}
        marks = {Mark(0, 0, ours._marks[0].origin)}
        for name, tree in self.parts.items():
            for own, other in zip(_leaves(tree), _leaves(ours.parts[name]), strict=True):
                if isinstance(own, _Leaf) and isinstance(other, _Leaf) and (origin := origins.get(ours._place(other))):
                    marks.add(Mark(*self._place(own), origin))
        return sorted(marks)

    def _place(self, leaf: _Leaf) -> tuple[int, int]:
        line, column = self._text.place(*leaf.node.start_point)
        return line - 2, column


def _parts(unit: Node) -> Iterator[tuple[str, Tree]]:
    """`Init` is taken apart, since translators differ in its order."""
    if unit.type in _DECLARATIONS:
        yield from ((f"{_DECLARATIONS[unit.type]} {spelling(each)}", _tree(each)) for each in unit.named_children)
    elif unit.type in _DEFINITIONS:
        name, *parameters, _, body = map(_tree, unit.named_children)
        if name == "Init":
            yield "Init", name
            conjuncts = body[1:] if body[0] == "land" else (body,)
            yield from ((f"the initial value of {next(_leaves(each), '')}", each) for each in conjuncts)
        else:
            yield spelling(field(unit, "name")), (("head", name, *parameters), _unordered(name, body))
    elif unit.type not in ("header_line", "identifier", "double_line", "single_line"):
        yield f"`{' '.join(spelling(unit).split()[:2])}`", _tree(unit)


def _unordered(name: Tree, body: Tree) -> Tree:
    """With the variables of `vars`, the actions of a process and the conjuncts of `Spec` in one order."""
    if name == "Spec" and isinstance(body, tuple):
        parts = [_unordered(name, each) for each in body[1:]]
        return body[0], *(sorted(parts, key=repr) if body[0] == "land" else parts)
    is_choice = body[0] == "lor" and all(isinstance(each, str) or each[0] == "bound_op" for each in body[1:])
    if is_choice or (name, body[0]) in (("vars", "tuple_literal"), ("Next", "lor")):
        return body[0], *sorted(body[1:], key=repr)
    return body


def _tree(node: Node) -> Tree:
    """Without what a translator is free to choose: brackets, bullets, and how it says that nothing changes."""
    if node.type in _LEAVES or not node.named_child_count:
        return _Leaf.of(node)
    children = node.named_children
    if node.type in ("parentheses", "conj_item", "disj_item"):
        return _tree(children[-1])
    if node.type in _JUNCTIONS:
        return _junction(_JUNCTIONS[node.type], list(map(_tree, children)))
    if node.type == "bound_infix_op" and children[1].type in _JUNCTIONS.values():
        return _junction(children[1].type, [_tree(children[0]), _tree(children[2])])
    tree = (spelling(node)[:2].lower() if node.type == "fairness" else node.type, *map(_tree, children))
    match tree:
        case ("bound_prefix_op", "UNCHANGED", ("tuple_literal", _, *variables, _)):
            return _KEPT, *sorted(variables, key=repr)
        case ("bound_prefix_op", "UNCHANGED", variable):
            return _KEPT, variable
        case ("bound_infix_op", ("bound_postfix_op", variable, "'"), "=", value) if variable == value:
            return _KEPT, variable
        case ("bound_op", "Assert" as name, condition, str(message)) if message[1:].startswith(FAILED_ASSERTION):
            return "bound_op", name, condition
    return tree


def _junction(kind: str, operands: list[Tree]) -> Tree:
    items = [each for operand in operands for each in (operand[1:] if operand[:1] == (kind,) else (operand,))]
    if kind == "land":
        kept = sorted((variable for each in items if each[:1] == (_KEPT,) for variable in each[1:]), key=repr)
        items = [each for each in items if each != "TRUE" and each[:1] != (_KEPT,)] + [(_KEPT, *kept)] * bool(kept)
    return (kind, *items) if len(items) > 1 else items[0] if items else "TRUE"


def _leaves(tree: Tree) -> Iterator[str]:
    pending = [tree]
    while pending:
        if isinstance(tree := pending.pop(), str):
            yield tree
        else:
            pending += reversed(tree[1:] if isinstance(tree[0], str) else tree)


def _replaced(tree: Tree, leaf: str, value: Tree) -> Tree:
    if isinstance(tree, str):
        return value if tree == leaf else tree
    return tuple(_replaced(child, leaf, value) for child in tree)
