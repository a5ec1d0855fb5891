"""The TLA+ front end: parse and resolve, interpret concretely, compile to the core."""
