// An accept label counts wherever it is passed. Progress is looked for by a claim, which waits during an atomic.
// expect: assertions holds, deadlock holds, acceptance violated, progress violated
bit x;
active proctype P() { do :: atomic { x = 1; progress: x = 0; accept: x = 1; x = 0 } od }
