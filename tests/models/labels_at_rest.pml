// Blocking at an accept label is an acceptance cycle, but blocking is never a cycle without progress.
// expect: assertions holds, deadlock violated, acceptance violated, progress holds
bit x;
active proctype P() { progress: x = 1; accept: x == 0 }
