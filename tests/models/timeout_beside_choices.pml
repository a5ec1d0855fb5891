// Whether `timeout` is true does not depend on the choices inside another process's atomic sequence.
// expect: assertions holds, deadlock holds
byte i, n; bit a[2];
active proctype Writer() { atomic { n == 0; if :: i = 0 :: i = 1 fi; a[i + n] = 1; n = 1 } }
active proctype Waiter() { timeout; assert(a[0] + a[1] == 1) }
