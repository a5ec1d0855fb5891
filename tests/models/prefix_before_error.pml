// expect: assertions violated, deadlock error, unseen violated, answers violated, ends error
// The only run ends at an undefined step. A formula that is false by then is violated, and the others are errors.
byte x, a[2];
active proctype P() { x = 1; x = 2; a[x] = 1; x = 3 }
ltl unseen { !<> (x == 2) }
ltl answers { [] (x == 1 -> X (x == 1)) }
ltl ends { <> (x == 3) }
