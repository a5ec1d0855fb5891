// One option's guard is undefined, and the other option still breaks the formula.
// expect: assertions violated, deadlock error, low violated
byte level, slot = 2; bit ready[2];
active proctype P() { atomic { skip; if :: ready[slot] -> level = 1 :: level = 9 fi } }
ltl low { [] (level < 9) }
