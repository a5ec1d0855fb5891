"""The resolved syntax tree, which is all that the interpreter and the compiler share.

Names are gone: a reference points at its declaration, and every binder is a distinct object. Instances are
flattened, each with its own copies of the definitions. Those of a parameterised instance take the instance's
parameters first. The configuration is applied: a constant is a definition, and an override replaces a body.
"""

from __future__ import annotations

from enum import Enum, IntEnum

from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.tla.values import Value


class Level(IntEnum):
    CONSTANT = 0
    STATE = 1
    ACTION = 2
    TEMPORAL = 3


@dataclass(eq=False, slots=True)
class Variable:
    """A state variable, or the variable of an instantiated module."""

    name: str
    location: Location
    index: int = -1  # its place in a state; -1 for an instantiated module's


@dataclass(eq=False, slots=True)
class Parameter:
    """An operator's parameter, a bound name, or the `@` of one EXCEPT clause."""

    name: str
    arity: int = 0


@dataclass(eq=False, slots=True)
class Definition:
    """An operator, or a constant. Operators take their arguments by name, as substitution demands."""

    name: str  # as the root module would write it, such as `TD!Spec`
    parameters: tuple[Parameter, ...]
    body: Expr
    location: Location
    is_let: bool = False  # may mention the parameters in scope at its LET
    is_recursive: bool = False
    shielded: frozenset[Parameter] = frozenset()  # used only under ENABLED, so an action there makes no call an action


@dataclass(eq=False, slots=True)
class Expr:
    """An expression. `level` takes parameters to be constant, so an argument can raise it; a call counts its arguments.

    The level looks through calls, to LET definitions too.
    """

    location: Location
    level: Level

    @property
    def text(self) -> str:
        """The expression as it is written, on one line."""
        return " ".join(self.location.text.split())


@dataclass(eq=False, slots=True)
class Literal(Expr):
    value: Value


@dataclass(eq=False, slots=True)
class OpenConstant(Expr):
    """The body of a constant that was given no value on purpose."""

    name: str


@dataclass(eq=False, slots=True)
class VariableRef(Expr):
    variable: Variable


@dataclass(eq=False, slots=True)
class Mapped(Expr):
    """An instantiated module's variable. It means `value`, except when primed under an ENABLED that frees it."""

    variable: Variable
    value: Expr


@dataclass(eq=False, slots=True)
class ParameterRef(Expr):
    parameter: Parameter
    arguments: tuple[Expr, ...] = ()  # for a parameter that is an operator


@dataclass(eq=False, slots=True)
class Call(Expr):
    definition: Definition
    arguments: tuple[Expr, ...] = ()


@dataclass(eq=False, slots=True)
class Lambda(Expr):
    """Every argument for a parameter that is an operator: a bare operator name is expanded to one."""

    parameters: tuple[Parameter, ...]
    body: Expr


@dataclass(eq=False, slots=True)
class Let(Expr):
    definitions: tuple[Definition, ...]
    body: Expr


@dataclass(eq=False, slots=True)
class Labelled(Expr):
    label: str
    body: Expr


class Op(Enum):
    """The primitive operators. The rest of the library modules is written in TLA+ on top of them."""

    NOT = "~"
    AND = "/\\"  # any number of operands, as are OR, SET, TUPLE and PRODUCT
    OR = "\\/"
    IMPLIES = "=>"
    IFF = "<=>"
    IF = "IF"  # condition, then, else
    EQ = "="
    NE = "#"
    IN = "\\in"
    NOT_IN = "\\notin"
    SUBSET_EQ = "\\subseteq"
    SET = "{}"
    CUP = "\\cup"
    CAP = "\\cap"
    MINUS = "\\"
    POWERSET = "SUBSET"
    UNION = "UNION"
    PRODUCT = "\\X"
    FUNCTION_SET = "->"
    STRING = "STRING"  # BOOLEAN is a Literal
    NAT = "Nat"
    INT = "Int"
    RANGE = ".."
    ADD = "+"
    SUBTRACT = "-"
    NEGATE = "-."
    MULTIPLY = "*"
    DIVIDE = "\\div"
    MODULO = "%"
    POWER = "^"
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="
    TUPLE = "<<>>"
    APPLY = "f[x]"  # `f[a, b]` has a TUPLE argument, and `r.a` a Literal one
    DOMAIN = "DOMAIN"
    SEQ = "Seq"
    LEN = "Len"
    CONCAT = "\\o"
    APPEND = "Append"
    HEAD = "Head"
    TAIL = "Tail"
    SUBSEQ = "SubSeq"
    SELECT_SEQ = "SelectSeq"  # sequence, Lambda
    CARDINALITY = "Cardinality"
    IS_FINITE_SET = "IsFiniteSet"
    MAPS_TO = ":>"
    MERGE = "@@"
    ASSERT = "Assert"  # condition, message
    TO_STRING = "ToString"
    FOLD_SET = "FoldSet"  # Lambda(member, so far), base, set; members come in CHOOSE's order
    LOOSELY = "Loosely"  # in its operand's own text, values of different kinds are just unequal
    IS_MODEL_VALUE = "IsModelValue"
    IS_DEFINED = "IsDefined"  # of a set; an evaluator that cannot tell fails where the set does
    HOST = "Host"  # a Literal with the name of an operation that the interpreter alone has, and its operands
    PRIME = "'"
    UNCHANGED = "UNCHANGED"
    ALWAYS = "[]"
    EVENTUALLY = "<>"
    LEADS_TO = "~>"

    __hash__ = object.__hash__


