/* A long run that prints, and ends in a false assertion. */
int count;

active proctype Counter() {
    do
    :: count < N -> count++; printf("count is %d\n", count)
    :: else -> break
    od;
    assert(count < N)
}
