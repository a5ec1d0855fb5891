"""Operator precedence, after table 6 of Lamport's Specifying Systems.

TLA+ gives each operator a range, and forbids mixing two whose ranges overlap. The grammar gives each a single
number, so we discard its grouping of every run of operators and group the run again.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Source
from verifier.tla.frontend.parsing import Text, field, parse_expression, spelling

OPERATIONS = frozenset({"bound_infix_op", "bound_prefix_op", "bound_postfix_op"})
SYMBOLS = frozenset({"infix_op_symbol", "prefix_op_symbol", "postfix_op_symbol"})


class _Syntax(NamedTuple):
    name: str
    low: int
    high: int
    chains: bool  # associates to the left


def _row(low: int, high: int, entries: str, chains: bool = False) -> dict[str, _Syntax]:
    """An entry is the grammar's name, then `:` and the symbol, unless that is the name after a backslash."""
    pairs = (entry.partition(":") for entry in entries.split())
    return {kind: _Syntax(symbol or "\\" + kind, low, high, chains) for kind, _, symbol in pairs}


_TABLE = {
    **_row(1, 1, "implies:=>"),
    **_row(2, 2, "equiv:<=> iff:<=> leads_to:~> plus_arrow:-+->"),
    **_row(3, 3, "land:/\\ lor:\\/", chains=True),
    **_row(4, 4, "lnot:~"),
    **_row(4, 15, "always:[] eventually:<> enabled:ENABLED unchanged:UNCHANGED"),
    **_row(5, 5, "eq:= neq:# lt:< gt:> leq:<= geq:>= assign::= bnf_rule:::= in notin approx asymp cong doteq gg ll"),
    **_row(5, 5, "rs_ttile:|- rd_ttile:|= ls_ttile:-| ld_ttile:=| prec preceq succ succeq propto sim simeq"),
    **_row(5, 5, "sqsubset sqsubseteq sqsupset sqsupseteq subset subseteq supset supseteq"),
    **_row(5, 14, "cdot", chains=True),
    **_row(6, 6, "compose:@@", chains=True),
    **_row(7, 7, "map_to::> map_from:<:"),
    **_row(8, 8, "setminus:\\"),
    **_row(8, 8, "cap cup", chains=True),
    **_row(9, 9, "dots_2:.. dots_3:..."),
    **_row(9, 13, "excl:!!"),
    **_row(9, 13, "hashhash:## dol:$ doldol:$$ qq:?? sqcap sqcup uplus", chains=True),
    **_row(9, 14, "wr"),
    **_row(10, 10, "plus:+ plusplus:++ oplus", chains=True),
    **_row(10, 11, "mod:%"),
    **_row(10, 11, "modmod:%% vert:| vertvert:||", chains=True),
    **_row(10, 13, "times:\\X", chains=True),
    **_row(10, 13, "powerset:SUBSET union:UNION domain:DOMAIN"),  # as in SANY; the book has them lower
    **_row(11, 11, "minus:- minusminus:-- ominus", chains=True),
    **_row(12, 12, "negative:-."),
    **_row(13, 13, "mul:* mulmul:** amp:& ampamp:&& circ:\\o odot otimes bigcirc bullet star", chains=True),
    **_row(13, 13, "slash:/ slashslash:// div oslash"),
    **_row(14, 14, "pow:^ powpow:^^"),
    **_row(15, 15, "prime:' sup_plus:^+ asterisk:^* sup_hash:^#"),
}
_NUMBER_SETS = {"nat_number_set": "Nat", "int_number_set": "Int", "real_number_set": "Real"}
_ANY_LENGTH = frozenset({"/\\", "\\/", "\\X"})


@dataclass
class Operation:
    """An operator with its operands, spanning the nodes from `first` to `last`."""

    symbol: Node
    operands: list[Node | Operation]
    first: Node
    last: Node


def name_of(node: Node) -> str:
    """The one name for all the spellings of an identifier or an operator."""
    kind = node.children[0].type if node.type in SYMBOLS else node.type
    return _TABLE[kind].name if kind in _TABLE else _NUMBER_SETS.get(kind) or spelling(node)


def operator_named(symbol: str) -> str | None:
    """The one name of the operator that is spelt so, if any is."""
    with suppress(InputError):
        call = parse_expression(Source(Path(), f"F( {symbol} )"))[1]
        if call.type == "bound_op" and (argument := call.named_children[-1]).type in SYMBOLS:
            return name_of(argument)
    return None


def regroup(node: Node, text: Text) -> Operation:
    operands: list[Node | Operation] = []
    waiting: list[tuple[Node, int]] = []

    def reduce(symbol: Node, count: int, is_postfix: bool = False) -> None:
        taken = operands[-count:]
        left, right = taken[0], taken[-1]
        first = left.first if isinstance(left, Operation) else left
        last = right.last if isinstance(right, Operation) else right
        if count == 1:
            first, last = (first, symbol) if is_postfix else (symbol, last)
        if isinstance(left, Operation) and left.symbol.type == symbol.type and name_of(symbol) in _ANY_LENGTH:
            left.operands.append(right)
            taken = left.operands
        operands[-count:] = [Operation(symbol, taken, first, last)]

    for role, token in _tokens(node):
        if role == "operand":
            operands.append(token)
        elif role == "bound_prefix_op":
            waiting.append((token, 1))
        elif role == "bound_postfix_op":
            reduce(token, 1, is_postfix=True)
        else:
            while waiting and _binds_first(waiting[-1][0], token, text):
                reduce(*waiting.pop())
            waiting.append((token, 2))
    while waiting:
        reduce(*waiting.pop())
    assert isinstance(operands[0], Operation)
    return operands[0]


def symbols_in(node: Node) -> list[Node]:
    """The operators of a run, as they are written."""
    return [token for role, token in _tokens(node) if role != "operand"]


def _tokens(node: Node) -> list[tuple[str, Node]]:
    tokens = []
    pending = [("operand", node)]
    while pending:
        role, part = pending.pop()
        if role == "operand" and part.type in OPERATIONS:
            symbol = field(part, "symbol")
            pending += [(part.type if child == symbol else "operand", child) for child in reversed(part.children)]
        else:
            tokens.append((role, part))
    return tokens


def _binds_first(earlier: Node, later: Node, text: Text) -> bool:
    left, right = _TABLE[earlier.type], _TABLE[later.type]
    if left.low > right.high or (left == right and left.chains):
        return True
    if right.low > left.high:
        return False
    message = f"`{spelling(earlier)}` followed by `{spelling(later)}` is ambiguous in TLA+; add parentheses"
    if {left.name, right.name} == {"/\\", "\\/"}:
        message += ", or check the indentation: /\\ and \\/ lists depend on alignment"
    raise InputError(message, text.locate(later))
