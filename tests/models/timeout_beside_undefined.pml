// An induction meets states where a guard is undefined. They are no timeout.
// expect: assertions holds, deadlock holds, prompt holds
byte i; bit a[2];
active proctype Reader() { busy: do :: a[i] + i < 3 od }
active proctype Waiter() { waiting: timeout }
ltl prompt { [] (Waiter[1]@waiting && Reader[0]@busy) }
