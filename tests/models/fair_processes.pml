// Fairness is owed to a process that can always move, even a new one, but not to one that only often can.
// expect: assertions holds, deadlock holds, started holds, moves_on holds, served violated
// fair: yes
bit tick, begun, got;
active proctype Clock() { do :: tick = 1 - tick od }
active proctype Waiter() { begun = 1; run Child(); tick -> got = 1 }
proctype Child() { here: skip }
ltl started { <> begun }
ltl moves_on { <> [] !Child@here }
ltl served { <> got }
