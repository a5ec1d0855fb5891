---- MODULE Variants ----
\* Apalache's tagged values. Each is a record whose only field is its tag.
UNIT == "U_OF_UNIT"
Variant(tag, value) == [only \in {tag} |-> value]
VariantTag(variant) == CHOOSE tag \in DOMAIN variant : TRUE
VariantGetUnsafe(tag, variant) == variant[tag]
VariantGetOrElse(tag, variant, default) == IF tag \in DOMAIN variant THEN variant[tag] ELSE default
VariantFilter(tag, variants) == {tagged[tag] : tagged \in {variant \in variants : tag \in DOMAIN variant}}
====
