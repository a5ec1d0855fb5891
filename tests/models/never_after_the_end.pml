// The claim goes on over the last state, and takes an atomic sequence in one step.
// expect: assertions holds, deadlock holds, never violated
bit x;
active proctype P() { x = 1 }
never { do :: x -> break :: else od; x; x; do :: atomic { x -> assert(!x) } od }
