// Trying to receive breaks the `xr`, though the receive blocks for ever.
// expect: assertions holds, deadlock holds, xr-xs violated
chan jobs = [1] of { byte };
active proctype Owner() { xr jobs; end: jobs ? 1 }
active proctype Thief() { skip; end: jobs ? 2 }
