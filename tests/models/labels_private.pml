// Labels on private statements are seen.
// expect: assertions holds, deadlock holds, acceptance violated, progress holds
bit x;
active proctype P() { bit own; do :: x = 1 - x; own = 1; progress: own = 0; own = 1; accept: own = 0 od }
