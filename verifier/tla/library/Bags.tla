---- MODULE Bags ----
EXTENDS TLC
LOCAL INSTANCE Naturals
LOCAL INSTANCE Folding
EmptyBag == <<>>
IsABag(bag) == \A item \in DOMAIN bag : bag[item] \in Nat /\ bag[item] > 0
BagToSet(bag) == DOMAIN bag
SetToBag(set) == [item \in set |-> 1]
BagIn(item, bag) == item \in DOMAIN bag
CopiesIn(item, bag) == IF item \in DOMAIN bag THEN bag[item] ELSE 0
one (+) other == [item \in DOMAIN one \cup DOMAIN other |-> CopiesIn(item, one) + CopiesIn(item, other)]
one (-) other ==
    [item \in {kept \in DOMAIN one : one[kept] > CopiesIn(kept, other)} |-> one[item] - CopiesIn(item, other)]
one \sqsubseteq other == \A item \in DOMAIN one : one[item] <= CopiesIn(item, other)
BagUnion(bags) == OverSet(LAMBDA bag, sofar : sofar (+) bag, EmptyBag, bags)
BagCardinality(bag) == Total(LAMBDA item : bag[item], DOMAIN bag)
BagOfAll(Image(_), bag) ==
    [image \in {Image(item) : item \in DOMAIN bag} |->
        Total(LAMBDA item : IF Image(item) = image THEN bag[item] ELSE 0, DOMAIN bag)]
SubBag(bag) ==
    LET Extended(item, smaller) == smaller \cup {part (+) [k \in {item} |-> n] : part \in smaller, n \in 1..bag[item]}
    IN  OverSet(Extended, {EmptyBag}, DOMAIN bag)
====
