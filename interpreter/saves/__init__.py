"""A table in, its file out, and back again."""
