---- MODULE Option ----
\* Apalache's optional values.
EXTENDS Apalache, Variants
Some(value) == Variant("Some", value)
None == Variant("None", UNIT)
IsSome(option) == "Some" \in DOMAIN option
IsNone(option) == "None" \in DOMAIN option
OptionCase(option, OfSome(_), OfNone(_)) == IF IsSome(option) THEN OfSome(option["Some"]) ELSE OfNone(UNIT)
OptionMap(Image(_), option) == IF IsSome(option) THEN Some(Image(option["Some"])) ELSE None
OptionFlatMap(Image(_), option) == IF IsSome(option) THEN Image(option["Some"]) ELSE None
OptionGetOrElse(option, default) == VariantGetOrElse("Some", option, default)
OptionToSeq(option) == IF IsSome(option) THEN <<option["Some"]>> ELSE <<>>
OptionToSet(option) == VariantFilter("Some", {option})
OptionGuess(set) == IF set = {} THEN None ELSE Some(Guess(set))
OptionFunApp(function, option) == IF IsSome(option) THEN Some(function[option["Some"]]) ELSE None
OptionPartialFun(function, undefined) ==
    [key \in DOMAIN function \cup undefined |-> IF key \in undefined THEN None ELSE Some(function[key])]
====
