// The claim sees every step, even a private one, and a run on which it blocks does not count.
// expect: assertions holds, deadlock holds, never holds
bit x;
active proctype P() { bit own; x = 1; own = 1; x = 0 }
never { x == 0; x == 1; x == 0 }
