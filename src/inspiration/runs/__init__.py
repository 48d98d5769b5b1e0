"""One run, from its configuration to its directory of results."""
