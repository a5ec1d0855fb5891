/* N processes share a lock. The first assertion is inductive, and the second needs more. */
bool taken;
byte inside;

active [N] proctype User() {
    do
    :: atomic { !taken -> taken = true; assert(taken) };
       inside++;
#ifdef ALONE
       assert(inside == 1);
#endif
       inside--;
       taken = false
    od
}
