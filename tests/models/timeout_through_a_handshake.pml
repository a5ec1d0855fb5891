// Under a claim the receiver sees the `timeout` by which the sender moved.
// expect: assertions holds, deadlock holds, unseen violated
chan line = [0] of { bit }; bit seen;
active proctype Caller() { atomic { timeout; line ! 1 } }
active proctype Callee() { atomic { line ? 1; seen = timeout }; assert(!seen) }
ltl unseen { [] !seen }
