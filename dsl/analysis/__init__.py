"""Facts about a ruleset, read from its core program. Each is proved or unknown."""
