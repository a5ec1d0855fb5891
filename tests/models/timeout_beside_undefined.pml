// An induction meets states where a guard is undefined. They are no timeout.
// expect: assertions holds, deadlock violated
bit f; unsigned u : 2 = 0; short w; bit a[2];
chan c = [0] of { byte, bit };
active proctype A() {
  unsigned t : 2 = 0;
  end: do :: c ! t, f; timeout od
}
active proctype B() {
  unsigned t : 2 = 1;
  end: do :: c ? 0, f :: f = 0; ((t == 2) && a[u]) od
}
