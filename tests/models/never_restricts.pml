// Under a claim, a process's accept label counts too.
// expect: assertions holds, deadlock holds, never violated, acceptance violated
bit x;
active proctype P() { accept: do :: x = 0 :: x = 1 od }
never { do :: !x od }
