// `len` uses both ends, here in the middle of a step, and after the owner is gone.
// expect: assertions holds, deadlock holds, xr-xs violated
chan jobs = [1] of { byte }; byte waiting;
proctype Owner() { xs jobs; jobs ! 1 }
init { run Owner(); timeout; atomic { waiting = 1; waiting = len(jobs); waiting = 0 } }
