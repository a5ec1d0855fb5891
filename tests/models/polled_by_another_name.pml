// Only the formula reads the field, and through a variable that declares no channel.
// expect: assertions holds, deadlock holds, unseen violated
chan link = [1] of { byte };
chan other = link;
init { link ! 7 }
ltl unseen { [] !(other ? [7]) }
