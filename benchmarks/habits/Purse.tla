---- MODULE Purse ----
\* Written for Apalache.
EXTENDS Integers, Apalache, Variants
CONSTANTS
    \* @type: Int;
    N,
    \* @type: Int;
    Limit
VARIABLES
    \* @type: Set(Int);
    coins,
    \* @type: Paid(Int) | Idle(UNIT);
    last
ASSUME N \in Nat /\ Limit \in Nat
Limits == Limit \in Nat /\ Limit > N
Init == coins := {} /\ last := Variant("Idle", UNIT)
Next == \E coin \in 1..Limit : coins' := coins \union {coin} /\ last' := Variant("Paid", coin)
Small == \A coin \in coins : coin <= Limit
====
