// `_nr_pr` counts a claim, so under one the wait for the worker never ends.
// expect: assertions holds, deadlock holds, joins violated
bit joined;
proctype Worker() { skip }
init { run Worker(); _nr_pr == 1; joined = 1 }
ltl joins { <> joined }
