---- MODULE Randomization ----
RandomSubset(size, set) == Refused
RandomSetOfSubsets(count, size, set) == Refused
RandomSubsetSet(count, probability, set) == Refused
TestRandomSetOfSubsets(count, size, set) == Refused
====
