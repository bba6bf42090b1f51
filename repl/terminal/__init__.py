"""A table at a terminal: keys in, drawings out."""
