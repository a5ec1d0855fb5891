// The value is there between two statements, which must not be merged.
// expect: assertions violated, deadlock holds
byte shared;
active proctype Writer() { byte own; own++; shared = 1; own++; shared = 0 }
active proctype Reader() { assert(shared == 0) }
