// An atomic sequence that blocks is seen, and lets others move.
// expect: assertions holds, deadlock holds, unseen violated, ends holds
byte x;
bool go;
active proctype Waiter() { atomic { x = 1; go; x = 2 } }
active proctype Opener() { x == 1 -> go = true }
ltl unseen { [] (x != 1) }
ltl ends { <> [] (x == 2) }
