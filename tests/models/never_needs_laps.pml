// expect: assertions holds, deadlock holds, never violated
// The model's loop has 5 steps and the claim's 4, so together they repeat only after 20.
byte x;
active proctype P() { do :: x = (x + 1) % 5 od }
never { accept: do :: x < 5; x < 5; x < 5; x < 5 od }
