// The cycle never leaves the atomic sequence.
// expect: assertions holds, deadlock holds, acceptance violated, progress violated
bit phase;
active proctype P() { progress: atomic { phase = 1; do :: phase = 1 - phase; accept: skip od } }
