// As in SPIN, a trace assertion need not be at an end once every process is gone.
// expect: assertions holds, deadlock holds, trace holds
chan log = [2] of { byte };
init { log ! 1 }
trace { log ! 1; log ! 2 }
