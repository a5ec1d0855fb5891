// A claim that ends is broken at once, though the run then stays inside an atomic sequence for ever.
// expect: assertions holds, deadlock holds, never violated
// fair: yes
byte x;
active proctype P() { x = 1; x = 2; atomic { do :: x = 5 - x od } }
never { x == 0; x == 1; x == 2 }
