---- MODULE Json ----
\* A model may import this for its ALIAS or POSTCONDITION, which are never evaluated.
ToJson(value) == Refused
ToJsonArray(value) == Refused
ToJsonObject(value) == Refused
JsonSerialize(file, value) == Refused
JsonDeserialize(file) == Refused
ndJsonSerialize(file, value) == Refused
ndJsonDeserialize(file) == Refused
====
