---- MODULE IOUtils ----
\* A model never gets to use files, the environment or other programs.
IOEnv == Refused
IOExec(command) == Refused
IOEnvExec(environment, command) == Refused
IOExecTemplate(template, arguments) == Refused
IOEnvExecTemplate(environment, template, arguments) == Refused
IOSerialize(value, file, compressed) == Refused
IODeserialize(file, compressed) == Refused
Serialize(value, file, options) == Refused
Deserialize(file, options) == Refused
atoi(text) == Refused
====
