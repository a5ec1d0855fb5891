"""Modules that call the language's and the library's operators on random arguments.

`$kind` in a template is an argument of that kind. `Pair` shows the order of a fold and of its operator's arguments.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from campaign.language import Sample
from campaign.tla.operator_arguments import INTEGER_POOLS, MISFITS, MODEL_VALUES, POOLS, STRINGS, Arguments

CALLS = 60  # in a module
ROWS = (1, 2, 3)  # each call has arguments for each
MISFIT = "Misfit"  # in place of `Call`, where the last row has an argument of any kind at all
MISFIT_SHARE = 0.15
MODULES = (
    "Integers", "Sequences", "FiniteSets", "TLC", "TLCExt", "Bags", "BagsExt", "Bitwise", "Combinatorics",
    "DyadicRationals", "Folds", "Functions", "FiniteSetsExt", "SequencesExt", "Relation", "Graphs",
    "VectorClocks", "Statistics", "SVG", "HTML",
)  # fmt: skip

_LANGUAGE = r"""
~$truth ; $truth /\ $truth ; $truth \/ $truth ; $truth => $truth ; $truth <=> $truth ; $truth \in BOOLEAN
IF $truth THEN $item ELSE $item ; CASE $truth -> $item [] $truth -> $item ; CASE $truth -> $item [] OTHER -> $item
$item = $item ; $set = $set ; $seq # $seq ; $function = $seq ; $record = $record ; $anything = $anything
$item \in $set ; $item \notin $set ; $set \in $sets ; $set \subseteq $set ; {$item, $item} ; <<$item, $set>>
$set \cup $set ; $set \cap $set ; $set \ $set ; SUBSET $set ; UNION $sets ; $set \X $set ; [$set -> $set]
$set \in SUBSET $set ; $item \in UNION $sets ; $seq \in $set \X $set ; $function \in [$set -> $set]
[pear : $set, apple : $set] ; $record \in [pear : $set, apple : $set] ; $text \in STRING
$function[$item] ; $seq[$index] ; $record[$field] ; $record.pear ; DOMAIN $function ; DOMAIN $seq ; DOMAIN $record
[$function EXCEPT ![$item] = <<@>>] ; [$seq EXCEPT ![$index] = $item] ; [$record EXCEPT !.fig = $item, !.fig = {@}]
[$seqs EXCEPT ![$index][$index] = $item] ; [x \in $set |-> <<x>>] ; [x \in $set, y \in $set |-> x = y]
\A x \in $set : x # $item ; \E x \in $set, y \in $set : x = y ; \E <<x, y>> \in $pairs : x = y
{x \in $set : x # $item} ; {<<y, x>> : <<x, y>> \in $pairs} ; CHOOSE x \in $set : x # $item ; CHOOSE x \in $sets : TRUE
CHOOSE x \in $seqset : TRUE ; CHOOSE x \in $bags : TRUE ; CHOOSE x \in SUBSET $set : x # {}
CHOOSE x \in DOMAIN $record : TRUE ; CHOOSE x \in [$set -> $set] : TRUE ; CHOOSE x \in $set \X $set : x[1] # x[2]
$integer + $integer ; $integer - $integer ; $integer * $integer ; $integer \div $integer ; $integer % $integer
$integer ^ $index ; -$integer ; $integer < $integer ; $integer <= $integer ; $integer > $integer ; $integer >= $integer
$index..$index ; $integer \in $index..$index ; $integer \in Nat ; $integer \in Int ; $integer \in Nat \ {$index}
"""
_STANDARD = r"""
$seq \in Seq($set) ; Len($seq) ; $seq \o $seq ; Append($seq, $item) ; Head($seq) ; Tail($seq)
SubSeq($seq, $index, $index) ; SelectSeq($seq, LAMBDA x : x # $item)
Len($text) ; $text \o $text ; Tail($text) ; Head($text) ; SubSeq($text, $index, $index) ; Append($text, $text)
Cardinality($set) ; Cardinality(SUBSET $set) ; Cardinality([$set -> $set]) ; IsFiniteSet($set)
$item :> $item ; $function @@ $function ; $record @@ $record ; Assert($truth, $text) ; ToString($anything)
ToString([fig |-> $item, pear |-> $set]) ; $record = $anything
Print($item, $item) ; PrintT($item) ; TLCEval($anything) ; Permutations($set)
SortSeq($seq, LAMBDA x, y : <<x, y>> \in $pairs) ; AssertEq($set, $set) ; TLCNoOp($item) ; TLCCache({$item}, $set)
EmptyBag = $bag ; IsABag($bag) ; IsABag($function) ; BagToSet($bag) ; SetToBag($set) ; BagIn($item, $bag)
CopiesIn($item, $bag) ; $bag (+) $bag ; $bag (-) $bag ; $bag \sqsubseteq $bag ; BagUnion($bags) ; BagCardinality($bag)
BagOfAll(LAMBDA x : x = $item, $bag) ; SubBag($bag)
"""
_COMMUNITY = r"""
BagAdd($bag, $item) ; BagRemove($bag, $item) ; BagRemoveAll($bag, $item) ; FoldBag(Pair, <<>>, $bag)
MapThenFoldBag(Pair, <<>>, LAMBDA x : {x}, First, $bag)
$bits & $bits ; $bits | $bits ; $bits ^^ $bits ; Not($bits) ; shiftR($bits, $shift)
factorial[$integer] ; choose($integer, $index)
$dyadic \in {Zero, One} ; IsDyadicRational([num |-> 1, den |-> $integer]) ; Add($dyadic, $dyadic) ; Half($dyadic)
PrettyPrint($dyadic) ; MapThenFoldSet(Pair, <<>>, LAMBDA x : {x}, First, $set)
Range($function) ; Range($record) ; Restrict($function, $set) ; RestrictDomain($function, LAMBDA x : x # $item)
RestrictValues($seq, LAMBDA x : x # $item) ; IsRestriction($function, $function) ; Pointwise($seq, $seq, Pair)
Inverse($function, $set, $set) ; AntiFunction($function) ; AntiFunction($seq) ; IsInjective($function)
IsInjective($seq) ; Injection($set, $set) ; Surjection($set, $set) ; Bijection($set, $set)
ExistsInjection($set, $set) ; ExistsSurjection($set, $set) ; ExistsBijection($set, $set)
FoldFunction(Pair, <<>>, $function) ; FoldFunction(Pair, <<>>, $seq) ; FoldFunctionOnSet(Pair, <<>>, $function, $set)
FoldSet(Pair, <<>>, $set) ; FoldSet(Pair, <<>>, $sets) ; ReduceSet(Pair, $set, <<>>) ; FlattenSet($sets)
SymDiff($set, $set) ; Quantify($set, LAMBDA x : x # $item) ; kSubset($index, $set) ; Choices($sets)
ChooseUnique($set, LAMBDA x : x # $item)
ToSet($seq) ; ToBag($seq) ; SetToSeq($set) ; SetToSeq($sets) ; SetToSeq($seqset) ; SetToSeqs($set)
SetToSortSeq($set, LAMBDA x, y : <<x, y>> \in $pairs) ; SetToAllKPermutations($set) ; TupleOf($set, $index)
SeqOf($set, $index) ; BoundedSeq($set, $index) ; Contains($seq, $item) ; IsSorted($seq, LAMBDA x, y : x # $item)
Reverse($seq) ; Remove($seq, $item) ; ReplaceAll($seq, $item, $item) ; InsertAt($seq, $index, $item)
ReplaceAt($seq, $index, $item) ; RemoveAt($seq, $index) ; Cons($item, $seq) ; Snoc($item, $seq) ; Front($seq)
Last($seq) ; RemoveFirst($seq, $item) ; RemoveFirstMatch($seq, LAMBDA x : $function[x] # x)
SelectInSeq($seq, LAMBDA x : $function[x] # x) ; SelectLastInSeq($seq, LAMBDA x : $function[x] # x)
SelectInSeq(<<$item, $item, $item>>, LAMBDA x : CASE x # $item -> TRUE)
SelectLastInSeq(<<$item, $item, $item>>, LAMBDA x : CASE x # $item -> TRUE)
SelectInSubSeq($seq, $index, $index, LAMBDA x : x # $item)
SelectLastInSubSeq($seq, $index, $index, LAMBDA x : x # $item)
IsPrefix($seq, $seq) ; IsSuffix($seq, $seq) ; IsStrictPrefix($seq, $seq) ; IsStrictSuffix($seq, $seq)
Prefixes($seq) ; Suffixes($seq) ; SubSeqs($seq) ; AllSubSeqs($seq) ; CommonPrefixes($seqset)
LongestCommonPrefix($seqset) ; SeqMod($integer, $index) ; FoldSeq(Pair, <<>>, $seq) ; FoldLeft(Pair, <<>>, $seq)
FoldRight(Pair, $seq, <<>>) ; FoldLeftDomain(Pair, <<>>, $seq) ; FoldRightDomain(Pair, $seq, <<>>) ; FlattenSeq($seqs)
Zip($seq, $seq) ; Interleave($seq, $seq) ; IndexFirstSubSeq($seq, $seq) ; ReplaceSubSeqAt($index, $seq, $seq, $seq)
ReplaceFirstSubSeq($seq, $seq, $seq) ; ReplaceAllSubSeqs($seq, <<$item>>, <<$item, $item>>)
ReplaceAllSubSeqs($seq, <<>>, $seq) ; IsPrefix($text, $text) ; IsStrictPrefix($text, $text) ; Front($text)
Prefixes($text) ; SubSeqs($text) ; CommonPrefixes($textset) ; LongestCommonPrefix($textset) ; FlattenSeq($texts)
RemoveAt($text, $index) ; IndexFirstSubSeq($text, $text) ; ReplaceFirstSubSeq($text, $text, $text)
ReplaceAllSubSeqs($text, $text, $text)
TransitiveClosure($relation, $set) ; ReflexiveTransitiveClosure($relation, $set) ; IsConnected($relation, $set)
IsDirectedGraph($graph) ; IsUndirectedGraph($graph) ; DirectedSubgraph($graph) ; UndirectedSubgraph($graph)
$seq \in Path($graph) ; SimplePath($graph) ; AreConnectedIn($item, $item, $graph) ; ConnectionsIn($graph)
IsStronglyConnected($graph) ; IsTreeWithRoot($graph, $item) ; Transpose($graph) ; GraphUnion($graph, $graph)
IsBipartiteWithPartitions($graph, $set, $set) ; HasCycle($graph) ; IsDag($graph) ; Successors($graph, $item)
Predecessors($graph, $item) ; AllSuccessors($graph, $set) ; AllPredecessors($graph, $set) ; Ancestors($graph, $item)
Descendants($graph, $item) ; InDegree($graph, $item) ; OutDegree($graph, $item) ; Roots($graph) ; Leaves($graph)
$graph = EmptyGraph ; Graphs({$item, $item})
U!IsUndirectedGraph($network) ; U!IsLoopFreeUndirectedGraph($network) ; U!UndirectedSubgraph($network)
$seq \in U!Path($network) ; U!SimplePath($network) ; U!ConnectedComponents($network) ; U!IsStronglyConnected($network)
U!AreConnectedIn($item, $item, $network) ; U!IsConnectedComponent($set, $network) ; U!UndirectedGraphs({$item, $item})
IsCausalOrder(<<$bag, $bag, $bag>>, LAMBDA x : x)
"""
# These build long strings or compute with long numbers, so only the interpreter is asked for them.
_INTERPRETED = r"""
ChiSquare(<<$count, $count>>, <<$count, $count>>, $level) ; CausalOrder($chain, LAMBDA x : x.clock, Node, Nodes)
ChiSquare(<<$count, $count, $count>>, <<$count, $count, $count>>, $level)
ChiSquare(<<$count, $count, $count, $count>>, <<$count, $count, $count, $count>>, $level)
NodeOfRingNetwork($count, $integer, $count, $index, $corners) ; PointOnLine($point, $point, $corners)
Line($integer, 0, 1, $index, $style) ; Circle($integer, 0, $index, $style) ; Rect($integer, 0, 1, $index, $style)
Text($integer, 0, $text, $style) ; Image($integer, 0, 1, 2, $text, $style) ; SVGElem($text, $style, <<>>, $text)
Svg(<<Group(<<>>, $style)>>, $style) ; Group($seq, $style) ; SVGDoc($item, $integer, 0, 1, 2, $style)
SVGElemToString(Circle(1, 2, $index, $style)) ; SVGElemToString(Rect(1, 2, 3, $index, $style))
SVGElemToString(Group(<<Svg(<<>>, $style), [Svg(<<>>, <<>>) EXCEPT !.innerText = ToString($seq)]>>, $style))
HTMLFill($text, <<<<$text, $text>>, <<"y", $text>>>>) ; HTMLAttribute($text, $text) ; HTMLSize($text, $text)
HTMLClass($text, $texts) ; HTMLStyleSheet($texts) ; HTMLText($text, $text) ; HTMLFrame($text, $texts)
<<HTMLNewLine, $item>> ; <<HTMLDefaultStyle, $item>> ; <<HTMLFlexCenterAttributes, $item>> ; HTMLBody($text)
HTMLGridContainer($text, $texts, $texts) ; HTMLBox($text, $texts, $text, $texts) ; HTMLLink($text, $text)
HTMLCircle($text, $texts, $text, $texts) ; HTMLSVG($text, $text, $text, $text) ; HTMLHeader($text, $texts, $texts)
HTMLDocument($text, $text, $texts) ; HTMLScriptFile($text) ; HTMLScript($texts) ; HTMLJSLineElems($text, $text)
HTMLJSLine($text, $text, $text, $text) ; HTMLJSLineDash($text, $text, $text, $text) ; HTMLJSKeyListener($texts)
HTMLJSNavigationKey($text, $text)
"""
_OF_INTEGERS = r"""
SumBag($bag) ; ProductBag($bag) ; SumFunction($function) ; SumFunctionOnSet($function, $set) ; SumSet($set)
ProductSet($set) ; MapThenSumSet(LAMBDA x : x * x, $set) ; Max($set) ; Min($set) ; SortSeq($seq, <)
SortSeq($seq, LAMBDA x, y : x % 2 <= y % 2) ; SetToSortSeq($set, >)
"""
_RELATIONS = (
    "Reflexive", "Irreflexive", "Symmetric", "Asymmetric", "AntiSymmetric", "Transitive", "PartiallyOrdered",
    "StrictlyPartiallyOrdered", "TotallyOrdered", "StrictlyTotallyOrdered",
)  # fmt: skip


def _templates(table: str) -> list[str]:
    return re.split(r" ; |\n", table.strip())


INTEGER_TEMPLATES = _templates(_OF_INTEGERS)
TEMPLATES = (
    *_templates(_LANGUAGE),
    *_templates(_STANDARD),
    *_templates(_COMMUNITY),
    *INTEGER_TEMPLATES,
    *(f"Is{kind}($relation, $set)" for kind in _RELATIONS),
    *(f"Is{kind}Under(LAMBDA x, y : $relation[x, y], $set)" for kind in _RELATIONS),
)
INTERPRETED_TEMPLATES = tuple(_templates(_INTERPRETED))
_HOLE = re.compile(r"\$([a-z]+)")


def calls(random: Random, templates: Sequence[str] | None = None) -> Sample:
    """`Call1(row)` has arguments that depend on the row, and `Call1_2` has those of row 2 written out."""
    lines = [
        "---- MODULE Calls ----",
        f"EXTENDS {', '.join(MODULES)}",
        f"CONSTANTS {', '.join(MODEL_VALUES)}",
        "VARIABLE row",
        "U == INSTANCE UndirectedGraphs",
        f"Strings == <<{', '.join(STRINGS)}>>",
        rf"Init == row \in {ROWS[0]}..{ROWS[-1]}",
        "Next == UNCHANGED row",
        "Pair(x, y) == <<x, y>>",
        "Node(x) == x.node",
        "Nodes(x) == DOMAIN x",
        r"First(among) == CHOOSE x \in among : TRUE",
    ]
    for number, template in enumerate(templates or random.sample(TEMPLATES, CALLS), 1):
        lines += _definitions(number, template, random)
    config = ["INIT Init", "NEXT Next", *(f"CONSTANT {name} = {name}" for name in MODEL_VALUES), ""]
    return Sample((("Calls.tla", "\n".join([*lines, "====", ""])), ("Calls.cfg", "\n".join(config))))


def _definitions(number: int, template: str, random: Random) -> list[str]:
    arguments = Arguments(random, random.choice(INTEGER_POOLS if template in INTEGER_TEMPLATES else POOLS))
    rows = [[getattr(arguments, kind)() for kind in _HOLE.findall(template)] for _ in ROWS]
    name = f"Call{number}"
    if random.random() < MISFIT_SHARE:
        name = f"{MISFIT}{number}"
        rows[-1][random.randrange(len(rows[-1]))] = random.choice(MISFITS)
    varying = [
        "(CASE " + " [] ".join(f"n = {row} -> {text}" for row, text in zip(ROWS, column, strict=True)) + ")"
        for column in zip(*rows, strict=True)
    ]
    written_out = (f"{name}_{row} == {_filled(template, texts)}" for row, texts in zip(ROWS, rows, strict=True))
    return [f"{name}(n) == {_filled(template, varying)}", *written_out]


def _filled(template: str, arguments: Sequence[str]) -> str:
    remaining = iter(arguments)
    return _HOLE.sub(lambda _: f"({next(remaining)})", template)
