---- MODULE Toolbox ----
\* These have a value only in the Toolbox's trace explorer. A configuration may override them.
_TETrace == Refused
_TEPosition == Refused
====
