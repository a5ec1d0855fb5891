"""Random well-typed TLA+ expressions, from a grammar of templates.

In a template, `<int>` is an expression of that type, and `<int:k>` is one that may also use the bound integer `k`.
Every `k` is renamed, since TLA+ lets no name hide another.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random


def _each(text: str) -> list[str]:
    return [template.strip() for template in text.split(";")]


LITERALS = {
    "int": _each("1; 0; 2; -1; 3; -2"),
    "bool": _each("TRUE; FALSE"),
    "set": _each("{0, 1}; {}; {1}; {0, 2}; (0..2); {-1, 1}"),
    "fun": _each(r"(0 :> 1 @@ 1 :> 0); (1 :> 2); [z \in 0..1 |-> 0]; <<1, 0>>"),
    "rec": _each("[a |-> 0, b |-> TRUE]; [a |-> 1, b |-> FALSE]"),
    "seq": _each("<<1>>; <<>>; <<0, 2>>"),
    "name": _each('"p"; "q"; "r"'),
    "option": _each("None; 1; 0"),
    "sets": _each("{{1}}; {}; {{}, {0, 1}}"),
    "recs": _each("{}; {[a |-> 0, b |-> TRUE]}"),
    "table": _each(r"[z \in 0..1 |-> {}]; [z \in 0..1 |-> {z}]"),
    "names": _each('{"r", "p"}; {}; {"q"}; {"q", "p", "r"}'),
    "bag": _each("EmptyBag; SetToBag({0, 1}); (1 :> 2)"),
}

TOTAL = {
    "int": _each(
        r"""<int> + <int>; <int> + 1; <int> - <int>; <int> * <int>; - <int>; <int> % 3; <int> \div 2; <int> \div 3;
        <int> % (1 + Cardinality(<set>)); <int> \div (1 + Len(<seq>)); (<int> - 3) % (3 + Small(<int>));
        (<int> - 3) \div (3 + Small(<int>)); Small(<int>) ^ 2; Cardinality(<set>);
        Len(<seq>); <rec>.a; Get(<fun>, <int>); Get(<seq>, <int>); Sum(<set>); Cardinality(<sets>);
        Cardinality(<recs>); CHOOSE k \in <set> \cup {3} : k = 3 \/ <bool:k>; LET k == <int> IN <int:k>;
        Twice(LAMBDA k : Small(<int:k>), <int>); CASE <bool> -> <int> [] <bool> -> <int> [] OTHER -> <int>;
        LET o_k == <option> IN IF o_k = None THEN <int> ELSE o_k; << <int>, <bool> >>[1];
        LET g_k[k \in 0..2] == IF k = 0 THEN <int> ELSE g_k[k - 1] + <int:k> IN g_k[<int> % 3];
        Cardinality(<int> .. <int>); Len(<name> \o <name>); BagCardinality(<bag>); CopiesIn(<int>, <bag>);
        FoldSet(LAMBDA k, s_k : k - s_k, <int>, <set>); FoldBag(LAMBDA s_k, k : k - s_k, 0, <bag>)"""
    ),
    "bool": _each(
        r"""<int> = <int>; <int> # <int>; <int> < <int>; <int> <= <int>; <int> > <int>; <int> >= <int>;
        <int> \in <set>; <int> \notin <set>; ~ <bool>; <bool> /\ <bool>; <bool> \/ <bool>; <bool> => <bool>;
        <bool> <=> <bool>; <set> \subseteq <set>; <set> = <set>; <fun> = <fun>; <seq> # <seq>; <rec> = <rec>;
        <rec>.b; <name> = <name>; <option> = <option>; <option> = None; <fun> = <seq>; <table> # <table>;
        \A k \in <set> : <bool:k>; \E k \in <set> : <bool:k>; \E k \in DOMAIN <fun> : <bool:k>; <set> \in <sets>;
        <rec> \in <recs>; <fun> \in [<set> -> <set>]; <seq> \in Seq(<set>); <set> \in SUBSET <set>; <int> \in Nat;
        <rec> \in [a : <set>, b : BOOLEAN]; << <int>, <int> >> \in <set> \X <set>; <sets> = <sets>;
        \E m_k \in <recs> : m_k.b /\ m_k.a < <int>; \A u_k \in <sets> : <int> \in u_k;
        \E <<k, j_k>> \in <set> \X <set> : k < j_k /\ <bool:k>; <name> \in <names>; <bag> \sqsubseteq <bag>;
        <bag> = <bag>; None = <set>"""
    ),
    "set": _each(
        r"""{<int>}; {<int>, <int>}; <set> \cup <set>; <set> \cap <set>; <set> \ <set>; <set> \cup {<int>};
        <set> \ {<int>}; Small(<int>) .. Small(<int>); {k \in <set> : <bool:k>}; {<int:k> : k \in <set>};
        DOMAIN <fun>; DOMAIN <seq>; UNION <sets>; {m_k.a : m_k \in <recs>}; <table>[<int> % 2]; BagToSet(<bag>)"""
    ),
    "fun": _each(
        r"""[k \in <set> |-> <int:k>]; [<fun> EXCEPT ![<int>] = <int>]; [<fun> EXCEPT ![<int>] = @ + 1];
        [<fun> EXCEPT ![<int>] = <int>, ![<int>] = 1 - @]; <int> :> <int>; <fun> @@ <fun>"""
    ),
    "rec": _each(
        r"""[a |-> <int>, b |-> <bool>]; [<rec> EXCEPT !.a = @ + <int>]; [<rec> EXCEPT !.b = ~@];
        [<rec> EXCEPT !.a = <int>, !.b = <bool>]"""
    ),
    "seq": _each(
        r"""Append(<seq>, <int>); << <int> >>; << <int>, <int> >>; <seq> \o <seq>; Tail(Append(<seq>, <int>));
        SelectSeq(<seq>, LAMBDA k : <bool:k>); [<seq> EXCEPT ![<int>] = <int>];
        [k \in 1..Small(<int>) |-> <int:k>]; SubSeq(<seq> \o <<2, 1>>, 1 + (<int> % 2), <int> % 3); SetToSeq(<set>)"""
    ),
    "name": _each(r'<<"p", "q", "r">>[1 + (<int> % 3)]; CHOOSE n_k \in <names> \cup {"q"} : TRUE; Tail("r" \o <name>)'),
    "names": _each(r"{<name>}; <names> \cup {<name>}; <names> \ {<name>}; {n_k \in <names> : n_k # <name>}"),
    "bag": _each("SetToBag(<set>); <bag> (+) <bag>; <bag> (-) <bag>; BagAdd(<bag>, <int>); BagRemove(<bag>, <int>)"),
    "option": _each("<int>; IF <bool> THEN None ELSE <int>"),
    "sets": _each(
        r"""{<set>}; <sets> \cup {<set>}; <sets> \ {<set>}; SUBSET (<set> \cap 0..1); {<set:k> : k \in <set>};
        {u_k \in <sets> : <int> \in u_k}"""
    ),
    "recs": _each(r"<recs> \cup {<rec>}; <recs> \ {<rec>}; [a : <set>, b : {<bool>}]; {m_k \in <recs> : m_k.b}"),
    "table": _each(r"[<table> EXCEPT ![<int>] = @ \cup <set>]; [<table> EXCEPT ![<int>] = <set>]"),
}

PARTIAL = {
    "int": _each(
        r"""<fun>[<int>]; <seq>[<int>]; Head(<seq>); CHOOSE k \in <set> : <bool:k>; <int> % <int>; <int> \div <int>;
        CASE <bool> -> <int> [] <bool> -> <int>"""
    ),
    "bool": _each(
        r"""Assert(<bool>, "no"); <fun>[<int>] = <int>; <int> = <name>; <fun> # <name>; <option> # <set>;
        <int> \in <names>; \E k \in {2, <int>} : 2 \div k = 1; \A k \in {<int>, <int>} : 2 \div k > 1"""
    ),
    "name": _each(r"CHOOSE n_k \in <names> : TRUE"),
    "set": _each(r"<table>[<int>]; CHOOSE u_k \in <sets> : TRUE"),
    "seq": _each("Tail(<seq>); SubSeq(<seq>, <int>, <int>)"),
}

_HOLE = re.compile(r"<([a-z]+)(:k)?>")
_BOUND = re.compile(r"(?<![A-Za-z:])k\b")


@dataclass(frozen=True)
class Writer:
    random: Random
    names: Mapping[str, Sequence[str]]  # by type: the variables and bound names in scope
    partial: bool = False  # whether an expression may be undefined

    def pick(self, choices: Sequence[str]) -> str:
        return self.random.choice(choices)

    def one_in(self, count: int) -> bool:
        return self.random.randrange(count) == 0

    def knowing(self, kind: str, name: str) -> Writer:
        return replace(self, names={**self.names, kind: [name, *self.names.get(kind, ())]})

    def expression(self, kind: str, depth: int) -> str:
        names = self.names.get(kind, ())
        if depth <= 0 or (names and self.one_in(3)):
            return self._leaf(kind)
        templates = [*TOTAL[kind], f"IF <bool> THEN <{kind}> ELSE <{kind}>"]
        return self.fill(self.pick([*templates, *(PARTIAL.get(kind, []) * 2 if self.partial else ())]), depth - 1)

    def fill(self, template: str, depth: int) -> str:
        bound = f"k{depth + 1}"
        inner = self.knowing("int", bound)
        template = _BOUND.sub(bound, " ".join(template.split()))
        return "(" + _HOLE.sub(lambda hole: (inner if hole[2] else self).expression(hole[1], depth), template) + ")"

    def _leaf(self, kind: str) -> str:
        """Mostly one that depends on the state, since the compiler folds the others."""
        literals, names = LITERALS[kind], list(self.names.get(kind, ()))
        if not names:
            names = [form.replace("?", name) for form in _FROM_INTEGER[kind] for name in self.names.get("int", ())]
        text = self.pick(literals if not names or self.one_in(4) else names)
        return f"({text})" if text.startswith("-") else text


_FROM_INTEGER = {
    "int": [],
    "bool": _each("(? = 0); (? > 0); (? # 2)"),
    "set": _each("{?}; {?, 1}; (0..Small(?))"),
    "fun": _each("(0 :> ? @@ 1 :> 1); (? :> 1)"),
    "rec": _each("[a |-> ?, b |-> ? > 0]"),
    "seq": _each("<<?>>; (IF ? > 0 THEN <<1, ?>> ELSE <<>>)"),
    "name": _each('(IF ? = 1 THEN "p" ELSE "q")'),
    "option": _each("(IF ? = 0 THEN None ELSE ?)"),
    "sets": _each("{{?}, {1}}"),
    "recs": _each("{[a |-> ?, b |-> TRUE]}"),
    "table": _each("(0 :> {?} @@ 1 :> {})"),
    "names": _each('{IF ? = 1 THEN "r" ELSE "q", "p"}'),
    "bag": _each("SetToBag({?, 1})"),
}
