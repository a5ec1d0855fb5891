// `eval` of a structure matches every field, in a receive, a poll and a handshake.
// expect: assertions holds, deadlock holds
typedef Key { byte high; byte low[2] }
chan box = [2] of { Key, bit };
chan hand = [0] of { Key };
active proctype Giver() {
    Key first, second;
    first.low[1] = 1; second.low[1] = 2;
    box ! first, 0; box ! second, 1;
    assert(box ? [eval(first), 0] && !box ? [eval(second), _] && box ?? [eval(second, 1)]);
    box ?? eval(second), _;
    assert(len(box) == 1 && box ? [eval(first), 0]);
    hand ! second
}
active proctype Taker() {
    Key wanted, other;
    wanted.low[1] = 2;
    if :: hand ? eval(other) -> assert(false) :: hand ? eval(wanted) fi
}
