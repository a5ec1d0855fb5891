"""A module's own THEOREMs, with its constants open."""
