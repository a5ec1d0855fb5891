---- MODULE IOUtils ----
LOCAL INSTANCE Hosting
IOEnv == Host0("IOEnv")
atoi(text) == Host1("atoi", text)
Deserialize(file, options) == Host2("Deserialize", file, options)
IODeserialize(file, compressed) == Refused
\* A model never writes a file, and never runs a command.
IOSerialize(value, file, compressed) == TRUE
Serialize(value, file, options) ==
    IF options.format = "NDJSON" THEN TRUE ELSE [exitValue |-> 0, stdout |-> "", stderr |-> ""]
IOExec(command) == Host0("IOExec")
IOEnvExec(environment, command) == Host0("IOExec")
IOExecTemplate(template, arguments) == Host0("IOExec")
IOEnvExecTemplate(environment, template, arguments) == Host0("IOExec")
====
