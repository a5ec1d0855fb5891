// An index out of range violates the assertions, and makes an error of the rest.
// expect: assertions violated, deadlock error, small error
byte cells[2], i;
active proctype Fill() { do :: cells[i] = 1; i++ od }
ltl small { [] (i < 5) }
