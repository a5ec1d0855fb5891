// A private statement makes timeout false for a moment, so the other process is not always enabled.
// expect: assertions holds, deadlock holds, served violated
// fair: yes
bit got;
active proctype Busy() { bit own; do :: timeout -> own = 1 - own od }
active proctype Waiter() { timeout -> got = 1 }
ltl served { <> got }
