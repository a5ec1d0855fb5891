// As in SPIN, a run that ends in the middle of a trace assertion has an invalid end state, if a process is left.
// expect: assertions holds, deadlock violated, trace holds
chan log = [2] of { byte };
init { log ! 1; end: false }
trace { log ! 1; log ! 2 }
