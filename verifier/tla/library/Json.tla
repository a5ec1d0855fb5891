---- MODULE Json ----
LOCAL INSTANCE Hosting
ToJson(value) == Host1("ToJson", value)
ToJsonArray(value) == Host1("ToJsonArray", value)
ToJsonObject(value) == Host1("ToJsonObject", value)
JsonDeserialize(file) == Host1("JsonDeserialize", file)
ndJsonDeserialize(file) == Host1("ndJsonDeserialize", file)
\* A model never writes a file.
JsonSerialize(file, value) == TRUE
ndJsonSerialize(file, value) == TRUE
====
