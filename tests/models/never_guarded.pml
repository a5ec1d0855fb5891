// Only what the claim evaluates has to be defined, and an accept label that it leaves for good is no cycle.
// expect: assertions holds, deadlock holds, never holds
byte i, a[2];
active proctype P() { do :: i = (i + 1) % 3 od }
never { accept: i == 0; do :: atomic { i < 2 -> assert(a[i] == 0) } :: else od }
