"""The library's modules all load, and those about graphs, clocks, pictures and statistics compute the right values."""

import pytest

from verifier import api
from verifier.core.errors import Unsupported
from verifier.tla.built_in import LIBRARY
from verifier.tla.values import TRUE

HEAD = r"""
EXTENDS Integers, FiniteSets, TLC, UndirectedGraphs, VectorClocks, Statistics, SVG, HTML, GraphViz, Quorum
W == INSTANCE WellFoundedInduction
F == INSTANCE FiniteSetsExt
net == [node |-> 1..5, edge |-> {{1, 2}, {2, 3}, {4}}]
log == <<[p |-> 2, q |-> 2], [q |-> 1], [p |-> 1], [p |-> 1, q |-> 2]>>
Own(entry) == entry
less == W!OpToRel(<, 1..3)
"""
FACTS = r"""
IsUndirectedGraph(net) /\ ~IsLoopFreeUndirectedGraph(net) /\ ~IsUndirectedGraph([net EXCEPT !.node = 1..3])
ConnectedComponents(net) = {1..3, {4}, {5}} /\ AreConnectedIn(1, 3, net) /\ ~IsStronglyConnected(net)
IsConnectedComponent({1, 2}, net) /\ ~IsConnectedComponent({1, 3}, net) /\ ~IsConnectedComponent({}, net)
Cardinality(SimplePath(net)) = 11 /\ <<1, 2, 1>> \in Path(net) /\ Cardinality(UndirectedGraphs(1..2)) = 8
Cardinality(SimplePath([node |-> 1..20, edge |-> {{a, a + 1} : a \in 1..19}])) = 400
~IsCausalOrder(log, Own) /\ CausalOrder(log, Own, Own, LAMBDA c : DOMAIN c) = <<log[2], log[3], log[4], log[1]>>
ChiSquare(<<1, 1>>, <<59, 41>>, "0.05") /\ ~ChiSquare(<<1, 1>>, <<60, 40>>, "0.05")
ChiSquare(<<5, 5, 5>>, <<40, 25, 25>>, ".05") /\ ~ChiSquare(<<5, 5, 5>>, <<41, 25, 24>>, ".05")
~ChiSquare(<<1, 1>>, <<1000000, 0>>, "0.0001")
SVGElemToString(Group(<<SVGElem("b", <<>>, <<>>, "<<")>>, [a_b |-> "1"])) = "<g a-b='1'><b>&lt;&lt;</b></g>"
Image(1, 2, 3, 4, "a.png", [x |-> "9"]).attrs = Rect(1, 2, 3, 4, "xlink:href" :> "a.png").attrs
SVGDoc(1, 0, 0, 8, 6, <<>>).attrs.viewBox = "0 0 8 6" /\ PointOnLine([x |-> 9, y |-> 0], [x |-> 0, y |-> 9], 2).x = 4
[n \in 1..3 |-> NodeOfRingNetwork(0, 0, 10, n, 3).x] = <<-4, -5, 10>>
HTMLText("a", "b") = "<span id=\"a\">\nb\n</span>" /\ HTMLFill("1%", <<<<"%", "2">>>>) = "12"
DotDiGraph([node |-> {7}, edge |-> {<<7, 7>>}], Own, LAMBDA e : "a") = "digraph MyGraph {1[label=7];1->1[label=\"a\"];}"
QuorumSystem(1..2) = {{1..2}, {{1}, 1..2}, {{2}, 1..2}} /\ QuorumSystem({}) = {}
W!IsWellFoundedOn(less, 1..3) /\ ~W!IsWellFoundedOn(less \cup {<<3, 1>>}, 1..3) /\ W!SetLessThan(3, less, 2..3) = {2}
W!TransitiveClosureOn({<<1, 2>>, <<2, 3>>, <<3, 4>>}, 1..3) = less /\ W!IsTransitivelyClosedOn(less, 1..3)
~W!IsTransitivelyClosedOn(less \ {<<1, 3>>}, 1..3) /\ W!PreImage(LAMBDA a : 4 - a, 1..3, less) = W!OpToRel(>, 1..3)
W!LexPairOrdering(less, less, 1..2, 1..2) = W!LexProductOrdering(less, 1..2, 2)
Cardinality(W!LexProductOrdering(less, 1..2, 2)) = 6 /\ W!WFInductiveDefines(<<2, 4>>, 1..2, LAMBDA f, a : 2 * a)
W!FiniteNatInductiveDefConclusion(<<1, 2, 6>>, 1, LAMBDA a, k : a * k, 1, 3)
""".strip().split("\n")


def value(write_tla, text, head=HEAD):
    model = api.load(write_tla(head))
    return model.machine().evaluate(model.specification.expression(text))


@pytest.mark.parametrize("fact", FACTS)
def test_fact(write_tla, fact):
    assert value(write_tla, fact) is TRUE


@pytest.mark.parametrize("module", sorted(path.stem for path in LIBRARY.glob("*.tla")))
def test_a_module_loads_by_itself(write_tla, module):
    head = f"EXTENDS {module}\nVARIABLE own\nInit == own = TRUE\nNext == UNCHANGED own"
    assert value(write_tla, "TRUE", head) is TRUE


@pytest.mark.parametrize(
    ("module", "text"),
    [("Reals", "1 / 2"), ("ShiViz", "_TEPosition"), ("DifferentialEquations", "Integrate(<<>>, 0, 1, <<>>)")],
)
def test_what_tlc_cannot_compute_is_refused(write_tla, module, text):
    with pytest.raises(Unsupported):
        value(write_tla, text, f"EXTENDS {module}")


def test_real_time_brings_now_and_reals_can_be_overridden(write_tla):
    body = r"""
EXTENDS RealTime
Few == 0..3
Init == now = 0
Next == now' \in {r \in Real : r >= now}
"""
    assert api.states(api.load(write_tla(body, "INIT Init NEXT Next CONSTANT Real <- Few")), "explicit").states == 4


@pytest.mark.parametrize(("own", "clause"), [("now", ""), ("clock", "WITH now <- clock")])
def test_an_instance_of_real_time_adds_no_variable(write_tla, own, clause):
    model = api.load(write_tla(f"VARIABLE {own}\nINSTANCE RealTime {clause}\nInit == {own} = 1 + 1\nNext == FALSE"))
    assert list(model.machine().initial_states()) == [(2,)]
