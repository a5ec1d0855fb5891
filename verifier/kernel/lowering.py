"""Functions of the kernel language, as LLVM IR."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Iterable, Sequence
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from verifier.kernel import language
from verifier.kernel.assembler import OWN, Assembler, Cell, Operand
from verifier.kernel.language import I64, Field, Kernel, Struct, View, symbol_of

_BINARY: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "sdiv",
    ast.Mod: "srem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}
_EXTERNALS = """
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare ptr @llvm.frameaddress.p0(i32)
declare i32 @_setjmp(ptr) returns_twice nounwind
declare void @_longjmp(ptr, i32) noreturn nounwind cold
!0 = !{!"memory"}
"""


class _Place(NamedTuple):
    view: View
    address: Operand
    offset: int
    metadata: str


def functions_of(module: ModuleType) -> list[Kernel]:
    return [each for each in vars(module).values() if inspect.isfunction(each) and each.__module__ == module.__name__]


def lowered(exported: Iterable[Kernel]) -> str:
    """A module with these functions, and with copies of its own of all that they call."""
    unit = _Unit(list(exported))
    for function in unit.functions:  # the list grows as it is read
        _Function(unit, function).write()
    return "\n".join([unit.out.module(), _EXTERNALS, *unit.metadata])


@cache
def _definitions(path: str) -> dict[str, ast.FunctionDef]:
    with open(path, encoding="utf-8") as file:
        return {node.name: node for node in ast.parse(file.read()).body if isinstance(node, ast.FunctionDef)}


def _struct(kind: object) -> type[Struct] | None:
    return kind if isinstance(kind, type) and issubclass(kind, Struct) else None


class _Unit:
    def __init__(self, exported: list[Kernel]) -> None:
        self.out, self.exported, self.functions = Assembler(self.reference), set(exported), exported
        self.metadata: list[str] = []
        self._tags: dict[Field | None, str] = {}

    def reference(self, function: Kernel) -> str:
        if function not in self.functions:
            self.functions.append(function)
        return f"@{symbol_of(function)}"

    def tag(self, field: Field | None) -> str:
        """Tells the optimiser that a field shares its memory with no other field, and with no view."""
        if field not in self._tags:
            kind = 2 * len(self._tags) + 1
            self.metadata += [f'!{kind} = !{{!"t{kind}", !0, i64 0}}', f"!{kind + 1} = !{{!{kind}, !{kind}, i64 0}}"]
            self._tags[field] = f", !tbaa !{kind + 1}"
        return self._tags[field]


class _Function:
    def __init__(self, unit: _Unit, function: Kernel) -> None:
        self._unit, self._out, self._function = unit, unit.out, function
        self._cells: dict[str, Cell] = {}
        self._structs = {name: _struct(kind) for name, kind in function.__annotations__.items()}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` go

    def write(self) -> None:
        function = self._function
        node = _definitions(function.__code__.co_filename)[function.__name__]
        with self._out.routine(len(node.args.args), symbol_of(function)) as routine:
            routine.is_exported = function in self._unit.exported
            routine.attributes = vars(function).get("attributes", "")
            for argument, register in zip(node.args.args, routine.parameters, strict=True):
                self._cells[argument.arg] = self._out.cell(register)
            self._block(node.body[1:] if ast.get_docstring(node) else node.body)

    def _refuse(self, node: ast.AST) -> SyntaxError:
        return SyntaxError(f"`{ast.unparse(node)}` in {symbol_of(self._function)} is not in the kernel language")

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        out = self._out
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=sources)):
                for target, source, value in zip(targets, sources, [*map(self._value, sources)], strict=True):
                    self._assign(target, value, source)
            case ast.Assign(targets=[target]):
                self._assign(target, self._value(node.value), node.value)
            case ast.AugAssign():
                self._assign(node.target, self._value(ast.BinOp(node.target, node.op, node.value)))
            case ast.Expr():
                self._value(node.value)
            case ast.If():
                yes, no, end = out.label(), out.label(), out.label()
                self._branch(node.test, yes, no)
                out.place(yes)
                self._block(node.body)
                out.jump(end)
                out.place(no)
                self._block(node.orelse)
                out.place(end)
            case ast.While(orelse=[]):
                head, body, end = out.label(), out.label(), out.label()
                out.place(head)
                self._branch(node.test, body, end)
                out.place(body)
                self._loop(node.body, head, end)
                out.jump(head)
                out.place(end)
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=arguments), orelse=[]):
                self._count(node, [*map(self._value, arguments)])
            case ast.Continue() | ast.Break():
                out.jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return():
                out.leave(self._value(node.value) if node.value else 0)
            case _:
                raise self._refuse(node)

    def _count(self, node: ast.For, bounds: list[Operand]) -> None:
        out = self._out
        low, high, step = [0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1][:3]
        counter, head, again, end = out.cell(low), out.label(), out.label(), out.label()
        out.place(head)
        number = out.get(counter)
        out.jump_if(out.compare("sge", number, high), end)
        self._assign(node.target, number)
        self._loop(node.body, again, end)
        out.place(again)
        out.put(counter, out.binary("add", number, step))
        out.jump(head)
        out.place(end)

    def _loop(self, body: Sequence[ast.stmt], again: str, end: str) -> None:
        self._loops.append((again, end))
        self._block(body)
        self._loops.pop()

    def _assign(self, target: ast.expr, value: Operand, source: ast.expr | None = None) -> None:
        if isinstance(target, ast.Name):
            if target.id not in self._cells:
                self._structs[target.id] = self._struct_of(source) if source else None
                self._cells[target.id] = self._out.cell()
            self._out.put(self._cells[target.id], value)
        else:
            view, address, offset, metadata = self._place(target)
            self._out.store(view, address, offset, value, metadata)

    def _known(self, node: ast.expr) -> Any:
        """What a name of the module, or an attribute of a class, stands for. None for anything else."""
        if isinstance(node, ast.Name) and node.id not in self._cells:
            return self._function.__globals__.get(node.id, getattr(builtins, node.id, None))
        if isinstance(node, ast.Attribute) and isinstance(owner := self._known(node.value), type):
            return getattr(owner, node.attr)
        return None

    def _struct_of(self, node: ast.expr) -> type[Struct] | None:
        match node:
            case ast.Name():
                return self._structs[node.id] if node.id in self._cells else _struct(type(self._known(node)))
            case ast.Attribute() if (owner := self._struct_of(node.value)) and node.attr in owner.FIELDS:
                return owner.FIELDS[node.attr].points_to
            case ast.Call():
                callee = self._known(node.func)
                return _struct(callee.__annotations__["return"] if isinstance(callee, FunctionType) else callee)
        return None

    def _place(self, node: ast.expr) -> _Place:
        if isinstance(node, ast.Subscript) and isinstance(view := self._known(node.value), View):
            return _Place(view, self._value(node.slice), 0, self._unit.tag(None))
        if isinstance(node, ast.Attribute) and (owner := self._struct_of(node.value)):
            field = owner.FIELDS[node.attr]
            return _Place(I64, self._value(node.value), field.offset, self._unit.tag(field))
        raise self._refuse(node)

    def _branch(self, node: ast.expr, yes: str, no: str) -> None:
        out = self._out
        match node:
            case ast.BoolOp(values=[*firsts, last]):
                for part in firsts:
                    more = out.label()
                    self._branch(part, *((more, no) if isinstance(node.op, ast.And) else (yes, more)))
                    out.place(more)
                self._branch(last, yes, no)
            case ast.UnaryOp(op=ast.Not()):
                self._branch(node.operand, no, yes)
            case ast.Compare():
                left = self._value(node.left)
                for operator, right in zip(node.ops, map(self._value, node.comparators), strict=True):
                    out.jump_if(out.compare(_COMPARISONS[type(operator)], left, right), no, truth=False)
                    left = right
                out.jump(yes)
            case _:
                out.branch(self._value(node), yes, no)

    def _value(self, node: ast.expr) -> Operand:
        out, known = self._out, self._known(node)
        if isinstance(known, int):
            return known
        match node:
            case ast.Constant(value=int() as number):
                return number
            case ast.Name() if node.id in self._cells:
                return out.get(self._cells[node.id])
            case ast.Name() if isinstance(known, Struct):
                return OWN
            case ast.Attribute(attr="address"):
                return self._value(node.value)
            case ast.Attribute() | ast.Subscript():
                return out.load(*self._place(node))
            case ast.BinOp():
                return out.binary(_BINARY[type(node.op)], self._value(node.left), self._value(node.right))
            case ast.UnaryOp(op=ast.USub()):
                return out.binary("sub", 0, self._value(node.operand))
            case ast.UnaryOp(op=ast.Invert()):
                return out.binary("xor", self._value(node.operand), -1)
            case ast.BoolOp() | ast.Compare() | ast.UnaryOp(op=ast.Not()):
                return self._value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp():
                result, yes, no, end = out.cell(), out.label(), out.label(), out.label()
                self._branch(node.test, yes, no)
                for label, arm in ((yes, node.body), (no, node.orelse)):
                    out.place(label)
                    out.put(result, self._value(arm))
                    out.jump(end)
                out.place(end)
                return out.get(result)
            case ast.Call(keywords=[]):
                return self._call(node, self._known(node.func))
        raise self._refuse(node)

    def _call(self, node: ast.Call, callee: Any) -> Operand:
        out = self._out
        if callee is language.address_of:
            return out.value(f"ptrtoint ptr {self._unit.reference(self._known(node.args[0]))} to i64")
        if callee in (language.acquired, language.compare_and_swap, language.fetch_add):
            _, address, offset, _ = self._place(node.args[0])
            return self._atomic(callee, out.pointer(address, offset), [out.text(self._value(x)) for x in node.args[1:]])
        arguments = [*map(self._value, node.args)]
        if _struct(callee):
            return arguments[0]
        if callee in (min, max):
            return out.select(out.compare("slt" if callee is min else "sgt", *arguments), *arguments)
        if not isinstance(callee, FunctionType):
            raise self._refuse(node)
        if callee.__module__ == language.__name__:
            return self._intrinsic(callee, arguments)
        return out.call(callee, *arguments)

    def _atomic(self, callee: Kernel, pointer: str, operands: list[str]) -> Operand:
        out = self._out
        match callee:
            case language.acquired:
                return out.value(f"load atomic i64, ptr {pointer} acquire, align 8")
            case language.fetch_add:
                return out.value(f"atomicrmw add ptr {pointer}, i64 {operands[0]} acq_rel")
        pair = out.value(f"cmpxchg ptr {pointer}, i64 {operands[0]}, i64 {operands[1]} acq_rel acquire")
        return out.value(f"extractvalue {{i64, i1}} {pair.name}, 0")

    def _intrinsic(self, callee: Kernel, arguments: list[Operand]) -> Operand:
        out, texts = self._out, [*map(self._out.text, arguments)]
        match callee:
            case language.invoke:
                return out.value(out.call_text(out.pointer(arguments[0]), arguments[1:]))
            case language.unsigned_shift:
                return out.binary("lshr", *arguments)
            case language.folded_product:
                a, b = (out.value(f"zext i64 {text} to i128").name for text in texts)
                product = out.value(f"mul i128 {a}, {b}").name
                halves = product, out.value(f"lshr i128 {product}, 64").name
                return out.binary("xor", *(out.value(f"trunc i128 {half} to i64") for half in halves))
            case language.first_lane:
                lanes, bits = f"<{language.LANES} x i32>", f"i{language.LANES}"
                found = out.value(f"load {lanes}, ptr {out.pointer(arguments[0])}, align 4").name
                word = out.value(f"trunc i64 {texts[1]} to i32").name
                word = out.value(f"insertelement {lanes} poison, i32 {word}, i32 0").name
                word = out.value(f"shufflevector {lanes} {word}, {lanes} poison, {lanes} zeroinitializer").name
                equal = out.value(f"icmp eq {lanes} {found}, {word}").name
                mask = out.value(f"bitcast <{language.LANES} x i1> {equal} to {bits}").name
                return out.value(
                    f"zext {bits} {out.value(f'call {bits} @llvm.cttz.{bits}({bits} {mask}, i1 0)').name} to i64"
                )
            case language.stack_pointer:
                return out.value(f"ptrtoint ptr {out.value('call ptr @llvm.frameaddress.p0(i32 0)').name} to i64")
            case language.set_jump:
                jumped = out.value(f"call i32 @_setjmp(ptr {out.pointer(arguments[0])}) returns_twice")
                return out.value(f"zext i32 {jumped.name} to i64")
            case language.long_jump:
                out.write(f"call void @_longjmp(ptr {out.pointer(arguments[0])}, i32 1)")
                out.end_block("unreachable")
            case language.prefetch:
                out.write(f"call void @llvm.prefetch.p0(ptr {out.pointer(arguments[0])}, i32 0, i32 3, i32 1)")
            case language.clear:
                out.write(f"call void @llvm.memset.p0.i64(ptr {out.pointer(arguments[0])}, i8 0, i64 {texts[1]}, i1 0)")
            case _:
                to, source = map(out.pointer, arguments[:2])
                out.write(f"call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {source}, i64 {texts[2]}, i1 0)")
        return 0
