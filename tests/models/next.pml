// X is the next visible state, and a run that ends repeats its last state.
// expect: assertions holds, deadlock holds, first holds, skips holds, early violated, rests holds, waits holds, strict violated
byte x;
active proctype Count() { x = 1; atomic { x = 2; x = 3 } }
ltl first { X (x == 1) }
ltl skips { [] (x == 1 -> X (x == 3)) }
ltl early { X X (x == 1) }
ltl rests { [] (x == 3 -> X (x == 3)) }
ltl waits { (x < 4) W (x == 4) }
ltl strict { (x < 4) U (x == 4) }