# Of the other three, two occur only in what we restate, and one is no single operator.
WRITABLE = tuple(op for op in Op if op not in (Op.IS_MODEL_VALUE, Op.IS_DEFINED, Op.HOST))


@dataclass(eq=False, slots=True)
class Builtin(Expr):
    op: Op
    arguments: tuple[Expr, ...] = ()


@dataclass(eq=False, slots=True)
class Refused(Expr):
    """A construct that we parse but cannot evaluate. It raises Unsupported, only if it is used."""

    construct: str


@dataclass(eq=False, slots=True)
class Binding:
    """`x \\in S` or `<<x, y>> \\in S`. `x, y \\in S` is two bindings. The domain is None in `\\A x : P`."""

    names: tuple[Parameter, ...]
    is_tuple: bool
    domain: Expr | None


class Binder(Enum):
    FORALL = "\\A"
    EXISTS = "\\E"
    CHOOSE = "CHOOSE"  # one binding
    FILTER = "{x \\in S : P}"  # one binding
    MAP = "{e : x \\in S}"
    FUNCTION = "[x \\in S |-> e]"  # several bindings make the keys tuples


@dataclass(eq=False, slots=True)
class Quantified(Expr):
    binder: Binder
    bindings: tuple[Binding, ...]
    body: Expr


@dataclass(eq=False, slots=True)
class RecursiveFunction(Expr):
    """The body of `f[x \\in S] == e` where `e` mentions `f`, which it does as `itself`."""

    itself: Parameter
    bindings: tuple[Binding, ...]
    body: Expr


@dataclass(eq=False, slots=True)
class Record(Expr):
    fields: tuple[tuple[str, Expr], ...]
    is_set: bool  # `[a : S]` rather than `[a |-> e]`


@dataclass(eq=False, slots=True)
class Except(Expr):
    """One clause of an EXCEPT. Several are nested, the first innermost. A key outside the domain changes nothing."""

    function: Expr
    path: tuple[Expr, ...]
    old: Parameter
    value: Expr


@dataclass(eq=False, slots=True)
class Case(Expr):
    """The first arm whose condition is true is taken, in an action too."""

    arms: tuple[tuple[Expr, Expr], ...]
    other: Expr | None


@dataclass(eq=False, slots=True)
class Subscripted(Expr):
    action: Expr
    subscript: Expr
    must_change: bool  # `<<A>>_v` rather than `[A]_v`

    def expanded(self, in_formula: bool = False) -> Expr:
        """In a temporal formula TLC tests the subscript of `<<A>>_v` first, so `A` may be undefined on stuttering."""

        def build(op: Op, *arguments: Expr) -> Expr:
            return Builtin(self.location, Level.ACTION, op, arguments)

        unchanged = build(Op.UNCHANGED, self.subscript)
        if not self.must_change:
            return build(Op.OR, self.action, unchanged)
        changed = build(Op.NOT, unchanged)
        return build(Op.AND, changed, self.action) if in_formula else build(Op.AND, self.action, changed)


@dataclass(eq=False, slots=True)
class Enabled(Expr):
    """An ENABLED. `frees` are the variables of the instantiated module that it is in, and of those that instantiate it.

    ENABLED is taken before they are substituted: their next values are chosen freely, like a state variable's.
    """

    action: Expr
    frees: frozenset[Variable]


@dataclass(eq=False, slots=True)
class Composed(Expr):
    """`A \\cdot B`: one step, through a middle state that is in no behaviour."""

    first: Expr
    second: Expr


@dataclass(eq=False, slots=True)
class Fair(Expr):
    """WF or SF, with `taken` as `<<A>>_v` and `enabled` as `ENABLED <<A>>_v`."""

    strong: bool
    enabled: Enabled
    taken: Subscripted
