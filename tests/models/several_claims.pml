// Each of several never claims is a property, under its name.
// expect: assertions holds, deadlock holds, two violated, never_0 holds
byte x;
init { x = 1; x = 2 }
never two { do :: x == 2 -> break :: true od }
never { do :: x == 3 -> break :: true od }
