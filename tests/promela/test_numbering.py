"""`pc_value` reads the numbers that `pan -d` prints."""

import re

import pytest

from benchmarks.peers.spin import UNOPTIMISED, Pan
from verifier.promela.frontend import load_program
from verifier.promela.program import Hold

MODEL = """
typedef T { byte f }; chan c = [2] of { T }; byte x, a[2];
inline twice(v) { v++; v++ }
init {
    T t;
    if :: else -> x = 1 :: x > 1 -> twice(x) :: if :: x == 0 :: goto on fi fi;
on: do :: x < 3 -> x++ :: break :: atomic { x == 7; x = 8 }; x = 9 od;
    byte late = 2, list[2]; T more;
    for (x : 1 .. 2) { a[0]++ }; for (x in a) { a[1]++ }; for (t in c) { x++ };
    select (x : 1 .. 3); select (x : 1 .. 90); select (x : late .. 4);
    x++; d_step { x++; if :: x :: else fi; x++ };
    { x++; x++ } unless { x == 4; x++ };
    do :: x++; x++ od unless x == 5;
    { x++; x++ } unless atomic { x == 6; x++ };
both: { x++; x++ } unless { x == 4; x++ };
    x++;
end: goto last;
last: { x++; printf("done") }
}
"""


@pytest.mark.usefixtures("spin")
def test_control_points_have_the_numbers_that_spin_gives_them(write_pml):
    path = write_pml(MODEL)
    output = Pan(path.parent, path, UNOPTIMISED).run(["-DNOREDUCE"], "-d")
    theirs = {(int(a), int(b)) for a, b in re.findall(r"state +(\d+) -\(tr +\d+\)-> state +(\d+)", output)}

    def targets(node):
        for each in node.transitions:
            yield from targets(each.target) if each.hold is Hold.D_STEP else [each.target]

    (init,) = load_program(path).proctypes
    hidden = {each.target for node in init.nodes for each in node.transitions if each.hold is Hold.D_STEP}
    ours = {(node.number, target.number) for node in init.nodes if node not in hidden for target in targets(node)}
    assert ours | {(init.end.number, 0)} == theirs
