---- MODULE ShiViz ----
\* Both are read off the trace explorer's trace.
EXTENDS Toolbox
Host == Refused
Clock == Refused
====
