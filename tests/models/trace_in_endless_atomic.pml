// A trace is broken inside an atomic sequence that never ends.
// expect: assertions holds, deadlock holds, trace violated
chan log = [2] of { byte };
init { atomic { log ! 1; log ! 3; do :: log ? _; log ! 1 od } }
trace { log ! 1; log ! 2 }
