// A long arrow, a scalar with the index 0, a structure's ignored initial value, and directives in a macro's arguments.
// expect: assertions holds, deadlock holds
#define BOTH(first, second) first; second
typedef Pair { byte left = 2; byte right }
Pair pair = 5;
byte x;
init {
    x == 0 --> x[0] = pair[0].left + pair.right;
    BOTH(x++,
#ifdef ABSENT
        x = 0
#else
#define STEP 4
        x = x + STEP
#endif
    );
    assert(x == 7)
}
