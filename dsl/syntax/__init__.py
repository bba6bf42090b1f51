"""Text in, a typed tree out; and the formatter, and help with lines that cannot be read."""
