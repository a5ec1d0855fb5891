// expect: assertions holds, deadlock holds, never violated
// The claim ends only by reading the last visible state three times.
bool armed;
active proctype P() { armed = true; atomic { do :: armed -> skip od } }
never { do :: !armed :: armed -> break od; armed; armed }
