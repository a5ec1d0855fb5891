// Formulas do not see inside an atomic sequence, but assertions do.
// expect: assertions violated, deadlock holds, even holds, odd violated, again holds
byte x;
active proctype Pair() {
  do
  :: atomic { x = 1; assert(x != 1); x = 2 }; x = 0
  od
}
ltl even { [] (x != 1) }
ltl odd { <> (x == 1) }
ltl again { [] <> (x == 2) }
