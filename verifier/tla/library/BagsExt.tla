---- MODULE BagsExt ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Bags
LOCAL INSTANCE Folding
BagAdd(bag, item) == bag (+) SetToBag({item})
BagRemove(bag, item) == bag (-) SetToBag({item})
BagRemoveAll(bag, item) == [kept \in DOMAIN bag \ {item} |-> bag[kept]]
FoldBag(Combine(_, _), start, bag) ==
    LET Repeatedly(item, before) == OverSet(LAMBDA copy, sofar : Combine(sofar, item), before, 1..bag[item])
    IN  OverSet(Repeatedly, start, DOMAIN bag)
MapThenFoldBag(Combine(_, _), start, Image(_), Pick(_), bag) == Refused
SumBag(bag) == Total(LAMBDA item : item * bag[item], DOMAIN bag)
ProductBag(bag) == FoldBag(LAMBDA sofar, factor : sofar * factor, 1, bag)
====
