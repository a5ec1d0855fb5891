---- MODULE Bags ----
\* A count of zero makes a function no bag. Some of TLC's operators then stop, and the others go on, as these do.
EXTENDS TLC
LOCAL INSTANCE Naturals
LOCAL INSTANCE Folding
LOCAL INSTANCE Loose
EmptyBag == <<>>
IsABag(bag) == \A item \in DOMAIN bag : Loosely(bag[item] \in Nat) /\ bag[item] > 0
BagToSet(bag) == DOMAIN bag
SetToBag(set) == [item \in set |-> 1]
CopiesIn(item, bag) == IF item \in DOMAIN bag THEN bag[item] + 0 ELSE 0
BagIn(item, bag) == CopiesIn(item, bag) > 0
one (+) other ==
    LET Share(bag, item) == IF item \in DOMAIN bag THEN Copies(bag, item) ELSE 0
    IN  [item \in DOMAIN one \cup DOMAIN other |-> Share(one, item) + Share(other, item)]
one (-) other ==
    LET left == {kept \in DOMAIN one \cup DOMAIN other : kept \in DOMAIN one /\ one[kept] > CopiesIn(kept, other)}
    IN  [item \in left |-> one[item] - CopiesIn(item, other)]
one \sqsubseteq other == DOMAIN (one (-) other) = {}
BagUnion(bags) == [item \in UNION {DOMAIN bag : bag \in bags} |-> Total(LAMBDA bag : CopiesIn(item, bag), bags)]
BagCardinality(bag) == Total(LAMBDA item : Copies(bag, item), DOMAIN bag)
BagOfAll(Image(_), bag) ==
    [image \in {Image(item) : item \in DOMAIN bag} |->
        Total(LAMBDA item : IF Image(item) = image THEN bag[item] ELSE 0, DOMAIN bag)]
SubBag(bag) ==
    LET Extended(item, smaller) == smaller \cup {part @@ (item :> n) : part \in smaller, n \in 1..Copies(bag, item)}
    IN  OverSet(Extended, {EmptyBag}, DOMAIN bag)
====
