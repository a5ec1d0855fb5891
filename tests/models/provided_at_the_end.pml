// A finished process still evaluates its clause, though it is not the youngest.
// expect: assertions violated, deadlock error
byte slot; bit free[2] = 1;
active proctype Early() provided (free[slot]) { slot = 2 }
active proctype Late() { end: false }
