// Only sends and receives in the scope of a trace count, with their values as the channel holds them.
// expect: assertions holds, deadlock holds, trace holds
mtype = { ask, answer };
chan wire[2] = [1] of { mtype, bit };
chan hand = [0] of { byte };
proctype Server(chan input, output) { end: do :: input ? <ask, _>; input ? ask, _; output ! answer, 2 od }
init { run Server(wire[0], wire[1]); do :: wire[0] ! ask, 1; wire[1] ? answer, _; hand ! 257 :: break od }
active proctype Sink() { end: do :: hand ? _ od }
trace { end: do :: wire[0] ? ask, _; wire[1] ! answer, 0; hand ! 1; hand ? 1 od }
