// expect: assertions violated, deadlock holds
// Both `t` have the same place in their frames. That B is done with A's must not clear its own.
bit seen;
active proctype A() { byte t; end: t == 1 }
active proctype B() { byte t; t = 7; seen = A[0]:t; assert(t != 7 || seen) }
