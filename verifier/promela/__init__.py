"""The Promela front end: parse to control-flow graphs, interpret concretely, compile to the core."""
