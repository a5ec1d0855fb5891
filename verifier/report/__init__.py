"""Results for a terminal, as JSON and as saved files. Nothing here decides anything."""
