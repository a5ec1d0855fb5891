// expect: assertions violated, deadlock error, xr-xs violated
// A declaration that is broken inside an atomic sequence counts, although the sequence then reaches an undefined step.
chan link = [1] of { bit };
byte at = 2, cells[2];
active proctype Owner() { xs link; skip }
active proctype Intruder() { atomic { cells[0] = 1; link ! 1; cells[at] = 1 } }
