// A trace is broken, although the rest of that atomic sequence is undefined.
// expect: assertions violated, deadlock error, trace violated
chan log = [2] of { byte };
byte slots[1], next = 1;
init { atomic { skip; log ! 3; slots[next] = 1 } }
trace { log ! 1 }
