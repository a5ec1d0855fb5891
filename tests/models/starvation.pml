// Without fairness one process may run for ever, but nobody stutters while a step is possible.
// expect: assertions holds, deadlock holds, served violated, busy holds
// states: 4
bit a, b;
active proctype A() { do :: a = 1 - a od }
active proctype B() { do :: b = 1 - b od }
ltl served { <> (b == 1) }
ltl busy { <> (a == 1 || b == 1) }
