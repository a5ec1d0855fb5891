---- MODULE BagsExt ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Bags
LOCAL INSTANCE Folds
LOCAL INSTANCE Folding
BagAdd(bag, item) == [kept \in DOMAIN bag \cup {item} |-> IF kept = item THEN CopiesIn(item, bag) + 1 ELSE bag[kept]]
BagRemoveAll(bag, item) == [kept \in DOMAIN bag \ {item} |-> bag[kept]]
BagRemove(bag, item) ==
    [kept \in {other \in DOMAIN bag : other = item => bag[other] # 1} |->
        IF kept = item THEN bag[kept] - 1 ELSE bag[kept]]
LOCAL Repeated(Combine(_, _), start, value, times) ==
    OverSet(LAMBDA copy, sofar : Combine(sofar, value), start, 1..times)
FoldBag(Combine(_, _), start, bag) ==
    OverSet(LAMBDA item, sofar : Repeated(Combine, sofar, item, Copies(bag, item)), start, DOMAIN bag)
\* As in TLC, each member's copies are folded by themselves, from `start`, and `Pick` is not used.
MapThenFoldBag(Combine(_, _), start, Image(_), Pick(_), bag) ==
    LET OfCopies(item) == Repeated(Combine, start, Image(item), Copies(bag, item))
    IN  MapThenFoldSet(Combine, start, OfCopies, LAMBDA rest : CHOOSE item \in rest : TRUE, DOMAIN bag)
SumBag(bag) == Total(LAMBDA item : item * Copies(bag, item), DOMAIN bag)
ProductBag(bag) == FoldBag(LAMBDA sofar, factor : sofar * factor, 1, bag)
====
