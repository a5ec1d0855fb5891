---- MODULE Randomization ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Hosting
RandomSubset(size, set) == Host2("RandomSubset", size, set)
RandomSetOfSubsets(count, size, set) == Host3("RandomSetOfSubsets", count, size, set)
RandomSubsetSet(count, probability, set) == Host3("RandomSubsetSet", count, probability, set)
TestRandomSetOfSubsets(count, size, set) == [trial \in 1..5 |-> Cardinality(RandomSetOfSubsets(count, size, set))]
====
