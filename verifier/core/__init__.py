"""Terms, transition systems, properties and results. Imports nothing else of ours."""
