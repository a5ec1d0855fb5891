---- MODULE CBOR ----
ToCBOR(value) == Refused
FromCBOR(bytes) == Refused
CBORSerialize(file, value) == Refused
CBORDeserialize(file) == Refused
====
