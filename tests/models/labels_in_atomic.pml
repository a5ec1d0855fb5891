// Labels inside an atomic sequence are not seen.
// expect: assertions holds, deadlock holds, acceptance holds, progress violated
bit x;
active proctype P() { do :: atomic { x = 1; progress: x = 0; accept: x = 1; x = 0 } od }
