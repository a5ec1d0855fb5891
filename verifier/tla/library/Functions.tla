---- MODULE Functions ----
EXTENDS Integers, Folds
LOCAL INSTANCE Folding
Range(f) == {f[key] : key \in DOMAIN f}
Restrict(f, keys) == [key \in keys |-> f[key]]
RestrictDomain(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(key)})
RestrictValues(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(f[key])})
IsRestriction(part, whole) == \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]
Pointwise(f, g, Combine(_, _)) == [key \in DOMAIN f |-> Combine(f[key], g[key])]
Inverse(f, keys, values) == [value \in values |-> CHOOSE key \in keys : value \in Range(f) => f[key] = value]
IsInjective(f) == \A one, other \in DOMAIN f : one = other \/ f[one] # f[other]
AntiFunction(f) == CASE IsInjective(f) -> Inverse(f, DOMAIN f, Range(f))
Injection(keys, values) == {f \in [keys -> values] : IsInjective(f)}
Surjection(keys, values) == {f \in [keys -> values] : Range(f) = values}
Bijection(keys, values) == {f \in Injection(keys, values) : Range(f) = values}
ExistsInjection(keys, values) == \E f \in [keys -> values] : IsInjective(f)
ExistsSurjection(keys, values) == \E f \in [keys -> values] : Range(f) = values
ExistsBijection(keys, values) == \E f \in Injection(keys, values) : Range(f) = values
FoldFunctionOnSet(Combine(_, _), start, f, keys) == OverSet(LAMBDA key, sofar : Combine(f[key], sofar), start, keys)
FoldFunction(Combine(_, _), start, f) == FoldFunctionOnSet(Combine, start, f, DOMAIN f)
SumFunctionOnSet(f, keys) == Total(LAMBDA key : f[key], keys)
SumFunction(f) == SumFunctionOnSet(f, DOMAIN f)
====
