"""Finding modules, and declaring what they contain. Bodies are resolved later, once the overrides are known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from verifier.core.errors import InputError, Unsupported
from verifier.core.files import read_source
from verifier.core.source import Location, Source, remark_at
from verifier.core.spelling import suggestion
from verifier.tla.built_in import LIBRARY
from verifier.tla.frontend.clashes import gives_way, is_imported_twin, is_set_aside
from verifier.tla.frontend.expressions import Resolver
from verifier.tla.frontend.module_files import PROOF_LIBRARIES, STANDARD, module_file
from verifier.tla.frontend.operators import name_of
from verifier.tla.frontend.parsing import Text, field, fields, find_module, parse_module, spelling
from verifier.tla.frontend.scopes import (
    Instance,
    Instantiation,
    Meaning,
    Module,
    Operator,
    Scope,
    Substitution,
    Symbol,
    fresh,
)
from verifier.tla.syntax import Definition, Expr, Level, Literal, Op, Parameter, Refused, Variable
from verifier.tla.values import ModelValue

MAX_MODULE_COPIES = 10_000
NO_INITIAL_VALUE = ModelValue("defaultInitValue")  # of a PlusCal variable that is declared without one
UNNAMED = {"assumption": "ASSUME", "theorem": "THEOREM"}


class Modules:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = folders
        self.resolver = Resolver(self._let)
        self.root = Instantiation()
        self.sources: list[Source] = []
        self.scopes: dict[str, Scope] = {}  # of one copy of each module
        self.operators: list[Operator] = []  # the user's, each of which is resolved even if it is never used
        self.substitutions: list[Substitution] = []
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self.terminating: list[Source] = []  # those with the PlusCal option `termination`
        self.model_values: set[object] = set()  # those that no configuration need announce
        self._parsed: dict[tuple[Path, int], tuple[Text, Node]] = {}
        self._open: list[Location] = []
        self._copies = 0

    def load(
        self, path: Path, instantiation: Instantiation, wanted_at: Location | None = None, start: int = 0
    ) -> Module:
        is_library = path.parent == LIBRARY
        if (path, start) not in self._parsed:
            source = read_source(path, wanted_at)
            self._parsed[path, start] = parse_module(source if is_library else self._translated(source, start), start)
            if not is_library and source not in self.sources:
                self.sources.append(source)
        text, node = self._parsed[path, start]
        is_shared = is_library and all(unit.type != "variable_declaration" for unit in node.named_children)
        return self._module(node, Scope(text, self.root if is_shared else instantiation, is_library), wanted_at)

    def _translated(self, source: Source, start: int) -> Source:
        """With the translation of its PlusCal algorithm, if it has one."""
        if "--algorithm" not in source.text and "--fair" not in source.text:
            return source
        from verifier.tla.frontend.pluscal.checking import to_check

        inherited = frozenset(() if "END TRANSLATION" in source.text else self._inherited(source, start))
        checked = to_check(source, start, inherited)
        self.notes += checked.notes
        self.warnings += checked.warnings
        self.terminating += [source] * checked.should_terminate
        return checked.source

    def parsed(self, source: Source, start: int) -> tuple[Text, Node]:
        known = self._parsed.get((source.path, start))
        return known if known and known[0].source is source else parse_module(source, start)

    def _inherited(self, source: Source, start: int) -> list[str]:
        """The variables that the module gets through EXTENDS. They are read apart, so that nothing is declared here."""
        apart, (text, node) = Modules(self.folders), parse_module(source, start)
        apart.sources, apart._parsed = [*self.sources, source], self._parsed | {(source.path, start): (text, node)}
        module = Module({}, [], Scope(text, apart.root))
        apart._units([unit for unit in node.named_children if unit.type == "extends"], module, in_let=False)
        return [variable.name for variable in apart.root.variables]

    def _named(self, name: str, at: Location, scope: Scope, instantiation: Instantiation) -> Module:
        for outer in scope.outwards():
            if name in outer.submodules:
                return self._module(outer.submodules[name], replace(outer.child(), instantiation=instantiation), at)
        folders = [LIBRARY] if scope.is_library or name in STANDARD else [*self.folders, LIBRARY]
        path = module_file(name, folders, at)
        if not scope.is_library and name not in STANDARD and (not path or path.parent == LIBRARY):
            for source in (self.sources[0], scope.text.source.original):
                if (start := find_module(source, name)) is not None:
                    return self.load(source.path, instantiation, at, start)
        if path:
            return self.load(path, instantiation, at)
        if extended := PROOF_LIBRARIES.get(name.removesuffix("_proofs")):
            parts = [self._named(part, at, scope, instantiation) for part in extended]
            return Module({key: symbol for part in parts for key, symbol in part.exports.items()}, [], scope)
        hint = suggestion(name, (path.stem for folder in folders for path in folder.glob("*.tla")))
        raise InputError(f"cannot find module `{name}`: no {name}.tla beside the model or in a -I folder{hint}", at)

    def _module(self, node: Node, scope: Scope, wanted_at: Location | None) -> Module:
        header = scope.text.locate(field(node, "name"))
        if header in scope.instantiation.modules:
            return scope.instantiation.modules[header]
        if header in self._open:
            cycle = " -> ".join(each.text for each in [*self._open[self._open.index(header) :], header])
            raise InputError(f"modules extend or instantiate each other in a cycle: {cycle}", wanted_at)
        self._copies += 1
        if self._copies > MAX_MODULE_COPIES:
            raise Unsupported(f"more module instances than the limit of {MAX_MODULE_COPIES}", wanted_at)
        self._open.append(header)
        module = Module({}, [], scope)
        self._units(node.named_children, module, in_let=False)
        self._open.pop()
        _mark_exports(module, is_community=scope.is_library and header.text not in STANDARD)
        if header.text not in self.scopes or (self.scopes[header.text].is_library and not scope.is_library):
            self.scopes[header.text] = scope
        scope.instantiation.modules[header] = module
        return module

    def _let(self, units: list[Node], scope: Scope) -> list[Operator]:
        gathered: list[Operator] = []
        scope.instantiation, enclosing = replace(scope.instantiation, let_definitions=gathered), scope.instantiation
        self._units(units, Module({}, [], scope), in_let=True)
        scope.instantiation = enclosing
        return gathered

    def _units(self, units: list[Node], module: Module, in_let: bool) -> None:
        scope = module.scope
        announced: dict[str, tuple[int, Node]] = {}
        for unit in units:
            is_local = unit.type == "local_definition"
            node = unit.named_children[0] if is_local else unit
            visible_from = node.end_byte
            symbols: dict[str, Symbol] = {}
            match node.type:
                case "extends":
                    for child in node.named_children:
                        at = scope.text.locate(child)
                        extended = self._named(spelling(child), at, scope, scope.instantiation)
                        module.assumptions += [each for each in extended.assumptions if each not in module.assumptions]
                        module.theorems += [each for each in extended.theorems if each not in module.theorems]
                        self._add(extended.exports, module, child, visible_from, is_local)
                case "constant_declaration" | "variable_declaration":
                    for child in node.named_children:
                        declared = self._declared(child, scope, node.type == "variable_declaration")
                        self._add({_parameter(child).name: declared}, module, child, visible_from, is_local)
                case "recursive_declaration":
                    announced |= {_parameter(child).name: (node.end_byte, child) for child in node.named_children}
                case "operator_definition" | "function_definition":
                    name = name_of(field(node, "name"))
                    symbols[name] = operator = self._definition(name, node, scope, in_let)
                    if name in announced:
                        visible_from, declaration = announced.pop(name)
                        operator.definition.is_recursive = True
                        if _parameter(declaration).arity != len(operator.arities):
                            message = f"`{name}` was declared RECURSIVE with another number of parameters"
                            raise InputError(message, operator.location)
                case "module_definition":
                    name = spelling(field(node, "name"))
                    own = tuple(map(_parameter, fields(node, "parameter")))
                    members = self._instance(field(node, "definition"), scope, name + "!", own)
                    arities = tuple(each.arity for each in own)
                    symbols[name] = Instance(
                        scope.text.locate(node), arities, len(scope.instantiation.leading), members
                    )
                case "instance":
                    symbols = self._instance(node, scope, "", ())
                case "assumption" | "theorem":
                    label = node.child_by_field_name("name")
                    fact = self._fact(spelling(label) if label else UNNAMED[node.type], node, scope)
                    symbols = {spelling(label): fact} if label else {}
                    if node.type == "assumption":
                        module.assumptions.append(fact)
                    elif not scope.is_library:
                        module.theorems.append(fact)
                case "module":
                    scope.submodules[spelling(field(node, "name"))] = node
            self._add(symbols, module, node, visible_from, is_local)
        for name, (_, node) in announced.items():
            raise InputError(f"`{name}` is declared RECURSIVE but never defined", scope.text.locate(node))

    def _add(self, symbols: dict[str, Symbol], module: Module, node: Node, visible_from: int, is_local: bool) -> None:
        scope = module.scope
        for name, symbol in symbols.items():
            earlier, since = scope.names.setdefault(name, (symbol, visible_from))
            assert not isinstance(earlier, Parameter) and not isinstance(symbol, Parameter)
            if earlier.location == symbol.location:
                scope.names[name] = symbol if gives_way(earlier) else earlier, since
            elif gives_way(earlier) and not gives_way(symbol):
                if not is_imported_twin(symbol, earlier, scope):
                    scope.names[name] = symbol, visible_from
            elif not gives_way(symbol):
                message = f"`{name}` is defined twice: at {earlier.location} and at {symbol.location}"
                if not is_set_aside(symbol, earlier, node):
                    raise InputError(message, scope.text.locate(node))
                self.warnings.append(remark_at(scope.text.locate(node), f"{message}; as in TLC, the first is used"))
            if not is_local:
                module.exports[name] = scope.names[name][0]

    def _declared(self, node: Node, scope: Scope, is_variable: bool) -> Symbol:
        declared, location, instantiation = _parameter(node), scope.text.locate(node), scope.instantiation
        variable = None
        if is_variable:
            index = -1 if instantiation.substitute else len(instantiation.variables)
            variable = Variable(instantiation.prefix + declared.name, location, index)
            instantiation.variables.append(variable)
        if instantiation.substitute:
            return instantiation.substitute(declared, location, variable)
        return variable or Operator(_unresolved(declared.name, location), (0,) * declared.arity, is_declared=True)

    def _operator(
        self,
        name: str,
        location: Location,
        scope: Scope,
        own: tuple[Parameter, ...],
        body: Callable[[Scope], Expr],
        in_let: bool = False,
    ) -> Operator:
        instantiation = scope.instantiation
        shared = () if in_let else instantiation.leading

        def resolve() -> Meaning:
            leading, parameters = fresh(shared), fresh(own)
            inner = scope.child(parameters)
            if not in_let:
                inner.leading = leading
            return leading + parameters, body(inner)

        definition = _unresolved(name if in_let else instantiation.prefix + name, location)
        operator = Operator(definition, tuple(each.arity for each in own), len(shared), resolve)
        if instantiation.let_definitions is not None:
            definition.is_let = True
            instantiation.let_definitions.append(operator)
        elif not scope.is_library:
            self.operators.append(operator)
        return operator

    def _definition(self, name: str, node: Node, scope: Scope, in_let: bool) -> Operator:
        location, body = scope.text.locate(node), field(node, "definition")
        if node.type == "function_definition":
            return self._operator(name, location, scope, (), lambda inner: self.resolver.function(node, inner), in_let)
        own = tuple(map(_parameter, fields(node, "parameter")))
        if len({each.name for each in own}) < len(own):
            raise InputError(f"`{name}` has two parameters of the same name", location)
        operator = self._operator(name, location, scope, own, lambda inner: self.resolver.expr(body, inner), in_let)
        if scope.is_library:
            operator.is_refused = spelling(body) == "Refused"
            if spelling(body).startswith("Primitive!"):
                operator.primitive = Op[spelling(body).removeprefix("Primitive!")]
        return operator

    def _fact(self, name: str, node: Node, scope: Scope) -> Operator:
        statement = node.child_by_field_name("statement") or node.named_children[-1]

        def resolve() -> Meaning:
            inner = scope.child()
            inner.leading = fresh(scope.instantiation.leading)
            return inner.leading, self.resolver.expr(statement, inner)

        location = scope.text.locate(statement if name == UNNAMED["theorem"] else node)
        return Operator(_unresolved(name, location), (), len(scope.instantiation.leading), resolve)

    def _instance(self, node: Node, scope: Scope, prefix: str, own: tuple[Parameter, ...]) -> dict[str, Symbol]:
        name, *clauses = node.named_children
        at, outer = scope.text.locate(node), scope.instantiation
        given = {name_of(clause.named_children[0]): clause for clause in clauses}
        if len(given) < len(clauses):
            raise InputError("WITH substitutes for the same name twice", at)
        declared: list[str] = []

        def substitute(declaration: Parameter, declared_at: Location, variable: Variable | None) -> Operator:
            target, arity = declaration.name, declaration.arity
            declared.append(target)
            clause = given.get(target)
            is_missing = not clause and not scope.child(own).find(target, node.start_byte)
            if is_missing and target == NO_INITIAL_VALUE.name:
                self.model_values.add(NO_INITIAL_VALUE)
            elif is_missing:
                message = f"module {spelling(name)} declares `{target}`: define it here, or add `WITH {target} <- ...`"
                raise InputError(message, at)
            location = scope.text.locate(clause) if clause else at
            arguments = tuple(Parameter(f"{target} {place + 1}") for place in range(arity))

            def body(within: Scope) -> Expr:
                parameters = [
                    symbol for each in arguments if isinstance(symbol := within.find(each.name, 0), Parameter)
                ]
                if is_missing:
                    return Literal(location, Level.CONSTANT, NO_INITIAL_VALUE)
                if not clause:
                    return self.resolver.names.forward(target, node.start_byte, parameters, within, location)
                return self.resolver.names.applied(clause.named_children[-1], parameters, within)

            operator = self._operator(prefix + target, location, scope, own + arguments, body)
            operator.arities, operator.leading = (0,) * arity, len(inner.leading)
            operator.is_declared, operator.mapped = True, variable
            self.substitutions.append(Substitution(declared_at, operator, inner))
            return operator

        inner = Instantiation(outer.prefix + prefix, outer.leading + own, substitute, outer.let_definitions, outer)
        module = self._named(spelling(name), scope.text.locate(name), scope, inner)
        for target in given.keys() - declared:
            message = f"module {spelling(name)} has no constant or variable `{target}`{suggestion(target, declared)}"
            raise InputError(message, scope.text.locate(given[target]))
        members: dict[str, Symbol] = {}
        for key, symbol in module.exports.items():
            if isinstance(symbol, Instance):
                members[key] = symbol
            elif isinstance(symbol, Operator) and not symbol.is_declared:
                copy = replace(symbol, imported_by=(*symbol.imported_by, at), is_closed=False)
                members[key] = symbol if symbol.is_closed and not prefix else copy
        return members


def _parameter(node: Node) -> Parameter:
    if node.type != "operator_declaration":
        return Parameter(spelling(node))
    return Parameter(name_of(field(node, "name")), sum(child.type == "placeholder" for child in node.children))


def _unresolved(name: str, location: Location) -> Definition:
    return Definition(name, (), Refused(location, Level.CONSTANT, name), location)


def _mark_exports(module: Module, is_community: bool) -> None:
    operators = {name: symbol for name, symbol in module.exports.items() if isinstance(symbol, Operator)}
    has_variables = any(isinstance(symbol, Variable) for symbol in module.exports.values())
    if not has_variables and not any(symbol.is_declared for symbol in operators.values()):
        for symbol in operators.values():
            symbol.is_closed = True
    if is_community:
        module.exports |= {name: replace(symbol, gives_way=True) for name, symbol in operators.items()}
